import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { field, openDialog, refuses } from './admin';
import {
  button,
  checkAccessibility,
  checkLayout,
  createCampaign,
  createMerchant,
  MARKUP,
  PASSWORD,
  PHONE,
  sees,
  test,
} from './harness';

const row = (page: Page, text: string) => page.getByRole('row').filter({ hasText: text });

async function takeSecret(page: Page): Promise<string> {
  const secret = await page.getByRole('dialog').locator('code').innerText();
  await button(page, 'Done').click();
  return secret;
}

test('an owner invites a cashier, changes their role, and locks them out and back in', async ({
  server,
  open,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  await createMerchant(server, 'North Street');
  const page = await open('/admin/staff', { as: 'OWNER' });
  const dialog = page.getByRole('dialog');

  await button(page, 'Change role: Test owner').click();
  await dialog.getByLabel('Viewer').check();
  await button(dialog, 'Save').click();
  await sees(page, /last owner/i);
  await button(dialog, 'Cancel').click();

  await openDialog(page, 'Invite someone');
  await dialog.getByLabel('Name').fill(MARKUP);
  await dialog.getByLabel('Email').fill('no address');
  await dialog.getByLabel('Cashier').check();
  await dialog.getByRole('combobox', { name: 'Merchant' }).selectOption('North Street');
  await button(dialog, 'Create invitation').click();
  await expect.poll(() => dialog.getByLabel('Email').getAttribute('aria-invalid')).toBe('true');
  await checkAccessibility(page);
  await dialog.getByLabel('Email').fill('kim@example.com');
  await button(dialog, 'Create invitation').click();
  const firstLink = await takeSecret(page);
  await sees(row(page, MARKUP), /Cashier\s+North Street\s+Invited/);

  await button(page, `Password link: ${MARKUP}`).click();
  const link = await takeSecret(page);
  expect(link).not.toBe(firstLink);
  const kim = await open(link);
  await kim.getByLabel('Password', { exact: true }).fill(PASSWORD);
  await kim.keyboard.press('Enter');
  await sees(kim, 'Codes for North Street');

  await button(page, `Change role: ${MARKUP}`).click();
  await dialog.getByLabel('Viewer').check();
  await button(dialog, 'Save').click();
  await sees(row(page, MARKUP), /Viewer\s+Active/);

  await openDialog(page, `Edit: ${MARKUP}`);
  await dialog.getByLabel('Email').fill('kim.lee@example.com');
  await button(dialog, 'Save').click();
  await sees(row(page, MARKUP), 'kim.lee@example.com');

  await button(page, `Disable: ${MARKUP}`).click();
  await button(dialog, 'Disable').click();
  await sees(row(page, MARKUP), 'Disabled');
  const whoIsKim = async () => {
    const answer = await kim.request.post('/graphql', { data: { query: '{ me { role } }' }, headers: { origin: server.url } });
    return ((await answer.json()) as { data?: { me: unknown } }).data?.me ?? null;
  };
  await expect.poll(whoIsKim).toBeNull();
  await button(page, `Enable: ${MARKUP}`).click();
  await sees(row(page, MARKUP), 'Active');
  await checkLayout(page);
});

test('a key is made once despite a lost answer, works, and stops when revoked', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(/ERR_FAILED/);
  const page = await open('/admin/keys', { as: 'OWNER', viewport: PHONE, colorScheme: 'dark' });
  const dialog = page.getByRole('dialog');
  await openDialog(page, 'New key');
  await dialog.getByLabel('Name').fill(MARKUP);
  await page.route('**/graphql', async (route) => {
    if (!route.request().postData()?.includes('createApiKey')) return route.fallback();
    await route.fetch();
    await route.abort();
  });
  await page.keyboard.press('Enter');
  await page.getByRole('alert').first().waitFor();
  await page.unrouteAll();
  await dialog.getByLabel('Name').press('Enter');
  const key = await takeSecret(page);
  const keys = await server.api<{ name: string }[]>('{ apiKeys { name } }');
  expect(keys.filter(({ name }) => name === MARKUP)).toHaveLength(1);
  const whoAmI = () => server.api('{ me { name role } }', {}, key).catch((error: Error) => error.message);
  expect(await whoAmI()).toEqual({ name: MARKUP, role: 'SHOP' });
  await sees(row(page, MARKUP), 'Active');
  expect(await page.content()).not.toContain(key);
  await checkLayout(page);

  await button(page, `Revoke: ${MARKUP}`).click();
  await button(dialog, 'Revoke').click();
  await sees(row(page, MARKUP), 'Revoked');
  await expect.poll(whoAmI).toContain('UNAUTHENTICATED');
});

