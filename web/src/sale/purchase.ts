import { codeOf, request } from './api';
import type { Buyer } from './buyer';
import { PurchaseDocument, type MyOrderFragment } from './operations.generated';
import { accepted, isTransient, withRetries } from './retry';
import { recall, remember } from '../shared/storage';

/** These say nothing about whether an earlier attempt with the same key went through. */
const UNDECIDED = new Set(['INTERNAL', 'UNAUTHENTICATED']);

const slotFor = (buyer: Buyer, voucherId: string) => `purchase.${voucherId}.${buyer.id}`;

// crypto.randomUUID is missing on plain HTTP, where shops try the page from a phone.
function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (b) => b.toString(16).padStart(2, '0')).join('');
}

/** Whether a purchase was begun in this tab and never got a definite answer. */
export function hasUnsettledPurchase(buyer: Buyer, voucherId: string): boolean {
  return recall(slotFor(buyer, voucherId)) !== null;
}

/**
 * Buys one unit, or throws a RequestError with the reason.
 *
 * The idempotency key is stored before the first request and dropped only on a definite answer. Every
 * retry, reload and further press in between sends the same key, so together they buy at most once.
 */
export async function purchase(buyer: Buyer, voucherId: string, onRetry?: (code: string) => void): Promise<MyOrderFragment> {
  const slot = slotFor(buyer, voucherId);
  const idempotencyKey = recall(slot) ?? newKey();
  remember(slot, idempotencyKey);

  try {
    const order = await withRetries(async () => {
      const { purchaseVoucher } = await request(PurchaseDocument, { voucherId, idempotencyKey }, buyer.token);
      return accepted(purchaseVoucher.order, purchaseVoucher.userErrors);
    }, onRetry);
    remember(slot, null);
    return order;
  } catch (error) {
    const code = codeOf(error);
    if (!isTransient(code) && !UNDECIDED.has(code)) remember(slot, null);
    throw error;
  }
}
