import type { Merchant } from './schema.generated';

const plain = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();

/** The merchants that have every typed word in their name, address or phone number, whatever the case or accents. */
export function searchMerchants<One extends Omit<Merchant, 'id'>>(merchants: readonly One[], search: string): One[] {
  const words = plain(search).split(/\s+/);
  return merchants.filter(({ name, address, phone }) => {
    const text = plain(`${name} ${address} ${phone}`);
    return words.every((word) => text.includes(word));
  });
}
