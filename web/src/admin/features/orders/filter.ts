import { startOfDay, zoneIn } from '../../format/days';

/** The states that the list can be narrowed to. */
export const STATES = ['PENDING', 'CONFIRMED', 'REDEEMED', 'CANCELLED', 'EXPIRED'] as const;

/** The filters that are days in the URL. */
export const DAYS = ['paidFrom', 'paidUntil', 'redeemedFrom', 'redeemedUntil'] as const;

/** The filter in a URL, as the list and its export both take it. A range of days includes its last day. */
export function readFilter(params: URLSearchParams) {
  const text = (name: string) => params.get(name) || undefined;
  const day = (name: string, daysLater = 0) => startOfDay(params.get(name), daysLater, zoneIn(params));
  const status = STATES.find((state) => state === params.get('status'));
  return {
    seriesId: text('seriesId'),
    campaignId: text('campaignId'),
    voucherId: text('voucherId'),
    merchantId: text('merchantId'),
    buyerId: text('buyerId'),
    paymentReference: text('paymentReference'),
    sharedPaymentReference: params.get('sharedPaymentReference') === 'true' || undefined,
    status: status && [status],
    paidFrom: day('paidFrom'),
    paidUntil: day('paidUntil', 1),
    redeemedFrom: day('redeemedFrom'),
    redeemedUntil: day('redeemedUntil', 1),
  };
}

/** Changes that take every filter off. */
export const NO_FILTERS = Object.fromEntries(Object.keys(readFilter(new URLSearchParams())).map((name) => [name, null]));

/** Whether `name` is the last day of a range, and lies before the first. */
export function isReversed(filter: ReturnType<typeof readFilter>, name: (typeof DAYS)[number]): boolean {
  if (name !== 'paidUntil' && name !== 'redeemedUntil') return false;
  const [from, until] = [filter[name === 'paidUntil' ? 'paidFrom' : 'redeemedFrom'], filter[name]];
  return from !== undefined && until !== undefined && until <= from;
}
