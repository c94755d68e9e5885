import { expect } from 'vitest';
import { agree, card, downloaded, field, link, refuses } from './admin';
import { buyerToken, createCampaign, FREE, inSeconds, PHONE, screenshot, test } from './harness';
import { button, checkLayout, sees } from './harness/page';
import { change } from './sale';

test('one form sets up waves, which staff skip and edit, and one address leads from wave to wave', async ({ server, open }) => {
  const vouchers = [{ price: FREE, faceValue: { amount: '20', currency: 'USD' }, stock: 10 }];
  await createCampaign(server, { name: 'City vouchers', draft: true, vouchers });
  const page = await open('/admin/series', { as: 'MANAGER', timezoneId: 'Asia/Shanghai', viewport: PHONE });
  await link(page, 'New series').click();
  await field(page, 'Name').fill('Spring in the City');
  await field(page, 'Per buyer, in all').fill('3');
  await button(page, 'Save').click();
  await refuses(field(page, 'Template'), /Fill this in/);
  await field(page, 'Template').selectOption('City vouchers');
  for (const day of ['Mon', 'Wed', 'Fri']) await field(page, day).check();
  await field(page, 'First day').fill(inSeconds(3 * 86_400).slice(0, 10));
  await field(page, 'Last day').fill(inSeconds(16 * 86_400).slice(0, 10));
  await page.getByRole('switch', { name: /^Carry unsold units over/ }).check();
  await checkLayout(page);
  await screenshot(page, 'series-form');
  await button(page, 'Save').dblclick();

  const rows = card(page, 'Coming waves').locator('tbody tr');
  await expect.poll(() => rows.count()).toBe(6);
  await button(rows.nth(1), /^Skip/).click();
  await agree(page, 'Skip');
  await sees(rows.nth(1), 'Skipped');
  await button(rows.nth(2), /^Edit/).click();
  await page.waitForURL(/campaigns\/\d+\/edit/);
  await expect.poll(() => field(page, 'Series').locator(':checked').textContent()).toBe('Spring in the City');
  await page.goBack();
  await sees(rows.nth(2), 'Scheduled');
  expect((await downloaded(page, () => button(page, 'Download QR code').click())).name).toBe('spring-in-the-city.svg');

  const sale = await open(`/s/spring-in-the-city#token=${await buyerToken(server, 'kim')}`, { viewport: PHONE });
  await sees(sale, /kim/);
  const first = new URL(sale.url()).pathname;
  await change(server, `endCampaign(id: ${first.split('/')[2]})`);
  await sale.reload();
  await link(sale, 'Go to the next wave').waitFor();
  await screenshot(sale, 'series-ended-wave');
  await link(sale, 'Go to the next wave').click();
  await sale.waitForURL(({ pathname }) => pathname !== first);
  await sees(sale, /kim/);
  await sees(rows.nth(1), /^20$/m);
  await checkLayout(page);
  await screenshot(page, 'series');

  await link(page, 'Orders and export').click();
  await expect.poll(() => field(page, 'Series').locator(':checked').textContent()).toBe('Spring in the City');
});
