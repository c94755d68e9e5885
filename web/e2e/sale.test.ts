import { gzipSync } from 'node:zlib';
import jsQR from 'jsqr';
import type { Locator, Response } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import {
  button,
  buy,
  checkAccessibility,
  checkLayout,
  createCampaign,
  createMerchant,
  FREE,
  inSeconds,
  MARKUP,
  pay,
  PHONE,
  sees,
  Server,
  test,
} from './harness';
import { change, checkAgainUntil, comeBack, myOrders, saleLink, storedOrders } from './sale';

const SCRIPT_BUDGET_BYTES = 150_000;

/** Reads a QR code from the pixels that the browser draws for it. */
async function scan(svg: Locator): Promise<string | undefined> {
  const size = 132;
  const pixels = await svg.evaluate(async (element, size) => {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(element))}`;
    await image.decode();
    const context = new OffscreenCanvas(size, size).getContext('2d');
    context?.drawImage(image, 0, 0, size, size);
    return context?.getImageData(0, 0, size, size).data.join() ?? '';
  }, size);
  return jsQR(Uint8ClampedArray.from(pixels.split(','), Number), size, size)?.data;
}

test('a buyer buys by keyboard, is sent to pay, and sees the code when the payment arrives', async ({ server, open }) => {
  const campaign = await createCampaign(server, { checkoutUrl: 'https://shop.example/pay?order={orderId}' });
  const page = await open(await saleLink(server, campaign.id, 'kim'), { viewport: PHONE });
  await sees(page, '10 of 10 left');
  expect(page.url()).toBe(`${server.url}/sale/${campaign.id}`);

  await button(page, 'Buy now').press('Enter');
  await sees(myOrders(page), /Time left to pay\s+1[345]:\d\d/);
  await sees(page, '9 of 10 left');
  const [order] = await storedOrders(server, campaign.id);
  expect(order).toMatchObject({ buyerId: 'kim', status: 'PENDING' });
  // A JavaScript number would round this ID.
  expect(BigInt(order.id)).toBeGreaterThan(2n ** 53n);
  await sees(myOrders(page), `Order ${order.id}`);
  expect(await page.getByRole('link', { name: 'Pay $8.20' }).getAttribute('href')).toBe(
    `https://shop.example/pay?order=${order.id}`,
  );
  expect(await myOrders(page).evaluate((card) => card === document.activeElement)).toBe(true);
  await checkAccessibility(page);

  const code = await pay(server, order);
  await sees(myOrders(page), code);
  expect(await scan(page.getByRole('img', { name: 'QR code' }))).toBe(code);

  await page.reload();
  await sees(myOrders(page), code);
  expect(await button(page, 'You have reached the limit').isDisabled()).toBe(true);
  expect(await button(page, 'Cancel this order').count()).toBe(0);
});

test('an order says what it is worth, where, and whether it can be used now', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(/status of 401/);
  const merchantId = await createMerchant(server, 'North Street');
  const campaign = await createCampaign(server, {
    vouchers: [
      { title: 'Used', price: FREE, merchantId, faceValue: { amount: '12.50', currency: 'USD' } },
      { title: 'Withdrawn', price: FREE },
      { title: 'Later', price: FREE, validFrom: inSeconds(86_400) },
      { title: 'Brief', price: FREE, validUntil: inSeconds(600) },
      { title: 'Unpaid', holdSeconds: 7 * 86_400 },
    ],
  });
  const [used, withdrawn] = await Promise.all(campaign.voucherIds.map((id) => buy(server, id, 'lee')));
  const page = await open(await saleLink(server, campaign.id, 'lee'), {
    viewport: PHONE,
    prepare: (page) => page.clock.install(),
  });
  const order = (title: string) => myOrders(page).filter({ has: page.getByRole('heading', { name: title }) });
  await sees(order('Used'), /North Street[^]*Ready to use\s+Worth \$12\.50/i);
  await sees(order('Later'), 'Not valid yet');
  await sees(order('Brief'), 'Ready to use');
  await sees(order('Unpaid'), /Time left to pay\s+(6d 23h|7d 0h)\s+Pay by/);

  await change(server, `redeemCode(code: "${used.code}")`);
  await change(server, `cancelOrder(orderId: "${withdrawn.id}")`);
  await sees(order('Used'), 'Used on');
  await sees(order('Withdrawn'), 'Cancelled');
  await checkAccessibility(page);

  // From here the server sees a token that it does not accept, as it would one that has expired.
  await page.route('**/graphql', (route) =>
    route.fallback({ headers: { ...route.request().headers(), authorization: 'Bearer a.b.c' } }),
  );
  await comeBack(page);
  await sees(order('Unpaid'), 'cannot tell whether you have paid');
  expect(await order('Unpaid').innerText()).not.toMatch(/Time left|Pay \$/);

  await page.clock.fastForward('11:00');
  await sees(order('Brief'), 'No longer valid');
  expect(await order('Brief').getByRole('img').count()).toBe(0);
});

test('the link that --demo prints buys a voucher', async ({ open }) => {
  const demo = await Server.create(['--demo']);
  onTestFinished(() => demo.remove());
  const page = await open(await demo.printedLink('/sale/'), { on: demo, viewport: PHONE });
  await button(page, /^(Buy now|Claim for free)$/)
    .first()
    .click();
  await sees(myOrders(page), /Order \d+/);
  await checkAccessibility(page);
  // Before its server goes, which the page would report.
  await page.close();
});

