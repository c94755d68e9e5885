import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { agree, card, dialog, field, figure, link, reads, refuses } from './admin';
import { buy, createCampaign, test, type Server } from './harness';
import { button, sees } from './harness/page';

const TIMES = 'timeZone startsAt endsAt vouchers { validFrom validUntil }';

const stored = (server: Server, id: string, fields: string) =>
  server.api(`query ($id: ID!) { campaign(id: $id) { ${fields} } }`, { id });

/** Saves, and gives the ID of the campaign whose page then opens. */
async function save(page: Page): Promise<string> {
  await button(page, /^Save( as a draft)?$/).click();
  await page.waitForURL(/campaigns\/\d+$/);
  return page.url().split('/').at(-1) ?? '';
}

test('saving a form that was open during sales leaves the stock alone', async ({ server, open }) => {
  const { id, voucherId } = await createCampaign(server);
  const page = await open(`/admin/campaigns/${id}/edit`, { as: 'MANAGER' });
  await field(page, 'Title').fill('Tea for two');
  for (let sold = 0; sold < 3; sold++) await buy(server, voucherId);
  await save(page);
  await reads(figure(page, 'Units left'), '7');
  expect(await stored(server, id, 'vouchers { title stock remaining }')).toEqual({
    vouchers: [{ title: 'Tea for two', stock: 10, remaining: 7 }],
  });
});

test('times do not move when the browser and the campaign are in different zones', async ({ server, open }) => {
  const { id } = await createCampaign(server, {
    timeZone: 'Europe/Berlin',
    // The second 02:30 of that night, and a time with a fraction of a second.
    startsAt: '2037-10-25T01:30:00Z',
    endsAt: '2037-11-01T10:00:07.250Z',
    vouchers: [{ validFrom: '2037-10-25T00:30:00Z', validUntil: '2038-01-01T00:00:00Z' }],
  });
  const before = await stored(server, id, TIMES);
  const page = await open(`/admin/campaigns/${id}`, { as: 'MANAGER', timezoneId: 'America/Los_Angeles' });
  for (const name of ['First', 'Second', 'Third']) {
    await link(page, 'Edit').click();
    expect(await field(page, 'Starts').inputValue()).toBe('2037-10-25T02:30');
    await field(page, 'Name').fill(name);
    await save(page);
    await reads(page.getByRole('heading', { level: 1 }), name);
    expect(await stored(server, id, TIMES)).toEqual(before);
  }

  await link(page, 'Edit').click();
  await page.getByRole('combobox', { name: 'Time zone' }).fill('shanghai');
  await page.getByRole('option', { name: 'Asia/Shanghai' }).click();
  expect(await field(page, 'Starts').inputValue()).toBe('2037-10-25T09:30');
  await save(page);
  expect(await stored(server, id, TIMES)).toEqual({ ...(before as object), timeZone: 'Asia/Shanghai' });
});

test('a time that the clocks skip is refused, and one that they repeat is asked about', async ({ server, open }) => {
  const { id } = await createCampaign(server, { timeZone: 'Europe/Berlin', endsAt: '2090-01-01T00:00:00Z', draft: true });
  const page = await open(`/admin/campaigns/${id}/edit`, { as: 'MANAGER', timezoneId: 'Asia/Tokyo' });
  await field(page, 'Starts').fill('2027-03-28T02:30');
  await button(page, 'Save').click();
  await refuses(field(page, 'Starts'), /does not exist/);

  await field(page, 'Starts').fill('2027-10-31T02:30');
  await button(page, 'Save').click();
  await refuses(field(page, 'Starts'), /Choose which/);
  await field(page, 'The second, after they go back (UTC+01:00)').check();
  await save(page);
  expect(await stored(server, id, 'startsAt')).toEqual({ startsAt: '2027-10-31T01:30:00Z' });
});

