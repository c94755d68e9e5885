import type { Hours, Weekday } from './schema.generated';

export const WEEKDAYS: readonly Weekday[] = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];

/** A day's short name. */
export function formatWeekday(day: Weekday, language: string): string {
  const date = Date.UTC(2024, 0, 1 + WEEKDAYS.indexOf(day)); // That year began on a Monday.
  return new Date(date).toLocaleDateString(language, { weekday: 'short', timeZone: 'UTC' });
}

/** Days that come from Monday on, with three or more in a row as a range: "Mon–Thu, Sat". */
export function formatDays(days: readonly Weekday[], language: string): string {
  const runs: Weekday[][] = [];
  for (const day of days) {
    if (days.some((other) => WEEKDAYS.indexOf(other) === WEEKDAYS.indexOf(day) - 1)) runs.at(-1)?.push(day);
    else runs.push([day]);
  }
  const parts = runs.flatMap((run) => {
    const names = run.map((day) => formatWeekday(day, language));
    return names.length > 2 ? `${names[0]}–${names.at(-1)}` : names;
  });
  return new Intl.ListFormat(language, { style: 'narrow' }).format(parts);
}

/** A line for each span of a voucher's hours of use, such as "Mon–Fri 11:00–14:00". */
export function formatHours(hours: readonly Hours[], language: string): string[] {
  return hours.map(({ days, from, until }) => `${formatDays(days, language)} ${from}–${until === '00:00' ? '24:00' : until}`);
}
