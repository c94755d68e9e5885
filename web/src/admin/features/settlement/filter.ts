import { startOfDay, zoneIn } from '../../format/days';

/** The statement that a URL asks for, or null while its days are missing or reversed. The last day is included. */
export function readFilter(params: URLSearchParams) {
  const zone = zoneIn(params);
  const [from, until] = [startOfDay(params.get('from'), 0, zone), startOfDay(params.get('until'), 1, zone)];
  if (!from || !until || until <= from) return null;
  const id = (name: string) => params.get(name) || null;
  return { from, until, campaignId: id('campaignId'), seriesId: id('seriesId'), merchantId: id('merchantId') };
}
