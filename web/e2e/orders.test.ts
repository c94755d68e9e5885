import { expect } from 'vitest';
import { agree, card, choose, dialog, downloaded, field, link, openDialog, reads, refuses } from './admin';
import { buy, createCampaign, createMerchant, FREE, inSeconds, pay, test } from './harness';
import { button, CONNECTION_ERRORS, disturb, sees } from './harness/page';

test('orders are filtered, found and exported with every digit of their IDs', async ({ server, open }) => {
  const merchantId = await createMerchant(server, 'Corner bakery');
  const { id, voucherIds } = await createCampaign(server, { name: 'Two shops', vouchers: [{ merchantId }, { title: 'Tea' }] });
  const [bakery = '', tea = ''] = voucherIds;
  const paid = await buy(server, bakery, 'first@example.com');
  const code = await pay(server, paid, 'pay-1');
  const held = await buy(server, tea, 'second@example.com');
  expect(BigInt(paid.id)).toBeGreaterThan(2n ** 53n);

  const page = await open(`/admin/orders?campaignId=${id}`, { as: 'MANAGER', timezoneId: 'UTC' });
  const listed = page.getByRole('table').getByRole('link');
  async function find(by: string, text: string) {
    await field(page, 'Find by').selectOption(by);
    await field(page, 'Find an order').fill(text);
    await page.keyboard.press('Enter');
  }
  async function narrowsTo(orderId: string) {
    await reads(listed, orderId);
    await button(page, 'Clear filters').click();
    await reads(listed, held.id, paid.id);
  }
  await field(page, 'Voucher').selectOption('Tea');
  await narrowsTo(held.id);
  await field(page, 'Merchant').selectOption('Corner bakery');
  await narrowsTo(paid.id);
  await find('Buyer', ' Second@Example.com');
  await narrowsTo(held.id);
  await find('Payment reference', 'pay-1');
  await narrowsTo(paid.id);
  await button(page, 'Dates').click();
  await field(page, 'Paid through').fill(inSeconds(0).slice(0, 10));
  await reads(listed, paid.id);
  await field(page, 'Redeemed from').fill('2026-01-01');
  await sees(page, 'Nothing matches');
  await button(page, 'Clear filters').click();

  await field(page, 'Status').selectOption('Awaiting payment');
  await reads(listed, held.id);
  const workbook = await downloaded(page, async () => {
    await button(page, 'Export').click();
    await page.getByRole('menuitem').first().click();
  });
  expect([workbook.name.split('.')[1], workbook.content.toString('latin1', 0, 2)]).toEqual(['xlsx', 'PK']);
  const csv = String((await downloaded(page, () => choose(page, 'Export', /^CSV/))).content);
  expect(csv).toContain(held.id);
  expect(csv).not.toContain(paid.id);

  await find('Order ID', '9007199254740993');
  await refuses(field(page, 'Find an order'), /No order has this ID/);
  await find('Order ID', held.id);
  await reads(page.getByRole('heading', { level: 1 }), `Order ${held.id}`);
  await page.goBack();
  await find('Code', `${code.toLowerCase()} `);
  await reads(page.getByRole('heading', { level: 1 }), `Order ${paid.id}`);
  expect(page.url()).toBe(`${server.url}/admin/orders/${paid.id}`);
});

test('an order is paid, cancelled and refunded from its page and the list of refunds', async ({ server, open }) => {
  const order = await buy(server, (await createCampaign(server)).voucherId);
  const page = await open(`/admin/orders/${order.id}`, { as: 'SHOP' });
  async function record(reference: string, amount: string, warning?: string) {
    await openDialog(page, 'Record a payment');
    await field(dialog(page), 'Payment reference').fill(reference);
    await field(dialog(page), 'Amount (USD)').fill(amount);
    if (!warning) return agree(page, 'Record a payment');
    await button(dialog(page), 'Record a payment').click();
    await sees(dialog(page), warning);
    await agree(page, 'Record it as a refund due');
  }
  await record('short', '8.00', '$8.00 is not the price, $8.20');
  await sees(card(page, 'Payments'), /short.*Refund due\s+\$8\.00/s);
  await record('right', '8.20');
  await sees(card(page, 'Details'), /\w{4}-\w{4}-\w{4}/);
  await button(page, 'Mark as refunded: short').click();
  await agree(page, 'Mark as refunded');
  await button(page, 'Cancel the order').click();
  await sees(dialog(page), 'their payment becomes a refund');
  await agree(page, 'Cancel the order');

  await link(page, 'Refunds due').click();
  await sees(page.getByRole('table'), /Cancelled\s+right\s+\$8\.20/);
  await button(page, 'Mark as refunded: right').click();
  await agree(page, 'Mark as refunded');
  await sees(page, 'No refunds are due');
  await page.goBack();
  await sees(card(page, 'History'), /Order made.*short.*right.*Code issued.*refunded.*cancelled.*Test shop.*refunded/s);
  await reads(page.getByRole('main').getByRole('button').filter({ hasText: /\w/ }), 'Block', 'Grant a voucher');
});

test('a list that fails to load says so, and then pages to an order that is redeemed', async ({
  server,
  open,
  expectedErrors,
}) => {
  expectedErrors.push(CONNECTION_ERRORS);
  const { id, voucherId } = await createCampaign(server, { vouchers: [{ stock: 26, price: FREE }] });
  const oldest = await buy(server, voucherId);
  await Promise.all(Array.from({ length: 25 }, () => buy(server, voucherId)));
  const page = await open(`/admin/orders?campaignId=${id}`, {
    as: 'MANAGER',
    prepare: (page) => disturb(page, 'Orders', [(route) => route.abort()]),
  });
  await sees(page, 'This could not be loaded');
  await button(page, 'Try again').click();
  await sees(page, '26 results');
  await button(page, 'Next').click();
  await link(page, oldest.id).click();
  await button(page, 'Redeem').click();
  await agree(page, 'Redeem');
  await sees(card(page, 'History'), /Code redeemed.*Test manager/s);
});
