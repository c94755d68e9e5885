import type { Locator, Page, Request, Route } from 'playwright-core';
import { expect } from 'vitest';

/** Text that a page or a spreadsheet would run if it took it for anything but text. */
export const MARKUP = '=1+1 @SUM(1) <img src=x onerror=alert(1)>';

/** What Chromium logs for a request or a WebSocket that gets no answer. */
export const CONNECTION_ERRORS = /net::ERR_|WebSocket connection to .* failed/;

export const button = (scope: Page | Locator, name: string | RegExp) => scope.getByRole('button', { name, exact: true });

/** Waits until the text is on show. A failure prints what is there instead. */
export async function sees(scope: Page | Locator, text: string | RegExp): Promise<void> {
  const element = 'goto' in scope ? scope.locator('body') : scope;
  await expect.poll(async () => (await element.allInnerTexts()).join('\n')).toMatch(text);
}

/** Fails if MARKUP became an element, or if anything makes the page scroll sideways. */
export async function checkLayout(page: Page): Promise<void> {
  expect(await page.locator('img[src="x"]').count()).toBe(0);
  // Polled, since a page that has just been resized takes a few frames to settle.
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

/** What happens to one request on its way to the server and back. */
export type Mishap = (route: Route) => Promise<unknown>;

/** The server does the work, and its answer never arrives. */
export const loseAnswer: Mishap = async (route) => {
  await route.fetch();
  await route.abort('connectionreset');
};

/** The GraphQL operation that a request carries, in its body or its address, if it is one. */
export function operationOf(request: Request) {
  const { pathname, searchParams } = new URL(request.url());
  if (!pathname.startsWith('/graphql')) return null;
  const { query, variables } = (request.postDataJSON() ?? {
    query: searchParams.get('query'),
    variables: JSON.parse(searchParams.get('variables') ?? '{}') as unknown,
  }) as { query: string; variables: Record<string, unknown> };
  return { name: /(?:query|mutation) (\w+)/.exec(query)?.[1], variables };
}

/** Gives the next requests of one operation a mishap each, and lets the rest through. Returns a live list of their variables. */
export async function disturb(page: Page, name: string, mishaps: Mishap[]) {
  const sent: Record<string, unknown>[] = [];
  await page.route(/\/graphql(\/public\?|$)/, async (route) => {
    const operation = operationOf(route.request());
    if (operation?.name !== name) return route.fallback();
    const mishap = mishaps[sent.push(operation.variables) - 1];
    await (mishap ? mishap(route) : route.fallback());
  });
  return sent;
}
