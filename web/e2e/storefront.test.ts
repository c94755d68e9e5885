import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import {
  button,
  buy,
  buyerToken,
  checkAccessibility,
  checkLayout,
  CONNECTION_ERRORS,
  createCampaign,
  FREE,
  inSeconds,
  MARKUP,
  screenshot,
  sees,
  test,
} from './harness';
import { change, myOrders, saleLink } from './sale';

const SMALL_PHONE = { width: 320, height: 568 };

/** A picture's file, drawn by the browser. */
async function drawPicture(page: Page, width: number, height: number) {
  const address = await page.evaluate(
    (size) => {
      const canvas = Object.assign(document.createElement('canvas'), size);
      const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
      pen.fillStyle = '#7c2d12';
      pen.fillRect(0, 0, size.width, size.height);
      pen.fillStyle = '#fed7aa';
      pen.arc(size.width / 2, size.height / 2, size.height / 3, 0, 2 * Math.PI);
      pen.fill();
      return canvas.toDataURL('image/webp');
    },
    { width, height },
  );
  return { name: 'bowl.webp', mimeType: 'image/webp', buffer: Buffer.from(address.split(',')[1], 'base64') };
}

test('an owner dresses the shop, previews a sale, and buyers see both', async ({ server, open }) => {
  const admin = await open('/admin/campaigns', { as: 'OWNER' });
  await sees(admin, '0 of 6 steps done');
  await screenshot(admin, 'checklist');
  await admin.getByRole('link', { name: 'Introduce your shop' }).click();
  await sees(admin, 'These need a mail account');
  await admin.getByLabel("Shop's name").fill('Noodle Bar');
  await admin.getByLabel('Colour', { exact: true }).fill('#facc15');
  await admin.getByLabel('Phone').fill('+44 20 7946 0000');
  await admin.getByLabel('Postal address').fill(MARKUP);
  await admin.getByLabel('Link to your terms').fill('example.com');
  await admin.getByRole('switch', { name: /^Home page/ }).press('Space');
  const files = admin.locator('input[type=file]');
  await files.setInputFiles({ name: 'logo.png', mimeType: 'image/png', buffer: Buffer.from('not a picture') });
  await sees(admin, 'This is not a JPEG');
  await files.setInputFiles(await drawPicture(admin, 200, 200));
  await button(admin, 'Choose another').waitFor();
  await button(admin, 'Save').click();
  await sees(admin, 'Write a whole web address');
  await admin.getByLabel('Link to your terms').fill('https://example.com/terms');
  await button(admin, 'Save').click();
  await sees(admin, 'The storefront is saved.');
  await screenshot(admin, 'settings');
  await checkAccessibility(admin);

  const vouchers = [{ title: 'Beef noodles', price: FREE, faceValue: { amount: '12', currency: 'USD' } }];
  const sale = await createCampaign(server, { description: 'The first ten bowls are on us.', vouchers });
  await createCampaign(server, { name: 'Next week', startsAt: inSeconds(86_400), endsAt: inSeconds(90_000) });
  await admin.goto(`/admin/campaigns/${sale.id}/edit`);
  await admin.getByLabel('Name', { exact: true }).fill('Opening week');
  await files.first().setInputFiles(await drawPicture(admin, 1600, 900));
  await button(admin, 'Choose another').waitFor();
  await button(admin, 'Preview').click();
  await sees(admin.frameLocator('iframe').locator('body'), /Noodle Bar.*Opening week.*Beef noodles/s);
  await screenshot(admin, 'preview');
  await admin.keyboard.press('Escape');
  await button(admin, 'Save').click();
  await admin.waitForURL(`**/campaigns/${sale.id}`);

  const phone = await open('/', { viewport: SMALL_PHONE });
  await sees(phone, /On now.*Opening week.*Coming up.*Next week/s);
  await screenshot(phone, 'home');
  await checkAccessibility(phone);
  await phone.getByRole('link', { name: /Opening week/ }).click();
  await expect.poll(() => phone.locator('.hero img').evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(1200);
  expect(await phone.getByRole('link', { name: '+44 20 7946 0000' }).getAttribute('href')).toBe('tel:+442079460000');
  await checkLayout(phone);

  await change(server, 'updateShop(changes: { colour: "#991b1b" })');
  const dark = await open(await saleLink(server, sale.id, 'ann'), {
    viewport: SMALL_PHONE,
    colorScheme: 'dark',
    locale: 'zh-CN',
  });
  await sees(dark, /Beef noodles.*条款/s);
  await checkLayout(dark);
});

test('My vouchers puts usable ones first, and opens with the server gone', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERRORS, /status of 502/);
  const lunch = await createCampaign(server, { vouchers: [{ title: 'Lunch', price: FREE }] });
  const tea = await createCampaign(server, { vouchers: [{ title: 'Tea', price: FREE }] });
  const { code } = await buy(server, lunch.voucherId, 'bo');
  await change(server, `redeemCode(code: "${(await buy(server, tea.voucherId, 'bo')).code}")`);
  await buy(server, lunch.voucherId, 'someone else');

  const page = await open(`/vouchers#token=${await buyerToken(server, 'bo')}`, { viewport: SMALL_PHONE });
  await sees(page, 'This page opens even with no signal.');
  expect(await myOrders(page).locator('h2').allInnerTexts()).toEqual(['Lunch', 'Tea']);
  await screenshot(page, 'wallet');

  await server.kill();
  try {
    await page.reload();
    await sees(page, 'This is the copy saved on');
    await sees(myOrders(page).first(), code);
    await checkLayout(page);
  } finally {
    await server.start();
  }
  await page.goto(`/vouchers#token=${await buyerToken(server, 'cy')}`);
  await sees(page, 'You have no vouchers yet.');
});
