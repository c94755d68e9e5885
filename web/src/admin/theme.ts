import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const fontFamily =
  'system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif';

/** The admin site's look. `closeLabel` names the close button of every dialog. */
export function buildTheme(closeLabel: string) {
  return createTheme({
    fontFamily,
    primaryColor: 'brand',
    // The first shade on which white text has enough contrast, in red as well.
    primaryShade: 8,
    defaultRadius: 'md',
    cursorType: 'pointer',
    respectReducedMotion: true,
    colors: {
      brand: ['#f3f4ff', '#e6e8ff', '#cdd1fe', '#b4bafd', '#a0a6fb', '#858bf7', '#6f72f2', '#5f5ced', '#4f46e5', '#4036c4'],
      dark: ['#e4e6eb', '#c3c7d0', '#a0a6b3', '#6d7483', '#343945', '#2a2e38', '#21252d', '#191c23', '#111318', '#0b0c10'],
    },
    headings: {
      fontFamily,
      fontWeight: '650',
      sizes: { h1: { fontSize: '1.375rem' }, h2: { fontSize: '0.9375rem' }, h3: { fontSize: '0.875rem' } },
    },
    components: {
      Anchor: { defaultProps: { inherit: true } },
      Menu: { defaultProps: { position: 'bottom-end', shadow: 'md', withInitialFocusPlaceholder: false } },
      Modal: {
        defaultProps: { centered: true, closeButtonProps: { 'aria-label': closeLabel } },
        styles: { title: { fontWeight: 650 } },
      },
      InputWrapper: { defaultProps: { inputWrapperOrder: ['label', 'input', 'error', 'description'] } },
      Table: { defaultProps: { horizontalSpacing: 'md', verticalSpacing: 'xs' } },
    },
  });
}

/** Darkens or lightens the library's secondary text until it meets WCAG AA. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-text': '#1a1f2e',
    '--mantine-color-dimmed': '#5b6475',
    '--mantine-color-placeholder': '#6b7383',
    '--mantine-color-error': '#c0262d',
  },
  dark: { '--mantine-color-placeholder': '#8f96a5', '--mantine-color-error': '#ff8f8f' },
});
