import { expect, test } from 'vitest';
import { addMoney, remainder, typedAmount } from './money';

const usd = (amount: string) => ({ amount, currency: 'USD' });

test('sums are exact, and may be negative', () => {
  expect(addMoney([usd('0.10'), usd('0.20'), usd('9999999999999.99')])).toEqual(usd('10000000000000.29'));
  expect(addMoney([usd('-0.05'), usd('0.01')])).toEqual(usd('-0.04'));
});

test('what is left to pay is never below zero', () => {
  expect(remainder(usd('100.5'), usd('30.00'))).toEqual(usd('70.50'));
  expect(remainder(usd('20'), usd('30.00'))).toEqual(usd('0.00'));
});

test('a decimal comma is read, and a thousands comma is left to be refused', () => {
  expect([' 12,5 ', '1,200'].map(typedAmount)).toEqual(['12.5', '1,200']);
});
