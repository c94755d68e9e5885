// What the tests of the sale page share.
import type { Page } from 'playwright-core';
import { buyerToken, type Server } from './harness';

/** The sale page's address, signed in as this buyer or a new one. */
export async function saleLink(server: Server, campaignId: string, buyerId?: string): Promise<string> {
  return `/sale/${campaignId}#token=${await buyerToken(server, buyerId)}`;
}

/** The cards under "Your vouchers". */
export const myOrders = (page: Page) => page.locator('article.order');

/** A campaign's orders as the server has them, newest first. */
export async function storedOrders(server: Server, campaignId: string) {
  type Row = { id: string; buyerId: string; status: string; code: string | null; price: { amount: string; currency: string } };
  const query = `query ($campaignId: ID!) {
    orders(filter: { campaignId: $campaignId }) { nodes { id buyerId status code price { amount currency } } }
  }`;
  return (await server.api<{ nodes: Row[] }>(query, { campaignId })).nodes;
}

/** Runs a mutation such as `pauseCampaign(id: "1")` as the owner. */
export function change(server: Server, call: string) {
  return server.api(`mutation { ${call} { userErrors { code message } } }`);
}
