// What the tests of the sale page share.
import type { Page, WebSocket } from 'playwright-core';
import { expect } from 'vitest';
import { buyerToken, operationOf, type Server } from './harness';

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

/** Hides or shows the tab, as far as the page can tell. */
export function setHidden(page: Page, hidden: boolean) {
  return page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);
}

/** Leaves the tab and returns to it, which makes the page read at once instead of at its next poll. */
export async function comeBack(page: Page) {
  await setHidden(page, true);
  await setHidden(page, false);
}

/** Keeps count of what a page costs the server. Give `prepare` to `open`: it also lets the test move the page's clock. */
export function watchTraffic() {
  const requests: string[] = [];
  const sockets: WebSocket[] = [];
  return {
    /** Such as "GET Sale". The clock's extra reading is left out, since it comes only after a slow answer. */
    requests,
    sockets,
    openSockets: () => sockets.filter((socket) => !socket.isClosed()).length,
    async prepare(page: Page) {
      page.on('websocket', (socket) => sockets.push(socket));
      page.on('request', (request) => {
        const name = operationOf(request)?.name;
        if (name && name !== 'ServerTime') requests.push(`${request.method()} ${name}`);
      });
      await page.clock.install();
    },
  };
}

/** Presses "Check again" until the text shows: the first answer may still come from a cache. */
export async function checkAgainUntil(page: Page, text: string) {
  const pressAndRead = () =>
    page.evaluate(() => {
      document.querySelector<HTMLElement>('.notice button')?.click();
      return document.body.innerText;
    });
  await expect.poll(pressAndRead, { interval: 300 }).toContain(text);
}
