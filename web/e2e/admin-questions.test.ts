import { expect } from 'vitest';
import { agree, card, choose, dialog, field, link, openDialog, reads, refuses } from './admin';
import {
  buy,
  buyerToken,
  checkAccessibility,
  createCampaign,
  createMerchant,
  inSeconds,
  pay,
  PHONE,
  screenshot,
  test,
} from './harness';
import { button, sees } from './harness/page';

const MORE = /^More actions/;
const REFUSALS = 'userErrors { code message }';

test('publishing, ending by a typing slip and deleting say what will happen', async ({ server, open }) => {
  const times = { startsAt: '2020-01-06T01:00:00Z', endsAt: '2020-01-06T08:00:00Z', timeZone: 'Asia/Shanghai' };
  const late = await createCampaign(server, { ...times, invitedOnly: true, vouchers: [], draft: true });
  const page = await open(`/admin/campaigns/${late.id}`, { as: 'MANAGER', viewport: PHONE, timezoneId: 'UTC' });
  await button(page, 'Publish').dblclick();
  await sees(dialog(page), /09:00:00.*16:00:00.*Asia\/Shanghai.*ends it at once.*no vouchers.*nobody is invited/s);
  await checkAccessibility(page);
  await screenshot(page, 'publish');

  const draw = await createCampaign(server, { name: 'Lucky', allocation: 'DRAW', drawAt: inSeconds(1800) });
  const enter = `mutation ($id: ID!) { joinQueue(voucherId: $id) { ${REFUSALS} } }`;
  await server.api(enter, { id: draw.voucherId }, await buyerToken(server));
  await page.goto('/admin/campaigns');
  await button(page, 'Pause: Lucky').dblclick({ delay: 150 });
  await button(page, 'Resume: Lucky').waitFor();
  await reads(page.getByRole('alert'));
  await link(page, 'Lucky').click();
  await link(page, 'Edit').waitFor();
  await choose(page, MORE, 'Delete');
  await sees(dialog(page), '1 entry in the draw');
  await page.goBack();
  await dialog(page).waitFor({ state: 'hidden' });

  const { id } = await createCampaign(server, { name: 'Slip', startsAt: inSeconds(-7200) });
  await page.goto(`/admin/campaigns/${id}/edit`);
  await field(page, 'Valid until').fill('2020-01-01T00:00');
  await sees(page, 'this voucher cannot be sold');
  await field(page, 'Valid until').clear();
  await field(page, 'Ends').fill(inSeconds(-3600).slice(0, 16));
  await button(page, 'Save').click();
  await sees(dialog(page), 'End “Slip” now?');
  await agree(page, 'Keep editing');
  expect(await server.api('query ($id: ID!) { campaign(id: $id) { status } }', { id })).toEqual({ status: 'LIVE' });
  await button(page, 'Save').click();
  await agree(page, 'Save and end the sale');
  await link(page, 'Report').waitFor();
});

test('a copy, a time zone and a merchant get what was meant', async ({ server, open }) => {
  const { id, voucherId } = await createCampaign(server, {
    name: 'Mondays',
    startsAt: '2020-01-06T09:30:00Z',
    endsAt: inSeconds(600),
  });
  await server.api(`mutation ($id: ID!) { adjustStock(voucherId: $id, delta: -7, idempotencyKey: "k") { ${REFUSALS} } }`, {
    id: voucherId,
  });
  await createMerchant(server, 'Cafe Aroma');
  const page = await open(`/admin/campaigns/${id}`, { as: 'MANAGER' });
  await choose(page, MORE, 'Duplicate');
  await sees(dialog(page), 'set up with 10, and now has 3');
  await screenshot(page, 'duplicate');
  await agree(page, 'Duplicate');

  const zone = page.getByRole('combobox', { name: 'Time zone' });
  expect(await field(page, 'Starts').inputValue()).toMatch(/T09:30$/);
  await zone.fill('Asia/Shanghai');
  await zone.press('Tab');
  expect([await zone.inputValue(), await field(page, 'Starts').inputValue()]).toEqual([
    'Asia/Shanghai',
    expect.stringMatching(/T17:30$/),
  ]);
  await zone.fill('Atlantis');
  await button(page, 'Save').click();
  await refuses(zone, /Choose a zone/);
  await zone.fill('America/New_York');
  await field(page, 'External ID').fill('week-2');
  await button(page, 'Save').click();
  await page.waitForURL(/campaigns\/\d+$/);
  expect(await server.api('{ campaigns(externalId: "week-2") { nodes { name timeZone vouchers { stock } } } }')).toEqual({
    nodes: [{ name: 'Mondays (copy)', timeZone: 'America/New_York', vouchers: [{ stock: 10 }] }],
  });

  await link(page, 'Merchants').click();
  await openDialog(page, 'Add merchant');
  await field(dialog(page), 'Name').fill('café  aroma');
  await page.keyboard.press('Enter');
  await sees(dialog(page), 'already a merchant named “Cafe Aroma”');
  await agree(page, 'Use this name anyway');
  await sees(page.getByRole('table'), 'café aroma');
});