test('cancelling gives the unit back, and so does a hold that runs out', async ({ server, open }) => {
  const campaign = await createCampaign(server, { vouchers: [{ stock: 1 }] });
  const page = await open(await saleLink(server, campaign.id));
  await button(page, 'Buy now').click();
  await sees(page, '0 of 1 left');
  await button(page, 'Cancel this order').click();
  await button(page, 'Yes, cancel it').click();
  await sees(myOrders(page), 'Cancelled');
  await sees(page, '1 of 1 left');

  await change(server, `updateVoucher(id: "${campaign.voucherId}", changes: { holdSeconds: 1 })`);
  await button(page, 'Buy now').click();
  await sees(myOrders(page), 'It was not paid in time');
  await sees(page, '1 of 1 left');
  expect((await storedOrders(server, campaign.id)).map(({ status }) => status)).toEqual(['EXPIRED', 'CANCELLED']);
});

test('the page follows the server’s clock and the sale’s state, whatever the device’s clock says', async ({ server, open }) => {
  const campaign = await createCampaign(server, { startsAt: inSeconds(1800), vouchers: [{ stock: 1 }] });
  const page = await open(await saleLink(server, campaign.id), {
    async prepare(page) {
      // By this clock the sale is open. The page must not say so, even for a moment.
      await page.clock.setSystemTime(Date.now() + 40 * 60_000);
      await page.addInitScript(() => {
        const phases = new Set<string>();
        new MutationObserver((changes) => {
          const shown = document.querySelector('[data-phase]')?.getAttribute('data-phase');
          for (const phase of [...changes.map(({ oldValue }) => oldValue), shown]) if (phase) phases.add(phase);
          sessionStorage.setItem('phases', [...phases].join());
        }).observe(document, { subtree: true, childList: true, attributeFilter: ['data-phase'], attributeOldValue: true });
      });
    },
  });
  await sees(page.getByRole('timer', { name: 'Opens in' }), /00\s+hours\s+(29|28)\s+min/);
  expect(await button(page, 'Not open yet').isDisabled()).toBe(true);
  expect(await page.evaluate(() => sessionStorage.getItem('phases'))).toBe('upcoming');

  await change(server, `updateCampaign(id: "${campaign.id}", changes: { startsAt: "${inSeconds(1)}" })`);
  await comeBack(page);
  await button(page, 'Buy now').waitFor();
  await change(server, `pauseCampaign(id: "${campaign.id}")`);
  await button(page, 'Paused for now').waitFor();
  await change(server, `resumeCampaign(id: "${campaign.id}")`);
  await buy(server, campaign.voucherId);
  await button(page, 'Sold out').waitFor();
  await change(server, `endCampaign(id: "${campaign.id}")`);
  await checkAgainUntil(page, 'The sale is over');
});

test('a visitor without a working link, or without a sale, is told what to do', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(/status of 401/);
  const campaign = await createCampaign(server);
  const page = await open(`/sale/${campaign.id}`);
  await sees(page, 'To take part, sign in at the shop');
  expect(await button(page, 'Buy now').isDisabled()).toBe(true);

  await page.goto(`${await saleLink(server, campaign.id)}cut`);
  await sees(page.getByRole('alert'), 'Your link has expired or is not valid');
  await sees(page, 'Live stock');

  await page.goto(await saleLink(server, campaign.id));
  await button(page, 'Buy now').click();
  await sees(myOrders(page), 'Awaiting payment');

  for (const id of [(await createCampaign(server, { draft: true })).id, 'no-such-sale']) {
    await page.goto(`/sale/${id}`);
    await sees(page, 'This sale was not found');
  }
  await page.goto('/sale');
  await sees(page, 'This link does not name a sale');
});

test('markup in any text stays text, in Chinese and in the dark theme', async ({ server, open }) => {
  const merchantId = await createMerchant(server, MARKUP);
  const campaign = await createCampaign(server, {
    name: MARKUP,
    description: MARKUP,
    vouchers: [{ title: MARKUP, description: 'W'.repeat(200) + MARKUP, merchantId, price: FREE }],
  });
  const page = await open(await saleLink(server, campaign.id, MARKUP), { viewport: PHONE, locale: 'zh-CN', colorScheme: 'dark' });
  await button(page, '免费领取').click();
  await sees(myOrders(page), MARKUP);
  // The buyer, the campaign's two texts, the merchant, the voucher's two texts, and the order's merchant and title.
  expect(await page.getByText(MARKUP).count()).toBe(8);
  expect(await page.title()).toBe(MARKUP);
  await checkLayout(page);
  await checkAccessibility(page);

  await page.getByRole('combobox', { name: '语言' }).selectOption({ label: 'English' });
  await button(page, 'Dark theme').click();
  await page.reload();
  await sees(myOrders(page), 'Ready to use');
  expect(await page.locator('html').getAttribute('data-theme')).toBe('light');
});

test('the page’s script is small, and holds nothing of the other pages', async ({ server, open }) => {
  const campaign = await createCampaign(server, { vouchers: [{ price: FREE }] });
  const responses: Response[] = [];
  const page = await open(await saleLink(server, campaign.id), {
    prepare: async (page) => page.on('response', (response) => responses.push(response)),
  });
  await button(page, 'Claim for free').click();
  await page.getByRole('img', { name: 'QR code' }).waitFor();

  const scripts = await Promise.all(responses.filter((r) => r.request().resourceType() === 'script').map((r) => r.body()));
  const source = scripts.join('\n');
  expect(source).toContain('purchaseVoucher');
  expect(scripts.reduce((sum, script) => sum + gzipSync(script).length, 0)).toBeLessThan(SCRIPT_BUDGET_BYTES);
  expect(source.match(/--mantine-|graphiql|CodeMirror|paging\.first|needsOwner/i)?.[0]).toBeUndefined();
});
