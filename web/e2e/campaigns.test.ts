import { expect } from 'vitest';
import { agree, card, choose, dialog, dismiss, field, figure, holdsFocus, link, openDialog, reads } from './admin';
import { buy, checkAccessibility, createCampaign, FREE, inSeconds, PASSWORD, pay, PHONE, test } from './harness';
import { button, checkLayout, CONNECTION_ERRORS, disturb, loseAnswer, MARKUP, sees } from './harness/page';

const MORE = /^More actions/;

test('a new owner creates and publishes a campaign, and watches a test buyer buy', async ({ server, open }) => {
  const page = await open(await server.printedLink('/admin/setup'), { timezoneId: 'UTC' });
  await field(page, 'Your name').fill('Shop owner');
  await field(page, 'Email').fill('owner@example.com');
  await field(page, 'Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await sees(page, 'No campaigns yet');

  await link(page, 'New campaign').click();
  await field(page, 'Name').fill('Opening day');
  await field(page, 'Starts').fill(inSeconds(-120).slice(0, 16));
  await field(page, 'Title').fill('Coffee for two');
  await field(page, 'Price').fill('8.2');
  await field(page, 'Stock').fill('3');
  await page.keyboard.press('Enter');
  await sees(page, 'This is a draft');
  await button(page, 'Publish').click();
  await agree(page, 'Publish');
  await sees(page, /Ends in \d/);
  await reads(figure(page, 'Units left'), '3');

  const [sale] = await Promise.all([page.context().waitForEvent('page'), choose(page, MORE, 'Open as a test buyer')]);
  await button(sale, 'Buy now').click();
  await sees(sale, 'Time left to pay');
  await reads(figure(page, 'Units left'), '2');
  await sees(page, 'Held 1');
  await sees(card(page, 'Latest orders'), /Coffee for two\s+Awaiting payment/);

  await card(page, 'Latest orders').getByRole('link').click();
  await openDialog(page, 'Record a payment');
  await field(dialog(page), 'Payment reference').fill('cash-1');
  await agree(page, 'Record a payment');
  await link(page, 'Opening day').click();
  await reads(figure(page, 'Revenue'), '$8.20');
  await page.reload();
  await sees(page, 'Paid or free 1');

  await choose(page, 'Account', 'Sign out');
  await field(page, 'Email').fill('owner@example.com');
  await field(page, 'Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await sees(page, '1 of 3 sold');
});

test('the live view sums up a sale, comes back after a restart, and ends as the report', async ({
  server,
  open,
  expectedErrors,
}) => {
  expectedErrors.push(CONNECTION_ERRORS);
  const { id, voucherIds } = await createCampaign(server, {
    vouchers: [{ stock: 3 }, { stock: 1, price: { amount: '5800', currency: 'JPY' } }],
  });
  const [dollars = '', yen = ''] = voucherIds;
  const page = await open(`/admin/campaigns/${id}`, { as: 'MANAGER' });
  await sees(page, 'Not sold out');

  await pay(server, await buy(server, dollars));
  const code = await pay(server, await buy(server, yen));
  await server.api('mutation ($code: String!) { redeemCode(code: $code) { userErrors { code } } }', { code });
  await buy(server, dollars);
  await expect(buy(server, yen)).rejects.toThrow('SOLD_OUT');
  await sees(page, /Redeemed 1\s+Paid or free 1\s+Held 1\s+Left 1/);
  await reads(figure(page, 'Revenue'), '¥5,800', '$8.20');
  await sees(card(page, 'Refusals'), /Sold out\s+1/);
  await card(page, 'Orders a second').locator('.recharts-bar-rectangle path').first().waitFor({ state: 'attached' });

  await server.kill();
  await sees(page, 'The server did not answer');
  await server.start();
  await buy(server, dollars);
  await reads(figure(page, 'Units left'), '0');
  await sees(figure(page, 'Time to sell out'), /^\d[\dm. ]*s$/);
  await reads(page.getByRole('alert'));

  await choose(page, MORE, 'End the sale');
  await agree(page, 'End the sale');
  await link(page, 'Report').waitFor();
  await reads(figure(page, 'Orders'), '4');
});

test('the list keeps its filters in the address, and offers only what applies', async ({ server, open }) => {
  await createCampaign(server, { name: 'Listed draft', draft: true });
  await createCampaign(server, { name: 'Listed soon', startsAt: inSeconds(7500), endsAt: inSeconds(9000) });
  await buy(server, (await createCampaign(server, { name: 'Listed now' })).voucherId);
  const page = await open('/admin/campaigns', { as: 'MANAGER' });
  const names = page.getByRole('table').getByRole('link');
  await field(page, 'Search by name').fill('listed');
  await reads(names, 'Listed now', 'Listed soon', 'Listed draft');
  await sees(page, /Scheduled\s+Starts in 2h \dm\s+0 of 10 sold/);

  const offered = {
    'Listed now': ['Edit', 'Open as a test buyer', 'Open the sale page', 'Duplicate', 'End the sale'],
    'Listed draft': ['Edit', 'Duplicate', 'Delete'],
  };
  for (const [name, items] of Object.entries(offered)) {
    await button(page, `More actions: ${name}`).press('Enter');
    await reads(page.getByRole('menuitem'), ...items);
    await dismiss(page, page.getByRole('menu'));
  }
  await choose(page, 'More actions: Listed draft', 'Delete');
  await agree(page, 'Delete');
  await reads(names, 'Listed now', 'Listed soon');

  await button(page, 'Pause: Listed now').click();
  await field(page, 'Status').selectOption('Paused');
  await reads(names, 'Listed now');
  await page.reload();
  expect(new URL(page.url()).search).toBe('?search=listed&status=PAUSED');
  expect(await field(page, 'Search by name').inputValue()).toBe('listed');
  await button(page, 'Resume: Listed now').click();
  await button(page, 'Clear filters').click();
  await expect.poll(() => field(page, 'Search by name').inputValue()).toBe('');

  await choose(page, 'More actions: Listed now', 'Duplicate');
  await holdsFocus(dialog(page));
  await field(dialog(page), 'The copy starts').fill('2040-05-01T09:00');
  await agree(page, 'Duplicate');
  await sees(page, /Edit campaign\s+Draft/);
  expect(await field(page, 'Ends').inputValue()).toMatch(/^2040-05-01T10:0[01]/);
});

test('a change of stock whose answer is lost is made once', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERRORS);
  const { id, voucherId } = await createCampaign(server);
  await buy(server, voucherId);
  const page = await open(`/admin/campaigns/${id}/vouchers`, { as: 'MANAGER' });
  await disturb(page, 'AdjustStock', [loseAnswer]);
  await openDialog(page, /^Change stock/);
  await field(page, 'Units').fill('5');
  await button(page, 'Add stock').click();
  await sees(page, 'The server did not answer');
  await agree(page, 'Add stock');
  await sees(page, '1 of 15 sold');

  await button(page, /^Change stock/).click();
  await field(page, 'Remove').check();
  await field(page, 'Units').fill('15');
  await button(page, 'Remove stock').click();
  await sees(dialog(page).locator('[id$="-error"]'), /14/);
  await field(page, 'Units').fill('14');
  await agree(page, 'Remove stock');
  await sees(page, '1 of 1 sold');
});

