import { expect } from 'vitest';
import { checkAccessibility, checkLayout, PHONE, sees, test } from './harness';

test('staff see a banner while the server works without Redis', async ({ open }) => {
  const page = await open('/admin/campaigns', { as: 'VIEWER' });
  await page.setViewportSize(PHONE);
  const banner = /cannot use Redis/;
  // The embedded Redis cannot fail, so the one answer that reports it is replaced.
  let away = true;
  await page.route('**/graphql*', (route) => {
    const asks = (route.request().postData() ?? route.request().url()).includes('RedisState');
    return asks && away ? route.fulfill({ json: { data: { redisAvailable: false } } }) : route.fallback();
  });
  await page.reload();
  await sees(page, banner);
  await checkLayout(page);
  await checkAccessibility(page);

  away = false;
  await expect
    .poll(async () => {
      await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
      return page.getByText(banner).count();
    })
    .toBe(0);
});
