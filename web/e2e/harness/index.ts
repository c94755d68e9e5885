import type { Browser, BrowserContext, BrowserContextOptions, Page } from 'playwright-core';
import { test as base, expect } from 'vitest';
import type { Role } from '../../src/shared/schema.generated';
import { checkAccessibility, DESKTOP, launchBrowser, screenshot, watchForProblems } from './browser';
import { invite, PASSWORD } from './data';
import { Server } from './server';

export { checkAccessibility, DESKTOP, PHONE, screenshot } from './browser';
export * from './data';
export * from './page';
export { Server };

const WAIT_MS = 30_000;

interface OpenOptions extends BrowserContextOptions {
  /** Signs in first, as a new account with this role. */
  as?: Role;
  merchantId?: string;
  /** Another server than the file's. */
  on?: Server;
  /** Runs before the page loads. */
  prepare?: (page: Page) => Promise<unknown>;
}

interface Fixtures {
  /** One server for all tests of a file. */
  server: Server;
  browser: Browser;
  /** Console errors that this test provokes: push a pattern for each. */
  expectedErrors: RegExp[];
  /** Opens a path in a browser profile of its own. */
  open: (path: string, options?: OpenOptions) => Promise<Page>;
}

async function signIn(context: BrowserContext, server: Server, role: Role, merchantId?: string) {
  const query = `mutation ($token: String!, $password: String!) {
    acceptInvitation(token: $token, password: $password) { userErrors { message } }
  }`;
  const variables = { token: await invite(server, role, merchantId), password: PASSWORD };
  const response = await context.request.post('/graphql', { data: { query, variables }, headers: { origin: server.url } });
  expect(await response.json()).toEqual({ data: { acceptInvitation: { userErrors: [] } } });
}

/**
 * A test in Chromium against the real binary. It also fails on a console error, on a request that leaves the
 * server's origin, and on a serious accessibility finding in any page as the test leaves it.
 */
export const test = base.extend<Fixtures>({
  /* eslint-disable no-empty-pattern -- Vitest reads a fixture's needs from this pattern. */
  server: [
    async ({}, use) => {
      const server = await Server.create(['--webhook-allow-private']);
      await use(server);
      await server.remove();
    },
    { scope: 'file' },
  ],
  browser: [
    async ({}, use) => {
      const browser = await launchBrowser();
      await use(browser);
      await browser.close();
    },
    { scope: 'file' },
  ],
  expectedErrors: async ({}, use) => use([]),
  /* eslint-enable no-empty-pattern */

  open: async ({ server, browser, expectedErrors, task }, use) => {
    const contexts: BrowserContext[] = [];
    const problems: string[] = [];

    await use(async (path, { as, merchantId, on = server, prepare, ...options } = {}) => {
      const context = await browser.newContext({
        baseURL: on.url,
        viewport: DESKTOP,
        locale: 'en-US',
        reducedMotion: 'reduce',
        ...options,
      });
      contexts.push(context);
      context.setDefaultTimeout(WAIT_MS);
      await watchForProblems(context, on.url, (problem) => problems.push(problem));
      if (as) await signIn(context, on, as, merchantId);
      const page = await context.newPage();
      await prepare?.(page);
      await page.goto(path);
      return page;
    });

    try {
      const pages = contexts.flatMap((context) => context.pages());
      for (const [index, page] of pages.entries()) await screenshot(page, `${task.name} ${index + 1}`);
      expect(problems.filter((problem) => !expectedErrors.some((pattern) => pattern.test(problem)))).toEqual([]);
      for (const page of pages) await checkAccessibility(page);
    } finally {
      await Promise.all(contexts.map((context) => context.close()));
    }
  },
});
