import type { Money } from '../../shared/schema.generated';

/** An amount as the API takes it. A phone's keypad may offer only a decimal comma. */
export const typedAmount = (text: string) => text.trim().replace(/^(\d+),(\d\d?)$/, '$1.$2');

const placesOf = ({ amount }: Money) => amount.split('.')[1]?.length ?? 0;

function minorUnits({ amount }: Money, places: number): bigint {
  const [whole, fraction = ''] = amount.split('.');
  return BigInt(whole + fraction.padEnd(places, '0'));
}

/** The exact sum of amounts in the first one's currency, less those in `minus`. */
export function addMoney(plus: readonly Money[], minus: readonly Money[] = []): Money {
  const places = Math.max(...[...plus, ...minus].map(placesOf));
  const total = (list: readonly Money[]) => list.reduce((sum, money) => sum + minorUnits(money, places), 0n);
  const sum = total(plus) - total(minus);
  const digits = (sum < 0n ? -sum : sum).toString().padStart(places + 1, '0');
  const size = places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
  return { amount: sum < 0n ? `-${size}` : size, currency: plus[0]?.currency ?? '' };
}

/** What remains of `whole` after `part`, or zero if that is more. */
export function remainder(whole: Money, part: Money): Money {
  const rest = addMoney([whole], [part]);
  return rest.amount.startsWith('-') ? addMoney([part], [part]) : rest;
}