test('refusals stand beside their fields, and money keeps its currency’s places', async ({ server, open }) => {
  const page = await open('/admin/campaigns/new', { as: 'MANAGER' });
  await button(page, 'Save as a draft').click();
  await refuses(field(page, 'Name'), /Fill this in/);
  await expect.poll(() => field(page, 'Name').evaluate((input) => input === document.activeElement)).toBe(true);
  await page.keyboard.type('Three currencies');

  const vouchers = [
    { title: 'USD', wrong: '8.205', typed: '8.2', shown: '8.20' },
    { title: 'JPY', wrong: '1.5', typed: '5800', shown: '5800' },
    { title: 'KWD', wrong: '-1', typed: '1.25', shown: '1.250' },
  ];
  for (const [index, { title, wrong }] of vouchers.entries()) {
    if (index > 0) await button(page, 'Add a voucher').click();
    await field(page, 'Title').nth(index).fill(title);
    await field(card(page, title), 'Currency').selectOption(title);
    await field(card(page, title), 'Price').fill(wrong);
    await field(card(page, title), 'Stock').fill('1');
  }
  await field(page, 'Payment page').fill('javascript:alert(1)');
  await button(page, 'Save as a draft').click();
  await refuses(field(page, 'Payment page'), /http/);
  await field(page, 'Payment page').clear();
  for (const { title, typed, shown } of vouchers) {
    const price = field(card(page, title), 'Price');
    await refuses(price, /decimal places|negative/);
    await price.fill(typed);
    await price.blur();
    expect(await price.inputValue()).toBe(shown);
  }
  const id = await save(page);

  await link(page, 'Edit').click();
  await button(page, 'Remove: USD').click();
  await agree(page, 'Remove');
  await field(card(page, 'KWD'), 'Limit per buyer').fill('1001');
  await button(page, 'Save').click();
  await refuses(field(card(page, 'KWD'), 'Limit per buyer'), /1,?000/);
  await field(card(page, 'KWD'), 'Limit per buyer').fill('2');
  await save(page);
  expect(await stored(server, id, 'vouchers { price { amount } perBuyerLimit }')).toEqual({
    vouchers: [
      { price: { amount: '5800' }, perBuyerLimit: 1 },
      { price: { amount: '1.250' }, perBuyerLimit: 2 },
    ],
  });
});

test('unsaved work is not lost to a link, nor to someone who saved first', async ({ server, open }) => {
  const { id } = await createCampaign(server);
  const theirs = (description: string) =>
    server.api(
      'mutation ($id: ID!, $description: String) { updateCampaign(id: $id, changes: { description: $description }) { userErrors { code } } }',
      { id, description },
    );
  const page = await open(`/admin/campaigns/${id}/edit`, { as: 'MANAGER' });
  await field(page, 'Name').fill('Mine');
  await link(page, 'Orders').click();
  await sees(dialog(page), 'Leave without saving?');
  await agree(page, 'Keep editing');

  await theirs('Theirs');
  for (let tries = 0; tries < 2; tries++) {
    await button(page, 'Save').click();
    await sees(page, 'Someone else saved this campaign first');
  }
  await button(page, 'Save mine anyway').click();
  await link(page, 'Edit').click();
  expect(await stored(server, id, 'name description')).toEqual({ name: 'Mine', description: 'Theirs' });

  await field(page, 'Name').fill('Mine again');
  await theirs('Theirs again');
  await button(page, 'Save').click();
  await button(page, 'Discard mine and load theirs').click();
  await expect.poll(() => field(page, 'Description').first().inputValue()).toBe('Theirs again');
  expect(await field(page, 'Name').inputValue()).toBe('Mine');

  await field(page, 'Name').fill('Dropped');
  await link(page, 'Cancel').click();
  await agree(page, 'Discard changes');
  await reads(page.getByRole('heading', { level: 1 }), 'Mine');
});

test('a draw, a waiting list and an invited list are set up in the form', async ({ server, open }) => {
  const { id } = await createCampaign(server, { startsAt: '2040-05-01T09:00:00Z', endsAt: '2040-05-03T09:00:00Z', draft: true });
  const page = await open(`/admin/campaigns/${id}/edit`, { as: 'MANAGER' });
  await page.getByRole('radio', { name: /^Draw/ }).check();
  await page.getByRole('switch', { name: /^Waiting list/ }).press('Space');
  await page.getByRole('switch', { name: /^Invited buyers only/ }).press('Space');
  await field(page, 'Time of the draw').fill('2040-05-04T09:00');
  await button(page, 'Save').click();
  await refuses(field(page, 'Time of the draw'), /before/);
  await field(page, 'Time of the draw').fill('2040-05-02T09:00');
  await save(page);
  await link(page, 'Invited buyers').waitFor();
  expect(await stored(server, id, 'allocation drawAt waitingList invitedOnly')).toEqual({
    allocation: 'DRAW',
    drawAt: '2040-05-02T09:00:00Z',
    waitingList: true,
    invitedOnly: true,
  });
});
