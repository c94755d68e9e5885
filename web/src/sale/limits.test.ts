import { expect, test } from 'vitest';
import { tightestLimit } from './allowance';
import { checkoutLink, payableTogether, sumOf } from './checkout';

const at = (ms: number) => new Date(ms).toISOString();

test.each([
  [['0.10', '0.20'], '0.30'],
  [['0.01', '0.02'], '0.03'],
  [['500', '1500'], '2000'],
  [['9999999999999.99', '9999999999999.99'], '19999999999999.98'],
])('%j add up to %j', (amounts, amount) => {
  expect(sumOf(amounts.map((one) => ({ price: { amount: one, currency: 'X' } })))).toEqual({ amount, currency: 'X' });
});

test('one payment covers the unpaid orders of one currency whose time is not up', () => {
  const first = { id: '1', status: 'PENDING' as const, price: { amount: '1', currency: 'USD' }, expiresAt: at(10) };
  const orders = [
    first,
    { ...first, id: '2', status: 'CONFIRMED' as const },
    { ...first, id: '3', price: { amount: '1', currency: 'EUR' } },
    { ...first, id: '4', expiresAt: at(5) },
    { ...first, id: '5' },
  ];
  const ids = payableTogether(orders, first, 5).map(({ id }) => id);
  expect(checkoutLink('https://shop.example/{orderId}?all={orderIds}', '1', ids)).toBe('https://shop.example/1?all=1,5');
});

test('a daily limit opens again by the clock, without asking the server', () => {
  const known = [{ scope: 'SERIES_DAY' as const, limit: 2, remaining: 0, resetsAt: at(10) }];
  const left = (now: number) => tightestLimit({ id: '1', perBuyerLimit: 3 }, [], known, now).remaining;
  expect([left(9), left(10)]).toEqual([0, 2]);
});
