import { randomUUID } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { encode } from 'uqr';
import { expect } from 'vitest';
import type { VoucherInput } from '../src/shared/schema.generated';
import {
  test as base,
  button,
  buy,
  checkAccessibility,
  checkLayout,
  CONNECTION_ERRORS,
  createCampaign,
  createMerchant,
  disturb,
  FREE,
  inSeconds,
  loseAnswer,
  MARKUP,
  PHONE,
  sees,
  type Server,
} from './harness';
import { launchBrowser } from './harness/browser';

const cameraFile = join(tmpdir(), `doorbuster-camera-${randomUUID()}.y4m`);

/** This file's browser has a camera, which plays `cameraFile`. */
const test = base.extend<{ browser: Browser }>({
  browser: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      await holdUpToCamera('nothing yet');
      const browser = await launchBrowser(
        ['--use-fake-device-for-media-stream', `--use-file-for-fake-video-capture=${cameraFile}`],
        { full: true },
      );
      await use(browser);
      await browser.close();
      await rm(cameraFile);
    },
    { scope: 'file' },
  ],
});

/** Writes a one-frame grey video of a QR code. */
async function holdUpToCamera(text: string) {
  const side = 480;
  const { data, size } = encode(text, { border: 8 });
  const cell = (pixel: number) => Math.floor((pixel * size) / side);
  const light = Uint8Array.from({ length: side * side }, (_, i) => (data[cell(Math.floor(i / side))][cell(i % side)] ? 16 : 235));
  const colour = Buffer.alloc((side * side) / 2, 128);
  await writeFile(cameraFile, [`YUV4MPEG2 W${side} H${side} F10:1 Ip A1:1 C420jpeg\nFRAME\n`, light, colour]);
}

async function newOrder(server: Server, voucher: Partial<VoucherInput> = {}) {
  const faceValue = { amount: '12.50', currency: 'USD' };
  const { voucherId } = await createCampaign(server, { vouchers: [{ price: FREE, faceValue, ...voucher }] });
  return buy(server, voucherId);
}

const stored = (server: Server, id: string) => server.api('query ($id: ID!) { order(id: $id) { status redeemedBy } }', { id });
const verdict = (page: Page) => page.locator('.till-verdict');

async function lookUp(page: Page, code: string) {
  await page.getByLabel('Code', { exact: true }).fill(code);
  await button(page, 'Look up').click();
}

test('a cashier sees the worth, confirms and gets a yes; the second time, a no with who used it', async ({ server, open }) => {
  const order = await newOrder(server, { title: MARKUP, description: MARKUP });
  const page = await open('/admin', { as: 'CASHIER', viewport: PHONE });
  await lookUp(page, `${order.code.toLowerCase()} `);
  await sees(page, `$12.50\n${MARKUP}`);
  expect(await stored(server, order.id)).toMatchObject({ status: 'CONFIRMED' });
  await checkLayout(page);
  await checkAccessibility(page);

  await button(page, 'Redeem').click();
  await sees(verdict(page), /Yes, redeemed\s+\$12\.50/);
  expect(await stored(server, order.id)).toEqual({ status: 'REDEEMED', redeemedBy: 'Test cashier' });
  await checkAccessibility(page);

  await button(page, 'Next code').click();
  await lookUp(page, order.code);
  await sees(verdict(page), /No, do not accept\s+This code has already been used\.[^]*by Test cashier/);
});

test('Redeem spends only the code on show, and a double tap leaves its yes there', async ({ server, open }) => {
  const description = 'Two coffees of any size, with a pastry each, on any day before noon.';
  const [first, second] = [await newOrder(server, { description }), await newOrder(server, { description })];
  const page = await open('/admin/till', { as: 'CASHIER', viewport: { width: 390, height: 720 }, hasTouch: true });
  await lookUp(page, first.code);
  await button(page, 'Redeem').waitFor();
  await page.getByLabel('Code', { exact: true }).fill(second.code);
  expect(await button(page, 'Redeem').count()).toBe(0);

  await button(page, 'Look up').click();
  await button(page, 'Redeem').waitFor();
  // The second tap comes the moment that "Next code" is there, wherever that is.
  const secondTap = page.evaluate(
    () =>
      new Promise<void>((resolve) => {
        const observer = new MutationObserver(() => {
          const next = document.querySelector<HTMLElement>('.till-verdict + button');
          if (!next) return;
          observer.disconnect();
          setTimeout(() => resolve(next.click()));
        });
        observer.observe(document, { subtree: true, childList: true });
      }),
  );
  await button(page, 'Redeem').tap();
  await secondTap;
  await sees(verdict(page), new RegExp(`Yes, redeemed[^]*${second.code}`));
  expect(await stored(server, first.id)).toMatchObject({ status: 'CONFIRMED' });

  await page.reload();
  await sees(page.getByRole('region', { name: 'Recent results' }), `Yes, redeemed ${second.code}`);
  await lookUp(page, second.code);
  await sees(verdict(page), 'You redeemed it on this till.');

  await page.setViewportSize({ width: 280, height: 720 });
  const brand = await page.getByRole('banner').getByText('Doorbuster').boundingBox();
  expect(brand?.height).toBeLessThan(30);
  await page.setViewportSize({ width: 390, height: 720 });
});

