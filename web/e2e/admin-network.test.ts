import { expect } from 'vitest';
import { agree, dialog, field, figure, link, openDialog, reads } from './admin';
import { createCampaign, PASSWORD, PHONE, screenshot, test, type Server } from './harness';
import { button, CONNECTION_ERRORS, disturb, loseAnswer, sees, type Mishap } from './harness/page';

const named = (server: Server, search: string) =>
  server.api('query ($search: String) { campaigns(search: $search) { nodes { name vouchers { title stock } } } }', { search });

test('a save whose answer is lost is made once, with the edits made since', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERRORS, /status of 429/);
  const page = await open('/admin/campaigns/new', { as: 'MANAGER' });
  const busy: Mishap = (route) =>
    route.fulfill({
      status: 429,
      json: { errors: [{ message: 'Busy', extensions: { code: 'RATE_LIMITED', retryAfterMs: 300 } }] },
    });
  async function fillVoucher(title: string) {
    await field(page, 'Title').last().fill(title);
    await field(page, 'Price').last().fill('1');
    await field(page, 'Stock').last().fill('5');
  }
  async function saveInVain(action: string) {
    await button(page, action).click();
    const notice = page.getByRole('alert').filter({ hasText: 'Check your connection' });
    await button(notice, 'Close').click();
    await notice.waitFor({ state: 'detached' });
  }

  await disturb(page, 'CreateCampaign', [busy, loseAnswer]);
  await field(page, 'Name').fill('Lost');
  await fillVoucher('Tea');
  await saveInVain('Save as a draft');
  await field(page, 'Name').fill('Lost and found');
  await field(page, 'Stock').fill('7');
  await button(page, 'Save as a draft').click();
  await link(page, 'Edit').click();

  await disturb(page, 'UpdateCampaign', [loseAnswer]);
  await button(page, 'Add a voucher').click();
  await fillVoucher('Cake');
  await saveInVain('Save');
  await button(page, 'Save').click();
  await page.waitForURL(/campaigns\/\d+$/);
  const vouchers = [
    { title: 'Tea', stock: 7 },
    { title: 'Cake', stock: 5 },
  ];
  expect(await named(server, 'Lost')).toEqual({ nodes: [{ name: 'Lost and found', vouchers }] });
});

test('what is on screen outlasts the connection, and unsaved work the sign-in', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERRORS, /status of 401/);
  const { id } = await createCampaign(server, { draft: true });
  const page = await open(`/admin/campaigns/${id}`, { as: 'OWNER', viewport: PHONE });
  const context = page.context();
  const returnToTab = () => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await reads(figure(page, 'Units left'), '10');
  await openDialog(page, 'Publish');
  await sees(dialog(page), 'opens at once');
  await context.setOffline(true);
  await returnToTab();
  await sees(dialog(page), /What you see may be out of date.*opens at once/s);
  await sees(page, /Units left\s+10/);
  await screenshot(page, 'offline dialog');
  await context.setOffline(false);
  await agree(page, 'Publish');

  await link(page, 'Edit').click();
  await field(page, 'Name').fill('Kept');
  const asked = await context.request.post('/graphql', { data: { query: '{ me { email } }' }, headers: { origin: server.url } });
  const { email } = ((await asked.json()) as { data: { me: { email: string } } }).data.me;
  await context.clearCookies();
  await button(page, 'Save').click();
  await sees(page, 'What you typed is kept here');
  await screenshot(page, 'signed out editor');
  const [tab] = await Promise.all([context.waitForEvent('page'), link(page, 'Sign in again in a new tab').click()]);
  await field(tab, 'Email').fill(email);
  await field(tab, 'Password').fill(PASSWORD);
  await tab.keyboard.press('Enter');
  await link(tab, 'New campaign').waitFor();
  await tab.close();
  await button(page, 'Save').click();
  await reads(page.getByRole('heading', { level: 1 }), 'Kept');

  // With nothing to lose, an idle page gives up its data by itself.
  await link(page, 'Edit').click();
  await field(page, 'Name').waitFor();
  await context.clearCookies();
  await reads(page.getByRole('heading', { level: 1 }), 'Sign in');
});
