import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Browser, type BrowserContext, type Page } from 'playwright-core';
import { expect } from 'vitest';

// The full browser builds a window, with its toolbar, for every profile, which makes a test half as fast.
const HEADLESS_SHELL = 'chromium-headless-shell';
const BROWSER_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

export const PHONE = { width: 390, height: 844 };
export const DESKTOP = { width: 1280, height: 800 };

function findChromium(names: string[]): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const path = process.env.DOORBUSTER_TEST_CHROMIUM ?? onPath;
  if (!path) throw new Error('Chromium is not on PATH: install it, or set DOORBUSTER_TEST_CHROMIUM');
  return path;
}

/** Only the full browser can refuse a camera, so a test with one asks for `full`. */
export function launchBrowser(extraArgs: string[] = [], { full = false } = {}): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(full ? BROWSER_NAMES : [HEADLESS_SHELL, ...BROWSER_NAMES]),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      ...extraArgs,
    ],
  });
}

/** Reports console errors, uncaught exceptions and requests to any other origin, which it also blocks. */
export async function watchForProblems(context: BrowserContext, origin: string, report: (problem: string) => void) {
  const isForeign = (url: URL) => /^(http|ws)s?:$/.test(url.protocol) && url.host !== new URL(origin).host;
  context.on('console', (message) => {
    if (message.type() === 'error') report(`console: ${message.text()}`);
  });
  context.on('weberror', (failure) => report(`uncaught: ${failure.error().stack ?? failure.error().message}`));
  context.on('page', (page) =>
    page.on('websocket', (socket) => {
      if (isForeign(new URL(socket.url()))) report(`left the origin: ${socket.url()}`);
    }),
  );
  await context.route(isForeign, (route) => {
    report(`left the origin: ${route.request().url()}`);
    return route.abort();
  });
}

/** Fails on axe's serious and critical findings in the page as it now is. */
export async function checkAccessibility(page: Page): Promise<void> {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const findings = await page.evaluate(async () => {
    // Text that is still fading in has too little contrast.
    const finite = document.getAnimations().filter((animation) => animation.effect?.getTiming().iterations !== Infinity);
    await Promise.allSettled(finite.map((animation) => animation.finished));
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
      resultTypes: ['violations'],
      preload: false,
    });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}\n${node.failureSummary}`));
  });
  expect(findings, `accessibility of ${page.url()}`).toEqual([]);
}

/** Saves the page as NAME.png in the folder DOORBUSTER_TEST_SCREENSHOTS, if that is set. */
export async function screenshot(page: Page, name: string): Promise<void> {
  const folder = process.env.DOORBUSTER_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name.replace(/\W+/g, '-')}.png`), fullPage: true });
}
