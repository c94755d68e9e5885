import { Temporal } from 'temporal-polyfill';
import type { SeriesInput, Weekday } from '../../../shared/schema.generated';
import { deviceZone, toWallTime } from '../../format/zoned';
import type { SeriesSettingsFragment } from './operations.generated';

/** What the form holds. Each name is the API's, so that a refusal finds its field. Dates are days in the series' zone. */
export function valuesOf(series?: SeriesSettingsFragment) {
  const schedule = series?.schedule;
  const timeZone = series?.timeZone ?? deviceZone();
  const day = (instant?: string | null) => toWallTime(instant, timeZone).local.slice(0, 10);
  return {
    name: series?.name ?? '',
    slug: series?.slug ?? '',
    timeZone,
    perBuyerLimit: String(series?.perBuyerLimit ?? ''),
    perBuyerDailyLimit: String(series?.perBuyerDailyLimit ?? ''),
    scheduled: !series || Boolean(schedule),
    templateCampaignId: schedule?.template.id ?? '',
    days: schedule?.days ?? ([] as Weekday[]),
    time: schedule?.time ?? '10:00',
    from: day(schedule?.from),
    until: day(schedule?.until),
    carryOver: schedule?.carryOver ?? false,
  };
}

export type Values = ReturnType<typeof valuesOf>;

/** The address that a name suggests. */
export const slugOf = (name: string) =>
  (
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .slice(0, 64)
      .match(/[a-z0-9]+/g) ?? []
  ).join('-');

/** The form as the API takes it. A date that was not touched keeps the instant that is stored. */
export function inputOf(values: Values, series?: SeriesSettingsFragment): SeriesInput {
  const { name, slug, timeZone, templateCampaignId, days, time, carryOver } = values;
  const saved = valuesOf(series);
  function instant(field: 'from' | 'until') {
    if (!values[field]) return null;
    if (values[field] === saved[field] && timeZone === saved.timeZone) return series?.schedule?.[field];
    const day = Temporal.PlainDate.from(values[field]);
    const start = day.add({ days: field === 'until' ? 1 : 0 }).toZonedDateTime(timeZone);
    return start
      .subtract({ seconds: field === 'until' ? 1 : 0 })
      .toInstant()
      .toString();
  }
  const limit = (text: string) => (text.trim() === '' ? null : Number(text));
  return {
    name,
    slug,
    timeZone,
    perBuyerLimit: limit(values.perBuyerLimit),
    perBuyerDailyLimit: limit(values.perBuyerDailyLimit),
    schedule: values.scheduled
      ? { templateCampaignId, days, time, from: instant('from'), until: instant('until'), carryOver }
      : null,
  };
}
