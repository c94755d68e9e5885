import { useCallback, useRef, useState } from 'react';
import { codeOf, request } from './api';
import { serverNow, syncClock } from './clock';
import {
  MyOrdersDocument,
  ServerTimeDocument,
  type AllowanceFragment,
  type MyEntryFragment,
  type MyOrderFragment,
  type MyOrdersQuery,
  type SaleCampaignFragment,
} from './operations.generated';
import { isOpen, type OrderTerms } from './orderState';
import { Pace } from './pace';
import { windowOf, type Phase } from './phase';
import { usePolling } from './usePolling';

/** Places up to this one may be served at any moment. */
const NEAR_THE_FRONT = 50;
/** A buyer who was at the checkout when the hold ran out may still pay, and get the voucher after all. */
const LATE_PAYMENT_MS = 10 * 60_000;
const MAX_ORDER_PAGES = 40;
const SLOW_ANSWER_MS = 300;

type Held = OrderTerms & Pick<MyOrderFragment, 'id' | 'expiresAt'> & Partial<Pick<MyOrderFragment, 'returnWhenLapsed'>>;
type Entries = Record<string, MyEntryFragment | null | undefined>;
type Allowances = Record<string, AllowanceFragment[] | undefined>;

/** Sets the clock by an uncached answer. */
export async function timed<T extends { serverTime: string }>(ask: () => Promise<T>): Promise<T> {
  const sentAt = Date.now();
  const answer = await ask();
  syncClock(answer.serverTime, sentAt, Date.now());
  return answer;
}

/** One request, unless the buyer has more than a page of orders. */
async function fetchWallet(campaignId: string, withEntries: boolean, withLimits: boolean, token: string) {
  let page: MyOrdersQuery = await timed(() => request(MyOrdersDocument, { campaignId, withEntries, withLimits }, token));
  const entries: Entries = Object.fromEntries(page.campaign?.vouchers.map((v) => [v.id, v.myEntry]) ?? []);
  const allowances: Allowances = Object.fromEntries(page.limits?.vouchers.map((v) => [v.id, v.myAllowances]) ?? []);
  const orders = [...page.orders.nodes];
  for (let pages = 1; page.orders.pageInfo.hasNextPage && pages < MAX_ORDER_PAGES; pages++) {
    page = await request(MyOrdersDocument, { campaignId, after: page.orders.pageInfo.endCursor }, token);
    orders.push(...page.orders.nodes);
  }
  return { orders, entries, allowances };
}

/** Newest first. Answers overtake each other, so each order keeps its highest version. */
export function mergeOrders<T extends { id: string; version: number }>(known: T[], arrived: T[]): T[] {
  const byId = new Map(known.map((order) => [order.id, order]));
  for (const order of arrived) {
    if (order.version >= (byId.get(order.id)?.version ?? 0)) byId.set(order.id, order);
  }
  return [...byId.values()].sort((a, b) => (BigInt(a.id) < BigInt(b.id) ? 1 : -1));
}

/** How often to ask for news: never, unless a payment, a turn in a queue or a visit to the till is awaited. */
export function walletPace(orders: Held[], entries: Entries, phase: Phase, now: number): number | null {
  if (orders.some((order) => order.status === 'PENDING')) return Pace.SOON;
  // An entry can be served between the reading of the orders and its own.
  const served = Object.values(entries).flatMap((entry) => entry?.order?.id ?? []);
  if (served.some((id) => !orders.some((order) => order.id === id))) return Pace.SOON;

  // Until the draw is over there is no news, and a whole crowd would be asking for it.
  const waiting = phase === 'entering' || phase === 'drawing' ? [] : Object.values(entries);
  const places = waiting.flatMap((entry) => (entry?.status === 'WAITING' ? [entry.position ?? 0] : []));
  if (phase !== 'paused' && places.some((place) => place <= NEAR_THE_FRONT)) return Pace.SOON;
  if (orders.some((order) => isOpen(order, now))) return Pace.SLOW;
  // One that has just lapsed is about to be returned.
  if (orders.some((order) => order.status === 'CONFIRMED' && order.returnWhenLapsed)) return Pace.SLOW;
  if (places.length > 0 || orders.some((order) => mayBePaidLate(order, now))) return Pace.SLOWER;
  // This keeps a long countdown right, even if the device sets its clock meanwhile.
  return phase === 'upcoming' ? Pace.RARE : null;
}

function mayBePaidLate({ status, expiresAt }: Held, now: number): boolean {
  return status === 'EXPIRED' && expiresAt !== null && now < Date.parse(expiresAt) + LATE_PAYMENT_MS;
}

export type Wallet = ReturnType<typeof useWallet>;

/** The buyer's orders and queue entries in one campaign. Without a token it keeps what it has and asks for nothing. */
export function useWallet(campaign: SaleCampaignFragment, phase: Phase, token: string | undefined, onRefused: () => void) {
  const [orders, setOrders] = useState<MyOrderFragment[]>([]);
  const [entries, setEntries] = useState<Entries>({});
  const [allowances, setAllowances] = useState<Allowances>({});
  const orderChanges = useRef(0);
  const entryChanges = useRef(0);
  const campaignId = campaign.id;
  const hasQueues = campaign.allocation === 'DRAW' || campaign.waitingList;
  const sharesLimits = campaign.vouchers.some((voucher) => voucher.sharesLimits);
  const { startsAt } = windowOf(campaign);

  const read = useCallback(async () => {
    if (!token) return;
    const changesBefore = entryChanges.current;
    const orderChangesBefore = orderChanges.current;
    const began = Date.now();
    try {
      const arrived = await fetchWallet(campaignId, hasQueues, sharesLimits, token);
      setOrders((known) => mergeOrders(known, arrived.orders));
      if (entryChanges.current === changesBefore) setEntries(arrived.entries);
      if (orderChanges.current === orderChangesBefore) setAllowances(arrived.allowances);
    } catch (error) {
      if (codeOf(error) === 'UNAUTHENTICATED') return onRefused();
      throw error;
    }
    // A slow answer says little about the time, and a late countdown would cost the buyer the sale.
    if (Date.now() - began > SLOW_ANSWER_MS && serverNow() < Date.parse(startsAt)) {
      await timed(() => request(ServerTimeDocument, {}, token)).catch(() => undefined);
    }
  }, [campaignId, hasQueues, sharesLimits, startsAt, token, onRefused]);

  const { failure, refresh } = usePolling(read, token ? walletPace(orders, entries, phase, serverNow()) : null);

  return {
    orders,
    entries,
    allowances,
    failure,
    refresh,
    putOrder: (...changed: MyOrderFragment[]) => {
      orderChanges.current++;
      setOrders((known) => mergeOrders(known, changed));
      if (sharesLimits) void refresh(); // Only the server knows what that leaves of the other vouchers.
    },
    putEntry: (voucherId: string, entry: MyEntryFragment) => {
      entryChanges.current++;
      setEntries((known) => ({ ...known, [voucherId]: entry }));
    },
  };
}