test('each role sees only what it may use', async ({ server, open }) => {
  const { id, voucherId } = await createCampaign(server, { invitedOnly: true, vouchers: [{ price: FREE }] });
  await server.api('mutation ($id: ID!) { addInvitedBuyers(campaignId: $id, buyerIds: ["guest"]) { changed } }', { id });
  const order = await buy(server, voucherId, 'guest');
  const reading = ['Campaigns', 'Series', 'Orders', 'Buyers', 'Refunds due'];
  const helping = ['Cancel the order', 'Redeem', 'Block', 'Grant a voucher'];
  const roles = {
    MANAGER: {
      menu: [...reading, 'Till', 'Settlement', 'Merchants', 'Mail', 'Payments', 'Audit log'],
      stock: ['Pause', '', 'Change stock'],
      order: [...helping, 'Replace the link'],
    },
    SHOP: { menu: [...reading, 'Till', 'Settlement'], stock: [], order: helping },
    VIEWER: { menu: [...reading, 'Settlement'], stock: [], order: [] },
  };
  for (const as of ['MANAGER', 'SHOP', 'VIEWER'] as const) {
    const page = await open(`/admin/campaigns/${id}/vouchers`, { as });
    const buttons = page.getByRole('main').getByRole('button');
    await sees(page, '1 of 10 sold');
    await reads(page.getByRole('navigation', { name: 'Main' }).getByRole('link'), ...roles[as].menu);
    await reads(buttons, ...roles[as].stock);
    expect(await link(page, 'Invited buyers').count()).toBe(as === 'SHOP' ? 0 : 1);
    await link(page, 'Live view').click();
    await link(page, order.id).click();
    await sees(page, 'Code issued');
    await reads(buttons.filter({ hasText: /\w/ }), ...roles[as].order);
    expect((await page.content()).includes(order.code)).toBe(as !== 'VIEWER');
    await page.goto(`/admin/campaigns/${id}/edit`);
    await sees(page, as === 'MANAGER' ? 'Edit campaign' : 'Your role cannot open this page');
  }
  const cashier = await open(`/admin/campaigns/${id}`, { as: 'CASHIER' });
  await sees(cashier, 'Your role cannot open this page');
  await reads(cashier.getByRole('navigation', { name: 'Main' }).getByRole('link'), 'Till');
});

test('markup stays text on every page, on a phone, in Chinese and in the dark', async ({ server, open }) => {
  const text = `${MARKUP}${'w'.repeat(60)}`;
  const { id, voucherId } = await createCampaign(server, {
    name: text,
    description: text,
    invitedOnly: true,
    vouchers: [{ title: text, description: text }],
  });
  await server.api('mutation ($id: ID!, $text: String!) { addInvitedBuyers(campaignId: $id, buyerIds: [$text]) { changed } }', {
    id,
    text,
  });
  const order = await buy(server, voucherId, text);
  await pay(server, order, text);
  await server.api('mutation ($id: ID!) { cancelOrder(orderId: $id) { userErrors { code } } }', { id: order.id });

  const page = await open('/admin', { as: 'MANAGER', viewport: PHONE, locale: 'zh-CN', colorScheme: 'dark' });
  const campaign = ['', '/edit', '/vouchers', '/invited'].map((tab) => `campaigns/${id}${tab}`);
  for (const path of ['campaigns', ...campaign, `orders?buyerId=${encodeURIComponent(text)}`, 'refunds', `orders/${order.id}`]) {
    await page.goto(`/admin/${path}`);
    await sees(page.locator('main .card'), text);
    await checkLayout(page);
    await checkAccessibility(page);
  }
  await sees(page, '订单历史');
});
