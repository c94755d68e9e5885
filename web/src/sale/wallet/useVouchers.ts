import { useCallback, useEffect, useRef, useState } from 'react';
import { codeOf, request } from '../api';
import type { useBuyer } from '../buyer';
import { serverNow } from '../clock';
import { MyVouchersDocument, type MyVouchersQuery } from '../operations.generated';
import { isOpen, orderState, type OrderState } from '../orderState';
import { Pace } from '../pace';
import { usePolling } from '../usePolling';
import { timed } from '../useWallet';
import { forgetSavedVouchers, savedVouchers, saveVouchers, type HeldVoucher, type Vouchers } from './saved';

const MAX_PAGES = 20;
const FIRST: OrderState[] = ['CONFIRMED', 'PENDING', 'NOT_YET_VALID'];

async function fetchVouchers(buyerId: string, token: string): Promise<Vouchers> {
  let page: MyVouchersQuery = await timed(() => request(MyVouchersDocument, {}, token));
  const orders = [...page.orders.nodes];
  for (let pages = 1; page.orders.pageInfo.hasNextPage && pages < MAX_PAGES; pages++) {
    page = await request(MyVouchersDocument, { after: page.orders.pageInfo.endCursor }, token);
    orders.push(...page.orders.nodes);
  }
  return { buyerId, readAt: page.serverTime, orders };
}

/** Those that can be used now come first, then those to pay for, then those for later. Each kind stays newest first. */
export function usableFirst(orders: HeldVoucher[], now: number): HeldVoucher[] {
  const rank = (order: HeldVoucher) => (isOpen(order, now) ? FIRST.indexOf(orderState(order, now)) : FIRST.length);
  return [...orders].sort((a, b) => rank(a) - rank(b));
}

/** A buyer's vouchers from all campaigns: at once from the device's copy, and then from the server. */
export function useVouchers({ buyer, refused, onRefused }: ReturnType<typeof useBuyer>) {
  const [vouchers, setVouchers] = useState(() => {
    const saved = savedVouchers();
    return !buyer || saved?.buyerId === buyer.id ? saved : null;
  });
  const [current, setCurrent] = useState(false);
  const mounted = useRef(false);
  useEffect(() => {
    mounted.current = true;
    return () => void (mounted.current = false);
  }, []);
  const forget = useCallback(() => {
    forgetSavedVouchers();
    setVouchers(null);
  }, []);

  const id = buyer?.id;
  const token = refused ? undefined : buyer?.token;
  const read = useCallback(async () => {
    if (!id || !token) return;
    try {
      const arrived = await fetchVouchers(id, token);
      // An answer that comes after signing out must not put the codes back on the device.
      if (mounted.current) saveVouchers(arrived);
      setVouchers(arrived);
      setCurrent(true);
    } catch (error) {
      setCurrent(false);
      if (codeOf(error) !== 'UNAUTHENTICATED') throw error;
      forget();
      onRefused();
    }
  }, [id, token, forget, onRefused]);

  const awaited = token && vouchers?.orders.some((order) => isOpen(order, serverNow()));
  return { vouchers, current, forget, ...usePolling(read, awaited ? Pace.SLOW : null) };
}
