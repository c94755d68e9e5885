import { expect } from 'vitest';
import { agree, choose, dialog, downloaded, field, link, openDialog } from './admin';
import { button, buy, checkLayout, createCampaign, FREE, pay, PHONE, screenshot, sees, test } from './harness';

const usd = (amount: string) => ({ amount, currency: 'USD' });

test('a city imports its merchants, and one of them redeems, corrects and reads its statement', async ({ open, server }) => {
  const office = await open('/admin/merchants', { as: 'MANAGER' });
  await openDialog(office, 'Import merchants');
  const file = 'Name,Address,Phone,Groups\nLakeside Noodles,12 Lake Road,555 0101,Dining\nHill Café,3 Hill Street,,Dining\n';
  await office.locator('input[type=file]').setInputFiles({ name: 'shops.csv', mimeType: 'text/csv', buffer: Buffer.from(file) });
  await sees(dialog(office), 'is a new group');
  await agree(office, 'Import 2 merchants');
  await sees(office, '12 Lake Road');
  await screenshot(office, 'merchants');

  const [group] = await server.api<{ id: string; merchants: { id: string }[] }[]>('{ merchantGroups { id merchants { id } } }');
  const voucher = { price: FREE, faceValue: usd('30'), minimumSpend: usd('100'), merchantGroupId: group.id };
  const campaign = await createCampaign(server, { vouchers: [voucher] });

  const sale = await open(`/sale/${campaign.id}`, { viewport: PHONE });
  await sale.getByText('Where to use it: Dining').click();
  await sale.getByRole('searchbox').fill('cafe hill');
  await sees(sale, /Places found: 1\s*Hill Café\s*3 Hill Street/);
  await checkLayout(sale);

  const { code } = await buy(server, campaign.voucherId);
  const till = await open('/admin/till', { as: 'MERCHANT', merchantId: group.merchants[0].id, viewport: PHONE });
  async function ringUp(bill: string) {
    await field(till, 'Code').fill(code);
    await button(till, 'Look up').click();
    await field(till, 'Bill (USD)').fill(bill);
  }
  await ringUp('90');
  await button(till, 'Redeem').click();
  await sees(till.getByRole('alert'), '10.00');
  await field(till, 'Bill (USD)').fill('1280');
  await sees(till, 'Left to pay: $1,250.00');
  await screenshot(till, 'bill');
  await button(till, 'Redeem').click();
  await openDialog(till, 'Undo redemption');
  await field(till, 'Reason').fill('One zero too many');
  await agree(till, 'Undo redemption');
  await ringUp('128');
  await button(till, 'Redeem').click();
  await sees(till, /Yes, redeemed[^]*Left to pay: \$98.00/);

  await till.goto('/admin/settlement');
  await sees(till.getByRole('table'), /Hill Café[^]*\$30.00[^]*\$0.00[^]*\$128.00/);
  await checkLayout(till);
  await screenshot(till, 'statement');
  expect((await downloaded(till, () => choose(till, 'Export', /CSV/))).content.toString()).toContain('Hill Café,USD,1,30.00');
  await link(till, 'Hill Café').click();
  await sees(till.getByRole('table'), /Redeemed[^]*Redemption undone[^]*-\$1,280.00[^]*Redeemed/);

  // Someone who is tied to no merchant is sent from the order to the till, and says where.
  await office.goto(`/admin/orders/${(await buy(server, campaign.voucherId)).id}`);
  await button(office, 'Redeem').click();
  await office
    .getByRole('combobox', { name: 'Redeeming at' })
    .or(office.getByRole('textbox', { name: 'Redeeming at' }))
    .click();
  await office.getByRole('option', { name: 'Lakeside Noodles' }).click();
  await field(office, 'Bill (USD)').fill('100');
  await button(office, 'Redeem').click();
  await sees(office, /Yes, redeemed[^]*Lakeside Noodles/);
  await office.goto('/admin/orders?zone=Asia/Tokyo');
  await sees(office.getByRole('table'), /Lakeside Noodles[^]*GMT\+9/);
  await screenshot(office, 'orders');
  await office.goto(`/admin/campaigns/${campaign.id}/edit`);
  expect(await field(office, 'Merchant').inputValue()).toBe(`group:${group.id}`);
  await office.goto('/admin/settlement');
  await sees(office.getByRole('table', { name: 'Totals' }), /\$60.00[^]*\$228.00/);
});

test('a mistyped payment is voided, and a redeemed order is refunded out of goodwill', async ({ open, server }) => {
  const order = await buy(server, (await createCampaign(server)).voucherId);
  await expect(pay(server, { ...order, price: usd('82') }, 'bank-1')).rejects.toThrow();
  const page = await open(`/admin/orders/${order.id}`, { as: 'MANAGER' });
  await openDialog(page, 'Void payment');
  await field(page, 'Reason').fill('The point slipped');
  await agree(page, 'Void payment');
  await sees(page, /Payment voided[^]*The point slipped/);

  const code = await pay(server, order, 'bank-1');
  await server.api('mutation ($code: String!) { redeemCode(code: $code) { userErrors { message } } }', { code });
  await page.reload();
  await openDialog(page, 'Goodwill refund');
  await field(page, 'Reason').fill('Cold coffee');
  await field(page, 'Amount paid back (USD)').fill('2');
  await agree(page, 'Record the refund');
  await sees(page, /Goodwill refund\s*\$2.00 · bank-1\s*Cold coffee/);
});
