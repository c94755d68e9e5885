import { codeOf, request, RequestError } from './api';
import type { Buyer } from './buyer';
import { PurchaseDocument, PurchaseSeveralDocument, type MyOrderFragment } from './operations.generated';
import { accepted, isTransient, withRetries } from './retry';
import { recall, remember } from '../shared/storage';

/** These say nothing about whether an earlier attempt with the same key went through. */
const UNDECIDED = new Set(['INTERNAL', 'UNAUTHENTICATED']);

const slotFor = (buyer: Buyer, voucherId: string) => `purchase.${voucherId}.${buyer.id}`;

// crypto.randomUUID is missing on plain HTTP, where shops try the page from a phone.
function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (b) => b.toString(16).padStart(2, '0')).join('');
}

/** A key is stored with its quantity, since it works with no other. */
function recallAttempt(slot: string): { key: string; quantity: number } | null {
  const [key, quantity = 1] = recall(slot)?.split(' ') ?? [];
  return key ? { key, quantity: Number(quantity) } : null;
}

/** The quantity of a purchase that was begun in this tab and never got a definite answer, or null. */
export function unsettledQuantity(buyer: Buyer, voucherId: string): number | null {
  return recallAttempt(slotFor(buyer, voucherId))?.quantity ?? null;
}

async function send(buyer: Buyer, voucherId: string, idempotencyKey: string, quantity: number): Promise<MyOrderFragment[]> {
  if (quantity === 1) {
    const { purchaseVoucher } = await request(PurchaseDocument, { voucherId, idempotencyKey }, buyer.token);
    return [accepted(purchaseVoucher.order, purchaseVoucher.userErrors)];
  }
  const { purchaseVoucher } = await request(PurchaseSeveralDocument, { voucherId, idempotencyKey, quantity }, buyer.token);
  const { orders, userErrors } = purchaseVoucher;
  if (userErrors[0]?.code === 'SOLD_OUT') throw new RequestError('TOO_FEW_LEFT', 0); // Fewer may still be had.
  return accepted(orders.length > 0 ? orders : null, userErrors);
}

/**
 * Buys all the units wanted, or throws a RequestError with the reason.
 *
 * The idempotency key is stored before the first request and dropped only on a definite answer. Every
 * retry, reload and further press in between sends the same key, so together they buy at most once.
 */
export async function purchase(
  buyer: Buyer,
  voucherId: string,
  wanted: number,
  onRetry?: (code: string) => void,
): Promise<MyOrderFragment[]> {
  const slot = slotFor(buyer, voucherId);
  const { key, quantity } = recallAttempt(slot) ?? { key: newKey(), quantity: wanted };
  remember(slot, `${key} ${quantity}`);

  try {
    const orders = await withRetries(() => send(buyer, voucherId, key, quantity), onRetry);
    remember(slot, null);
    return orders;
  } catch (error) {
    const code = codeOf(error);
    if (!isTransient(code) && !UNDECIDED.has(code)) remember(slot, null);
    throw error;
  }
}
