import type { MyOrderFragment } from './operations.generated';

/** An order's status as its buyer should read it. */
export type OrderState = MyOrderFragment['status'] | 'NOT_YET_VALID' | 'LAPSED' | 'UNKNOWN';

export type OrderTerms = Pick<MyOrderFragment, 'status' | 'validFrom' | 'validUntil'>;

/** Without `signedIn` the page can no longer ask, so a payment or a redemption may have passed it by. */
export function orderState({ status, validFrom, validUntil }: OrderTerms, now: number, signedIn = true): OrderState {
  if (status === 'PENDING' && !signedIn) return 'UNKNOWN';
  if (status !== 'CONFIRMED') return status;
  if (validUntil && now >= Date.parse(validUntil)) return 'LAPSED';
  if (validFrom && now < Date.parse(validFrom)) return 'NOT_YET_VALID';
  return signedIn ? 'CONFIRMED' : 'UNKNOWN';
}

/** Whether it can still be paid for or used, now or later. */
export function isOpen(order: OrderTerms, now: number): boolean {
  return ['PENDING', 'CONFIRMED', 'NOT_YET_VALID'].includes(orderState(order, now));
}

/** Whether its unit went back on sale. */
export function isReleased({ status }: OrderTerms): boolean {
  return status === 'CANCELLED' || status === 'EXPIRED';
}

/** Whether a draw or a waiting list gave it to the buyer, who has yet to use it. */
export function isOpenWin(order: MyOrderFragment, now: number): boolean {
  return (order.source === 'DRAW' || order.source === 'WAITING_LIST') && isOpen(order, now);
}
