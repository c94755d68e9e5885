import { expect, vi } from 'vitest';
import { agree, dialog, field, openDialog, refuses } from './admin';
import { button, buy, checkLayout, createCampaign, FREE, inSeconds, pay, PHONE, screenshot, sees, test } from './harness';
import { change, myOrders, saleLink, storedOrders } from './sale';

test('terms set in the editor reach the buyer, who gets more time and then returns the voucher', async ({ server, open }) => {
  const { id } = await createCampaign(server, { timeZone: 'Asia/Shanghai' });
  const admin = await open(`/admin/campaigns/${id}/edit`, { as: 'MANAGER', viewport: PHONE });
  await button(admin, 'Set terms of use').click();
  await field(admin, 'Days of validity').fill('0');
  await field(admin, 'Minimum spend').fill('100');
  await button(admin, 'Add hours').click();
  await admin.getByText('Sun', { exact: true }).click();
  await field(admin, 'From').fill('22:00');
  await field(admin, 'Until').fill('02:00');
  await sees(admin, 'on the next day');
  await field(admin, 'The buyer may return it').check();
  await button(admin, 'Save').click();
  await refuses(field(admin, 'Days of validity'), /3,?660/);
  await checkLayout(admin);
  await screenshot(admin, 'terms in the editor');
  await field(admin, 'Days of validity').fill('7');
  await button(admin, 'Save').click();
  await admin.waitForURL(/campaigns\/\d+$/);

  const buyer = await open(await saleLink(server, id, 'kim'), { viewport: PHONE, timezoneId: 'Europe/Berlin' });
  await sees(buyer, 'Valid for 7 days, counting the day you pay');
  await sees(buyer, 'Can be used Mon–Fri, Sun 22:00–02:00 (Asia/Shanghai time)');
  await button(buyer, 'Buy now').click();
  await sees(myOrders(buyer), 'On a bill of $100.00 or more');
  const [order] = await storedOrders(server, id);
  await sees(myOrders(buyer), await pay(server, order));
  await screenshot(buyer, 'terms on an order');

  await admin.goto(`/admin/orders/${order.id}`);
  await sees(admin, 'Mon–Fri, Sun 22:00–02:00');
  await openDialog(admin, 'Extend validity');
  await field(admin, 'New end of validity').fill('2020-01-01T00:00');
  await button(dialog(admin), 'Extend validity').click();
  await refuses(field(admin, 'New end of validity'), /future/);
  await field(admin, 'New end of validity').fill('2099-01-01T12:00');
  await agree(admin, 'Extend validity');
  await sees(admin, 'Jan 1, 2099, 12:00:00');

  await button(buyer, 'Return for a refund').click();
  await button(buyer, 'Yes, return it').click();
  await sees(myOrders(buyer), 'The shop owes you a refund');
});

test("a lapsed order says so, and extending its voucher's orders revives it", async ({ server, open }) => {
  const admin = await open('/admin/orders', { as: 'MANAGER' });
  const { id, voucherId } = await createCampaign(server, { vouchers: [{ price: FREE }] });
  // On a slow machine the voucher can lapse before it is bought, so this tries until an order is made.
  const order = await vi.waitFor(async () => {
    await change(server, `updateVoucher(id: "${voucherId}", changes: { validUntil: "${inSeconds(2)}" })`);
    return buy(server, voucherId);
  }, 30_000);
  await admin.goto(`/admin/orders/${order.id}`);
  await sees(admin, 'Lapsed unused');

  await admin.goto(`/admin/campaigns/${id}/vouchers`);
  await openDialog(admin, 'Extend validity: Coffee for two');
  await field(admin, 'New end of validity').fill('2099-01-01T12:00');
  await screenshot(admin, 'extending a voucher');
  await agree(admin, 'Extend validity');
  await sees(admin, '1 order was extended.');
  expect(await server.api('query ($id: ID!) { order(id: $id) { lapsed } }', { id: order.id })).toEqual({ lapsed: false });
});
