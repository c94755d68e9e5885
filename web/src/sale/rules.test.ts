import { expect, test } from 'vitest';
import { parseBuyer } from './buyer';
import { checkoutLink } from './checkout';
import { timeLeft } from './clock';
import type { OfferFragment, SaleCampaignFragment } from './operations.generated';
import { orderState } from './orderState';
import { hintedWaitMs, Pace, pollWaitMs, setPollAfter } from './pace';
import { phaseOf } from './phase';
import { datedNews, pushedNews, withNews } from './stockNews';
import { salePace } from './useSale';
import { mergeOrders, walletPace } from './useWallet';

const at = (ms: number) => new Date(ms).toISOString();

test.each([
  ['https://shop.example/pay/{orderId}?again={orderId}', 'https://shop.example/pay/9007199254740993?again=9007199254740993'],
  ['http://shop.example/pay', 'http://shop.example/pay'],
  ['javascript:alert({orderId})', null],
  [' JaVa\nScript:alert(1)', null],
  ['data:text/html,{orderId}', null],
  ['//shop.example/pay', null],
  [null, null],
])('the checkout address %j gives the link %j', (template, link) => {
  expect(checkoutLink(template, '9007199254740993')).toBe(link);
});

test('a buyer ID is read from a token as UTF-8, and anything else is no buyer', () => {
  expect(parseBuyer('e30.eyJzdWIiOiLmnY4ifQ.c2ln')?.id).toBe('李');
  for (const token of ['', 'a.b', 'e30.e30.c2ln', 'e30.bnVsbA.c2ln', 'e30.!.c2ln']) expect(parseBuyer(token)).toBeNull();
});

test('a countdown reads zero only once its time has come', () => {
  expect([timeLeft(at(1000), 999).total, timeLeft(at(1000), 1000).total, timeLeft(at(1000), 5000).total]).toEqual([1, 0, 0]);
  expect(timeLeft(at(90_061_000), 0)).toMatchObject({ days: 1, hours: 1, minutes: 1, seconds: 1 });
});

function sale(voucher: Partial<OfferFragment>, campaign: Partial<SaleCampaignFragment> = {}) {
  return { ...campaign, vouchers: [{ startsAt: at(1000), endsAt: at(9000), ...voucher }] } as SaleCampaignFragment;
}

test('the clock opens and closes a sale to the millisecond, without news from the server', () => {
  const phases = [999, 1000, 8999, 9000].map((now) => phaseOf(sale({ status: 'SCHEDULED' }), now));
  expect(phases).toEqual(['upcoming', 'selling', 'selling', 'ended']);
});

test('a voucher that ends early does not end the others', () => {
  const [over, selling] = [sale({ status: 'ENDED' }), sale({ status: 'ON_SALE' })];
  expect(phaseOf({ ...over, vouchers: [...over.vouchers, ...selling.vouchers] }, 2000)).toBe('selling');
  expect(phaseOf(over, 2000)).toBe('ended');
});

test('a draw takes entries until its time, or until the server says that it is closed', () => {
  const draw = { drawAt: at(5000) };
  expect(phaseOf(sale({ status: 'SCHEDULED', openQueue: null }, draw), 1000)).toBe('entering');
  expect(phaseOf(sale({ status: 'ON_SALE', openQueue: 'DRAW' }, draw), 4999)).toBe('entering');
  expect(phaseOf(sale({ status: 'ON_SALE', openQueue: 'DRAW' }, draw), 5000)).toBe('drawing');
  expect(phaseOf(sale({ status: 'SOLD_OUT', openQueue: null }, draw), 2000)).toBe('drawing');
  expect(phaseOf(sale({ status: 'ON_SALE', openQueue: null }, { ...draw, drawSeed: 'ab' }), 5000)).toBe('selling');
});

test('orders keep their newest version, and sort by IDs that a number could not tell apart', () => {
  const [older, newer] = ['9007199254740992', '9007199254740993'];
  const arrived = [older, newer].map((id) => ({ id, version: 1 }));
  expect(mergeOrders([{ id: older, version: 2 }], arrived)).toEqual([
    { id: newer, version: 1 },
    { id: older, version: 2 },
  ]);
});

const order = { id: '1', status: 'CONFIRMED', expiresAt: at(0), validFrom: null, validUntil: null } as const;

test('the page asks for the buyer’s news only while some may come', () => {
  const place = (position: number | null) => ({ voucher: { status: 'WAITING', position, order: null } }) as const;
  const expired = [{ ...order, status: 'EXPIRED' } as const];
  expect(walletPace([], {}, 'selling', 0)).toBeNull();
  expect(walletPace([{ ...order, status: 'REDEEMED' }], {}, 'selling', 0)).toBeNull();
  expect([0, 1000].map((now) => walletPace([{ ...order, validUntil: at(1000) }], {}, 'ended', now))).toEqual([Pace.SLOW, null]);
  expect(walletPace([{ ...order, status: 'PENDING' }], {}, 'ended', 0)).toBe(Pace.SOON);
  expect([60_000, 3600_000].map((now) => walletPace(expired, {}, 'selling', now))).toEqual([Pace.SLOWER, null]);
  expect(walletPace([], place(null), 'drawing', 0)).toBeNull();
  expect([null, 50, 51].map((n) => walletPace([], place(n), 'selling', 0))).toEqual([Pace.SOON, Pace.SOON, Pace.SLOWER]);
  expect(walletPace([], { voucher: { status: 'SERVED', position: null, order: { id: '1' } } }, 'selling', 0)).toBe(Pace.SOON);
});

test('the page asks about the sale only while it has something to give', () => {
  expect(salePace(sale({ remaining: 1 }), 'selling', false)).toBe(Pace.STEADY);
  expect(salePace(sale({ remaining: 1 }), 'ended', false)).toBeNull();
  expect(salePace(sale({ remaining: 0 }), 'selling', false)).toBeNull();
  expect(salePace(sale({ remaining: 0 }), 'upcoming', false)).toBe(Pace.SLOW);
});

test('waits follow the server’s hints, and never undercut a refusal’s', () => {
  for (const header of ['10000', null, 'soon', '-1']) {
    setPollAfter(header);
    expect(Math.abs(pollWaitMs(Pace.STEADY) - 20_000)).toBeLessThanOrEqual(10_000);
  }
  const waits = Array.from({ length: 100 }, () => hintedWaitMs(1000));
  expect(waits.filter((ms) => ms < 1000 || ms > 1500)).toEqual([]);
  expect(new Set(waits).size).toBeGreaterThan(1);
});

test('an answer from a cache never undoes what the socket said after it', () => {
  const remaining = (answeredAt: number, news: Parameters<typeof withNews>[1]) =>
    withNews({ serverTime: at(answeredAt), campaign: sale({ id: '1', remaining: 5 }) }, news)?.vouchers[0].remaining;
  const pushed = pushedNews(sale({ id: '1', remaining: 0 }).vouchers);
  expect(remaining(9000, pushed)).toBe(0);
  expect([1999, 2001].map((answeredAt) => remaining(answeredAt, datedNews(pushed, 2000)))).toEqual([0, 5]);
});

test('a code is ready from the first instant of its validity until the last', () => {
  const limited = { ...order, validFrom: at(1000), validUntil: at(2000) };
  const states = [999, 1000, 1999, 2000].map((now) => orderState(limited, now));
  expect(states).toEqual(['NOT_YET_VALID', 'CONFIRMED', 'CONFIRMED', 'LAPSED']);
  expect(orderState({ ...limited, status: 'REDEEMED' }, 2000, false)).toBe('REDEEMED');
});
