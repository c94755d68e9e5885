// The copy of a buyer's vouchers that stays on their device, for where there is no signal.
import { savedPreference, savePreference } from '../../shared/storage';
import { MyVouchersDocument, type MyVouchersQuery } from '../operations.generated';

const KEY = 'doorbuster.vouchers';

export type HeldVoucher = MyVouchersQuery['orders']['nodes'][number];

export interface Vouchers {
  buyerId: string;
  readAt: string;
  orders: HeldVoucher[];
}

export function savedVouchers(): Vouchers | null {
  const saved = JSON.parse(savedPreference(KEY) ?? 'null') as (Vouchers & { query: string }) | null;
  // What another release saved may lack fields that this one draws.
  return saved?.query === MyVouchersDocument.toString() ? saved : null;
}

export function saveVouchers(vouchers: Vouchers): void {
  savePreference(KEY, JSON.stringify({ ...vouchers, query: MyVouchersDocument.toString() }));
}

export function forgetSavedVouchers(): void {
  savePreference(KEY, 'null');
}