test('each no has its reason', async ({ server, open }) => {
  const merchantId = await createMerchant(server, 'North Street');
  const early = await newOrder(server, { merchantId, validFrom: inSeconds(86_400) });
  const foreign = await newOrder(server, { merchantId: await createMerchant(server, 'South Street') });
  const raced = await newOrder(server, { merchantId });
  const page = await open('/admin/till', { as: 'CASHIER', merchantId, viewport: PHONE, colorScheme: 'dark' });
  await sees(page, 'Codes for North Street');

  await lookUp(page, foreign.code);
  await sees(verdict(page), 'This code is unknown, cancelled or for another merchant.');
  await lookUp(page, early.code);
  await sees(verdict(page), 'This code is not valid until');

  await lookUp(page, raced.code);
  await button(page, 'Redeem').waitFor();
  await server.api('mutation ($code: String!) { redeemCode(code: $code) { userErrors { code } } }', { code: raced.code });
  await button(page, 'Redeem').click();
  await sees(verdict(page), /already been used[^]*by Test key/);
});

test('a scanner or a paste works wherever the focus is, and never confirms the code before it', async ({ server, open }) => {
  const [first, second] = [await newOrder(server, { title: 'First' }), await newOrder(server, { title: 'Second' })];
  const page = await open('/admin/till', { as: 'CASHIER', permissions: ['clipboard-read', 'clipboard-write'] });
  await sees(page, 'Ready for a code');
  await page.keyboard.type(`${first.code}\n`);
  await button(page, 'Redeem').focus();
  await page.keyboard.type(`${second.code}\n`);
  await sees(page, 'Second');
  expect(await stored(server, first.id)).toMatchObject({ status: 'CONFIRMED' });

  await button(page, 'Redeem').press('Enter');
  await sees(verdict(page), /Yes, redeemed[^]*Second/);
  await page.evaluate((code) => navigator.clipboard.writeText(code), first.code);
  await page.keyboard.press('ControlOrMeta+V');
  await sees(page, '$12.50\nFirst');
});

test('after a lost answer, trying again with the same key gives a yes', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERRORS);
  const order = await newOrder(server);
  const page = await open('/admin/till', { as: 'CASHIER', viewport: PHONE });
  const sent = await disturb(page, 'RedeemCode', [loseAnswer]);
  await lookUp(page, order.code);
  await button(page, 'Redeem').click();
  await sees(page, 'it is not known whether this was redeemed');
  expect(await stored(server, order.id)).toMatchObject({ status: 'REDEEMED' });

  // Scanning it afresh, even after a reload, must not turn this till's own success into a no.
  await page.reload();
  await sees(page, `No answer came ${order.code}`);
  await lookUp(page, order.code);
  await button(page, 'Try again').click();
  await sees(verdict(page), 'Yes, redeemed');
  expect(sent).toEqual([sent[0], sent[0]]);
});

test('the camera reads a QR code, or says why it cannot', async ({ server, open }) => {
  const order = await newOrder(server);
  await holdUpToCamera(order.code);
  const page = await open('/admin/till', { as: 'CASHIER', viewport: PHONE, locale: 'zh-CN', permissions: [] });
  await button(page, '扫码').click();
  await sees(page, '浏览器没有相机权限');
  await button(page, '关闭相机').click();

  await page.context().grantPermissions(['camera']);
  await button(page, '扫码').click();
  await button(page, '确认核销').click();
  await sees(verdict(page), '核销成功');
  expect(await stored(server, order.id)).toMatchObject({ status: 'REDEEMED' });
});