test('an order’s dialogs and filters follow what is true now', async ({ server, open }) => {
  const { voucherId } = await createCampaign(server);
  const [order, other] = [await buy(server, voucherId, 'ann'), await buy(server, voucherId)];
  await pay(server, other, 'basket');
  const page = await open('/admin/orders', { as: 'MANAGER' });
  const listed = page.getByRole('table').getByRole('link');
  await link(page, order.id).click();
  await openDialog(page, 'Cancel the order');
  await sees(dialog(page), new RegExp(`Cancel order ${order.id}.*ann.*loses the voucher`, 's'));
  await pay(server, order, 'basket');
  await sees(dialog(page), /just been paid.*becomes a refund/s);
  await sees(card(page, 'Payments'), 'Another order was paid with the same reference');
  await page.goBack();
  await dialog(page).waitFor({ state: 'hidden' });

  await field(page, 'Shared reference').click();
  await reads(listed, other.id, order.id);
  await button(page, 'Dates').click();
  await field(page, 'Redeemed from').pressSequentially('01022026');
  await field(page, 'Redeemed through').fill('2026-01-01');
  await refuses(field(page, 'Redeemed through'), /must not be before/);
  await sees(page, 'wrong way round');
  await screenshot(page, 'reversed days');
  await link(page, 'Orders').click();
  await expect.poll(() => field(page, 'Redeemed from').inputValue()).toBe('');
  await page.goBack();
  await expect.poll(() => field(page, 'Redeemed from').inputValue()).toBe('2026-01-02');
  await button(page, 'Dates').click();
  await button(page, 'Remove: Redeemed through: 2026-01-01').click();
  await sees(page, 'Nothing matches');

  let answer = () => {};
  const held = new Promise<void>((resolve) => (answer = resolve));
  await page.route('**/graphql', (route) => held.then(() => route.fallback()));
  await field(page, 'Find by').selectOption('Buyer');
  await field(page, 'Find an order').fill('ann');
  await page.keyboard.press('Enter');
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  answer();
  await reads(listed, order.id);
});

test('refunds due are counted by payment, and a cleared page leads back', async ({ server, open }) => {
  const { voucherId } = await createCampaign(server, { vouchers: [{ stock: 26 }] });
  const orders = await Promise.all(Array.from({ length: 25 }, () => buy(server, voucherId)));
  const newest = await buy(server, voucherId);
  const short = (id: string, reference: string) =>
    expect(pay(server, { id, price: { amount: '1.00', currency: 'USD' } }, reference)).rejects.toThrow('AMOUNT_MISMATCH');
  await Promise.all([...orders, newest].map(({ id }) => short(id, `short-${id}`)));
  await short(newest.id, 'again');
  const page = await open('/admin/refunds', { as: 'MANAGER' });
  await sees(page, '27 results');
  await button(page, 'Next').click();
  await expect.poll(() => button(page, /^Mark as refunded/).count()).toBe(1);
  await button(page, /^Mark as refunded/).click();
  await agree(page, 'Mark as refunded');
  await sees(page, /again.*26 results/s);
});
