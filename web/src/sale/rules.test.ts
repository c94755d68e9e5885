import { expect, test } from 'vitest';
import { parseBuyer } from './buyer';
import { checkoutLink } from './checkout';
import { timeLeft } from './clock';
import type { OfferFragment, SaleCampaignFragment } from './operations.generated';
import { phaseOf } from './phase';
import { mergeOrders, pollInterval } from './useWallet';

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

test('the page asks for news only while some may come', () => {
  const place = (position: number | null) => ({ voucher: { status: 'WAITING', position } }) as const;
  const expired = [{ status: 'EXPIRED', expiresAt: at(0) } as const];
  expect(pollInterval([{ status: 'CONFIRMED', expiresAt: null }], {}, 'selling', 0)).toBeNull();
  expect(pollInterval([{ status: 'PENDING', expiresAt: at(0) }], {}, 'ended', 0)).toBe(3000);
  expect([60_000, 3600_000].map((now) => pollInterval(expired, {}, 'selling', now))).toEqual([20_000, null]);
  expect(pollInterval([], place(null), 'drawing', 0)).toBeNull();
  expect([null, 50, 51].map((position) => pollInterval([], place(position), 'selling', 0))).toEqual([3000, 3000, 20_000]);
});