test('a manager keeps the merchants, and the audit log tells what they did', async ({ server, open }) => {
  await createCampaign(server, { vouchers: [{ merchantId: await createMerchant(server, 'In use') }] });
  const page = await open('/admin/merchants', { as: 'MANAGER' });
  const dialog = page.getByRole('dialog');
  await openDialog(page, 'Add merchant');
  await dialog.getByLabel('Name').fill('In use');
  await page.keyboard.press('Enter');
  await expect.poll(() => dialog.getByLabel('Name').getAttribute('aria-invalid')).toBe('true');
  await dialog.getByLabel('Name').fill('Corner Café');
  await page.keyboard.press('Enter');

  await openDialog(page, 'Edit: Corner Café');
  await dialog.getByLabel('Name').fill(MARKUP);
  await button(dialog, 'Save').click();
  await button(page, `Delete: ${MARKUP}`).click();
  await button(dialog, 'Delete').click();
  await row(page, MARKUP).waitFor({ state: 'detached' });

  await button(page, 'Delete: In use').click();
  await button(dialog, 'Delete').click();
  await sees(page.getByRole('alert'), /voucher/i);
  expect(await row(page, 'In use').count()).toBe(1);
  await checkAccessibility(page);

  await page.getByRole('link', { name: 'Audit log' }).click();
  await sees(page.getByRole('table'), 'Campaign published');
  await page.getByLabel('Kind of subject').selectOption('merchant');
  await row(page, 'Campaign published').waitFor({ state: 'detached' });
  await row(page, 'Merchant deleted').getByRole('link', { name: MARKUP }).click();
  await sees(page, '3 results');
  await page.reload();
  await sees(page.getByRole('table'), /Merchant deleted[^]*Merchant renamed[^]*Merchant created/);
  const renamed = row(page, 'Merchant renamed');
  expect(await renamed.locator('del').innerText()).toBe('Corner Café');
  await sees(renamed.locator('dd'), MARKUP);
  await sees(renamed, 'Test manager');
  await checkLayout(page);
});

test('the audit log is searched and filtered, and a campaign’s history has its vouchers’ edits', async ({ server, open }) => {
  const { voucherId } = await createCampaign(server, { name: 'Spring' });
  await createMerchant(server, 'Corner Café');
  await server.api(
    `mutation ($id: ID!) {
      updateVoucher(id: $id, changes: { title: "Tea", description: "Hot", holdSeconds: 900, price: { amount: "7.25", currency: "USD" } }) {
        userErrors { message }
      }
    }`,
    { id: voucherId },
  );
  const page = await open('/admin/audit', { as: 'MANAGER', viewport: PHONE });
  const edit = row(page, 'Voucher edited');
  await edit.getByText('7.25 USD').waitFor();
  await checkLayout(page);
  await checkAccessibility(page);
  await edit.getByRole('link', { name: 'Spring' }).click();
  await row(page, 'Merchant created').first().waitFor({ state: 'detached' });
  await sees(page.getByRole('table'), /Voucher edited[^]*Campaign published/);
  await page.goBack();

  await field(page, 'Search names and values').fill('cafe');
  await edit.waitFor({ state: 'detached' });
  await sees(page.getByRole('table'), 'Corner Café');
  await field(page, 'Who').selectOption('system');
  await sees(page, 'Nothing matches');

  await field(page, 'From').fill('2020-02-02');
  await field(page, 'Through').fill('2020-02-01');
  await refuses(field(page, 'Through'), /before the first day/);
  await button(page, 'Clear filters').click();
  await edit.waitFor();
  expect(await field(page, 'From').inputValue()).toBe('');
});
