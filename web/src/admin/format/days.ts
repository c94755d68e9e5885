import { Temporal } from 'temporal-polyfill';
import { deviceZone } from './zoned';

/** The first instant of a day, or of a day after it. */
export function startOfDay(day: string | null, daysLater = 0, zone = deviceZone()): string | undefined {
  // A year that is still being typed arrives as 0002, then 0020.
  if (!day || !/^[1-9]\d{3}-\d\d-\d\d$/.test(day)) return undefined;
  try {
    const start = Temporal.PlainDate.from(day).add({ days: daysLater }).toZonedDateTime(zone);
    return new Date(start.epochMilliseconds).toISOString();
  } catch {
    return undefined; // There is no such day.
  }
}

/** The zone that a list's URL names, or else this device's. */
export function zoneIn(params: URLSearchParams): string {
  try {
    return Temporal.Now.zonedDateTimeISO(params.get('zone') ?? deviceZone()).timeZoneId;
  } catch {
    return deviceZone();
  }
}

/** The first and last days of this month, or of an earlier one. */
export function daysOfMonth(zone: string, monthsAgo: number) {
  const first = Temporal.Now.plainDateISO(zone).with({ day: 1 }).subtract({ months: monthsAgo });
  return { from: first.toString(), until: first.with({ day: first.daysInMonth }).toString() };
}
