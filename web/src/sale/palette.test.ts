import { expect, test } from 'vitest';
import { CARD, contrast, palette } from './palette';

test('contrast is as WCAG defines it', () => {
  expect(contrast('#000000', '#ffffff')).toBeCloseTo(21);
  expect(contrast('#ffffff', '#767676')).toBeCloseTo(4.54, 2);
});

test.each(['light', 'dark'] as const)('text can be read on any colour in the %s theme', (theme) => {
  const steps = ['00', '22', '55', '77', '99', 'cc', 'ff'];
  const colours = steps.flatMap((red) => steps.flatMap((green) => steps.map((blue) => `#${red}${green}${blue}`)));
  const unreadable = colours.filter((colour) => {
    const { accent, 'accent-ink': ink, 'accent-deep': deep, 'accent-soft': soft, 'accent-text': text } = palette(colour, theme);
    return Math.min(contrast(ink, accent), contrast(ink, deep), contrast(text, soft), contrast(text, CARD[theme])) < 4.5;
  });
  expect(unreadable).toEqual([]);
});
