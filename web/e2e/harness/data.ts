import { randomUUID } from 'node:crypto';
import type { CampaignInput, Money, Role, VoucherInput } from '../../src/shared/schema.generated';
import type { Server } from './server';

export const PASSWORD = 'seven green bottles falling';
export const FREE = { amount: '0', currency: 'USD' };

const REFUSALS = 'userErrors { code message field }';

/** The instant that many seconds from now, or ago if negative. */
export const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();

type CampaignOptions = Partial<Omit<CampaignInput, 'vouchers'>> & { vouchers?: Partial<VoucherInput>[]; draft?: boolean };

/** By default: published, on sale for an hour, with one voucher of 10 units at 8.20 USD. */
export async function createCampaign(server: Server, { vouchers = [{}], draft, ...fields }: CampaignOptions = {}) {
  const input = {
    name: 'Morning rush',
    startsAt: inSeconds(-60),
    endsAt: inSeconds(3600),
    ...fields,
    vouchers: vouchers.map((voucher) => ({
      title: 'Coffee for two',
      price: { amount: '8.20', currency: 'USD' },
      stock: 10,
      ...voucher,
    })),
  };
  const { campaign } = await server.api<{ campaign: { id: string; vouchers: { id: string }[] } }>(
    `mutation ($input: CampaignInput!) { createCampaign(input: $input) { campaign { id vouchers { id } } ${REFUSALS} } }`,
    { input },
  );
  if (!draft) await server.api(`mutation ($id: ID!) { publishCampaign(id: $id) { ${REFUSALS} } }`, { id: campaign.id });
  const voucherIds = campaign.vouchers.map(({ id }) => id);
  return { id: campaign.id, voucherId: voucherIds[0] ?? '', voucherIds };
}

export async function buyerToken(server: Server, buyerId = `buyer-${randomUUID()}`): Promise<string> {
  const query = `mutation ($buyerId: String!) { issueBuyerToken(buyerId: $buyerId) { token ${REFUSALS} } }`;
  return (await server.api<{ token: string }>(query, { buyerId })).token;
}

/** Buys one unit, by default as a new buyer. `code` is empty unless the voucher is free. */
export async function buy(server: Server, voucherId: string, buyerId?: string) {
  const { order } = await server.api<{ order: { id: string; code: string | null; price: Money } }>(
    `mutation ($voucherId: ID!, $key: String!) {
      purchaseVoucher(voucherId: $voucherId, idempotencyKey: $key) { order { id code price { amount currency } } ${REFUSALS} }
    }`,
    { voucherId, key: randomUUID() },
    await buyerToken(server, buyerId),
  );
  return { ...order, code: order.code ?? '' };
}

/** Reports an order's payment, and gives its code. */
export async function pay(server: Server, { id, price }: { id: string; price: Money }, reference: string = randomUUID()) {
  const { order } = await server.api<{ order: { code: string } }>(
    `mutation ($id: ID!, $reference: String!, $price: MoneyInput!) {
      confirmPayment(orderId: $id, reference: $reference, amount: $price) { order { code } ${REFUSALS} }
    }`,
    { id, reference, price },
  );
  return order.code;
}

export async function createMerchant(server: Server, name: string): Promise<string> {
  const query = `mutation ($name: String!) { createMerchant(name: $name) { merchant { id } ${REFUSALS} } }`;
  return (await server.api<{ merchant: { id: string } }>(query, { name })).merchant.id;
}

/** Makes an account that has yet to set a password, and gives the token of its invitation. */
export async function invite(server: Server, role: Role, merchantId?: string): Promise<string> {
  const { token } = await server.api<{ token: string }>(
    `mutation ($name: String!, $email: String!, $role: Role!, $merchantId: ID) {
      inviteStaff(name: $name, email: $email, role: $role, merchantId: $merchantId) { token ${REFUSALS} }
    }`,
    {
      name: `Test ${role.toLowerCase()}`,
      email: `${role.toLowerCase()}-${randomUUID().slice(0, 8)}@example.com`,
      role,
      merchantId,
    },
  );
  return token;
}
