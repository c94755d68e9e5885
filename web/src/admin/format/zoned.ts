import { Temporal } from 'temporal-polyfill';

/** A time as a form holds it. */
export interface WallTime {
  /** What the field shows, such as 2027-03-28T09:00. Empty if it is blank. */
  local: string;
  /** The instant that the server gave. It is sent back as it came until the field is edited, so nothing drifts. */
  saved?: string;
  /** Which one is meant, where the clocks go back and show this time twice. */
  choice?: 'earlier' | 'later';
  /** The field holds part of a time, which the browser reports as blank. */
  partial?: boolean;
}

/** What a wall time means in a zone. */
export type Reading =
  | { kind: 'blank' | 'malformed' | 'skipped' }
  | { kind: 'exact'; instant: string }
  | { kind: 'twice'; instant?: string; offsets: { earlier: string; later: string } };

/** This device's IANA zone. */
export const deviceZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** An instant as the clocks of a zone show it. */
export function toWallTime(instant: string | null | undefined, zone: string): WallTime {
  if (!instant) return { local: '' };
  const time = Temporal.Instant.from(instant).toZonedDateTimeISO(zone).toPlainDateTime();
  return { local: time.toString({ smallestUnit: time.second === 0 ? 'minute' : 'second' }), saved: instant };
}

/** Finds the instant, and never guesses at a time that the clocks skip or show twice. */
export function readWallTime({ local, saved, choice, partial }: WallTime, zone: string): Reading {
  if (saved) return { kind: 'exact', instant: saved };
  if (!local) return { kind: partial ? 'malformed' : 'blank' };
  if (!/^\d{4}-\d\d-\d\dT/.test(local)) return { kind: 'malformed' };
  const time = Temporal.PlainDateTime.from(local);
  const earlier = time.toZonedDateTime(zone, { disambiguation: 'earlier' });
  const later = time.toZonedDateTime(zone, { disambiguation: 'later' });
  if (!earlier.toPlainDateTime().equals(time)) return { kind: 'skipped' };
  if (earlier.equals(later)) return { kind: 'exact', instant: earlier.toInstant().toString() };
  const instant = choice && { earlier, later }[choice].toInstant().toString();
  return { kind: 'twice', instant, offsets: { earlier: earlier.offset, later: later.offset } };
}

/** The instant of a wall time, or null if it names none. */
export function instantOf(time: WallTime, zone: string): string | null {
  const reading = readWallTime(time, zone);
  return ('instant' in reading && reading.instant) || null;
}

/** The key of the message that says why a wall time cannot be saved, or null if it can. */
export function timeProblem(time: WallTime, zone: string, required: boolean): string | null {
  const { kind } = readWallTime(time, zone);
  if (kind === 'blank') return required ? 'common.required' : null;
  return instantOf(time, zone) ? null : `time.${kind}`;
}

/** The next full hour in a zone, some days on. */
export function nextHour(zone: string, days = 0): WallTime {
  const time = Temporal.Now.zonedDateTimeISO(zone).add({ days, hours: 1 }).round({ smallestUnit: 'hour', roundingMode: 'floor' });
  return { local: time.toPlainDateTime().toString({ smallestUnit: 'minute' }) };
}

/** An instant if it is still to come, and otherwise the next time that its weekday and time of day come round in a zone. */
export function nextWeekly(instant: string, zone: string, now = Date.now()): WallTime {
  if (Date.parse(instant) > now) return toWallTime(instant, zone);
  const clocks = (ms: number) => Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(zone).toPlainDateTime();
  const first = clocks(Date.parse(instant)).round({ smallestUnit: 'minute', roundingMode: 'floor' });
  const weeks = Math.floor(first.until(clocks(now)).days / 7) + 1;
  return { local: first.add({ weeks }).toString({ smallestUnit: 'minute' }) };
}
