import type { Money } from './schema.generated';

/** A sum with its currency, keeping the places that the API gave. The amount never passes through a float. */
export function formatMoney({ amount, currency }: Money, language: string): string {
  const places = amount.split('.')[1]?.length ?? 0;
  const options = { style: 'currency', currency, minimumFractionDigits: places, maximumFractionDigits: places } as const;
  return new Intl.NumberFormat(language, options).format(amount as Intl.StringNumericLiteral);
}

/** An instant to the second. With a zone it is shown in that zone, and the zone is named. */
export function formatTime(instant: string, language: string, timeZone?: string): string {
  return new Date(instant).toLocaleString(language, {
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    second: '2-digit',
    hourCycle: 'h23',
    ...(timeZone && { timeZone, timeZoneName: 'short' }),
  });
}

const units = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

/** A length of time in its two largest units, such as "2h 5m"; under a minute, to a tenth of a second. */
export function formatDuration(seconds: number, language: string): string {
  const part = (value: number, unit: string) =>
    value.toLocaleString(language, { style: 'unit', unit, unitDisplay: 'narrow', maximumFractionDigits: 1 });
  const index = units.findIndex(([, size]) => seconds >= size);
  const [large, small] = [units[index], units[index + 1]];
  if (!large || !small) return part(Math.max(seconds, 0), 'second');
  return `${part(Math.floor(seconds / large[1]), large[0])} ${part(Math.floor((seconds % large[1]) / small[1]), small[0])}`;
}

/** Two instants to the minute, on the clocks of a zone, which is named. */
export function formatPeriod(from: string, until: string, language: string, timeZone: string): string {
  const options = { year: 'numeric', month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' } as const;
  const format = new Intl.DateTimeFormat(language, { ...options, hourCycle: 'h23', timeZone, timeZoneName: 'short' });
  return format.formatRange(new Date(from), new Date(until));
}
