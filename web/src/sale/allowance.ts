import type { AllowanceFragment, MyOrderFragment, OfferFragment } from './operations.generated';
import { isReleased, type OrderTerms } from './orderState';

type Counted = OrderTerms & Pick<MyOrderFragment, 'source' | 'voucher'>;

/**
 * The limit that leaves this buyer the fewest units of a voucher. `known` is what the server last said, tightest first.
 * It is asked only about limits that are shared, since the page can count a voucher's own from the buyer's orders.
 */
export function tightestLimit(
  voucher: Pick<OfferFragment, 'id' | 'perBuyerLimit'>,
  orders: Counted[],
  known: AllowanceFragment[] | undefined,
  now: number,
): AllowanceFragment {
  const granted = (source: string) => source === 'GRANT';
  const held = orders.filter((order) => order.voucher.id === voucher.id && !isReleased(order) && !granted(order.source));
  const limit = voucher.perBuyerLimit;
  const own: AllowanceFragment = { scope: 'VOUCHER', limit, remaining: Math.max(0, limit - held.length), resetsAt: null };
  const current = (known ?? []).map((one) =>
    one.resetsAt && now >= Date.parse(one.resetsAt) ? { ...one, remaining: one.limit, resetsAt: null } : one,
  );
  return [...current, own].reduce((tightest, one) => (one.remaining < tightest.remaining ? one : tightest));
}
