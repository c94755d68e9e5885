import { useCallback, useRef, useState } from 'react';
import { codeOf, request } from './api';
import { serverNow } from './clock';
import {
  MyEntriesDocument,
  MyOrdersDocument,
  type MyEntryFragment,
  type MyOrderFragment,
  type MyOrdersQuery,
  type SaleCampaignFragment,
} from './operations.generated';
import type { Phase } from './phase';
import { usePolling } from './usePolling';

const POLL_SOON_MS = 3_000;
const POLL_LATER_MS = 20_000;
/** Places up to this one may be served at any moment. */
const NEAR_THE_FRONT = 50;
/** A buyer who was at the checkout when the hold ran out may still pay, and get the voucher after all. */
const LATE_PAYMENT_MS = 10 * 60_000;
const MAX_ORDER_PAGES = 40;

type Hold = Pick<MyOrderFragment, 'status' | 'expiresAt'>;
type Entries = Record<string, MyEntryFragment | null | undefined>;

async function fetchOrders(campaignId: string, token: string): Promise<MyOrderFragment[]> {
  const all: MyOrderFragment[] = [];
  let after: string | null | undefined = null;
  for (let page = 0; page < MAX_ORDER_PAGES; page++) {
    const { orders }: MyOrdersQuery = await request(MyOrdersDocument, { campaignId, after }, token);
    all.push(...orders.nodes);
    if (!orders.pageInfo.hasNextPage) break;
    after = orders.pageInfo.endCursor;
  }
  return all;
}

async function fetchEntries(campaignId: string, token: string): Promise<Entries> {
  const { campaign } = await request(MyEntriesDocument, { campaignId }, token);
  return Object.fromEntries(campaign?.vouchers.map((v) => [v.id, v.myEntry]) ?? []);
}

/** Newest first. Answers overtake each other, so each order keeps its highest version. */
export function mergeOrders<T extends { id: string; version: number }>(known: T[], arrived: T[]): T[] {
  const byId = new Map(known.map((order) => [order.id, order]));
  for (const order of arrived) {
    if (order.version >= (byId.get(order.id)?.version ?? 0)) byId.set(order.id, order);
  }
  return [...byId.values()].sort((a, b) => (BigInt(a.id) < BigInt(b.id) ? 1 : -1));
}

/** How often to ask for news: never, unless a payment or a turn in a queue is awaited. */
export function pollInterval(orders: Hold[], entries: Entries, phase: Phase, now: number): number | null {
  if (orders.some((order) => order.status === 'PENDING')) return POLL_SOON_MS;
  // Until the draw is over there is no news, and a whole crowd would be asking for it.
  const waiting = phase === 'entering' || phase === 'drawing' ? [] : Object.values(entries);
  const places = waiting.flatMap((entry) => (entry?.status === 'WAITING' ? [entry.position ?? 0] : []));
  if (phase !== 'paused' && places.some((place) => place <= NEAR_THE_FRONT)) return POLL_SOON_MS;
  return places.length > 0 || orders.some((order) => mayBePaidLate(order, now)) ? POLL_LATER_MS : null;
}

function mayBePaidLate({ status, expiresAt }: Hold, now: number): boolean {
  return status === 'EXPIRED' && expiresAt !== null && now < Date.parse(expiresAt) + LATE_PAYMENT_MS;
}

export type Wallet = ReturnType<typeof useWallet>;

/** The buyer's orders and queue entries in one campaign. Without a token it keeps what it has and asks for nothing. */
export function useWallet(campaign: SaleCampaignFragment, phase: Phase, token: string | undefined, onRefused: () => void) {
  const [orders, setOrders] = useState<MyOrderFragment[]>([]);
  const [entries, setEntries] = useState<Entries>({});
  const [state, setState] = useState<'loading' | 'ready' | 'failed'>('loading');
  const entryChanges = useRef(0);
  const campaignId = campaign.id;
  const hasQueues = campaign.allocation === 'DRAW' || campaign.waitingList;

  const refresh = useCallback(async () => {
    if (!token) return;
    const changesBefore = entryChanges.current;
    try {
      // Entries first: one that reads as served then always has its order in the second answer.
      const newEntries = hasQueues ? await fetchEntries(campaignId, token) : {};
      const newOrders = await fetchOrders(campaignId, token);
      setOrders((known) => mergeOrders(known, newOrders));
      if (entryChanges.current === changesBefore) setEntries(newEntries);
      setState('ready');
    } catch (error) {
      if (codeOf(error) === 'UNAUTHENTICATED') onRefused();
      else setState('failed');
    }
  }, [campaignId, hasQueues, token, onRefused]);

  usePolling(refresh, pollInterval(orders, entries, phase, serverNow()) ?? (state === 'failed' ? POLL_LATER_MS : null));

  return {
    orders,
    entries,
    state,
    refresh,
    putOrder: (order: MyOrderFragment) => setOrders((known) => mergeOrders(known, [order])),
    putEntry: (voucherId: string, entry: MyEntryFragment) => {
      entryChanges.current++;
      setEntries((known) => ({ ...known, [voucherId]: entry }));
    },
  };
}
