// The colours of a page, worked out from the shop's one so that text can be read on each of them.

const WHITE = '#ffffff';
const BLACK = '#000000';
/** The cards of the two themes, as in styles/page.css. */
export const CARD = { light: WHITE, dark: '#1c1d21' };
/** WCAG asks 4.5 to 1 of ordinary text. The margin covers the page, which is a little greyer than a card. */
const READABLE = 5;
/** Below this a button would melt into its card. */
const DISTINCT = 1.6;

const channels = (colour: string) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

function luminance(colour: string): number {
  const [red = 0, green = 0, blue = 0] = channels(colour)
    .map((value) => value / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** WCAG's contrast ratio of two #rrggbb colours, from 1 to 21. */
export function contrast(one: string, other: string): number {
  const [a, b] = [luminance(one) + 0.05, luminance(other) + 0.05];
  return Math.max(a, b) / Math.min(a, b);
}

function mix(from: string, to: string, share: number): string {
  const target = channels(to);
  const mixed = channels(from).map((value, index) => Math.round(value + ((target[index] ?? 0) - value) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
}

/** The values of the style sheet's `--accent` properties. */
export function palette(colour: string, theme: keyof typeof CARD) {
  const [ink, paper] = contrast(colour, WHITE) >= 4.5 ? [WHITE, BLACK] : [BLACK, WHITE];
  const soft = mix(CARD[theme], colour, theme === 'light' ? 0.1 : 0.18);
  let text = colour;
  for (let share = 0.05; contrast(text, soft) < READABLE; share += 0.05) {
    text = mix(colour, theme === 'light' ? BLACK : WHITE, Math.min(share, 1));
  }
  return {
    accent: colour,
    'accent-ink': ink,
    // Further from the ink than the colour itself, so the same ink can be read on it.
    'accent-deep': mix(colour, paper, 0.25),
    'accent-soft': soft,
    'accent-text': text,
    'accent-edge': contrast(colour, CARD[theme]) < DISTINCT ? text : colour,
  };
}
