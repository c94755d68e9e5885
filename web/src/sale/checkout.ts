import type { Money } from '../shared/schema.generated';
import type { MyOrderFragment } from './operations.generated';

/**
 * The shop's payment page for an order, and for any that are paid with it. Any address but http or https could run
 * script, and gives null.
 */
export function checkoutLink(template: string | null | undefined, orderId: string, all = [orderId]): string | null {
  try {
    const url = new URL((template ?? '').replaceAll('{orderId}', orderId).replaceAll('{orderIds}', all.join(',')));
    return url.protocol === 'https:' || url.protocol === 'http:' ? url.href : null;
  } catch {
    return null;
  }
}

/** Whether the shop's payment page takes several orders at once. */
export function takesSeveralOrders(template: string | null | undefined): boolean {
  return template?.includes('{orderIds}') ?? false;
}

/** As many IDs as fit in an address that every browser and proxy accepts. */
const MOST_IN_ONE_PAYMENT = 100;

type Payable = Pick<MyOrderFragment, 'id' | 'status' | 'price' | 'expiresAt'>;

/** The unpaid orders that one payment covers together with `order`, in the order given. */
export function payableTogether<T extends Payable>(orders: T[], order: T, now: number): T[] {
  const unpaid = orders.filter(
    ({ status, price, expiresAt }) =>
      status === 'PENDING' && price.currency === order.price.currency && (!expiresAt || now < Date.parse(expiresAt)),
  );
  const position = unpaid.findIndex(({ id }) => id === order.id);
  const start = position - (position % MOST_IN_ONE_PAYMENT);
  return position < 0 ? [order] : unpaid.slice(start, start + MOST_IN_ONE_PAYMENT);
}

/** The exact sum of prices in one currency. The API writes each with all of that currency's places. */
export function sumOf(orders: { price: Money }[]): Money {
  const { amount = '0', currency = '' } = orders[0]?.price ?? {};
  const places = amount.split('.')[1]?.length ?? 0;
  const minor = orders.reduce((sum, { price }) => sum + BigInt(price.amount.replace('.', '')), 0n);
  const digits = String(minor).padStart(places + 1, '0');
  return { amount: places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits, currency };
}
