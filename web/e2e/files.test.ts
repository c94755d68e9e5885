import { createHash } from 'node:crypto';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { agree, card, choose, dialog, downloaded, field, openDialog, reads } from './admin';
import { buyerToken, checkAccessibility, createCampaign, FREE, inSeconds, test } from './harness';
import { button, CONNECTION_ERRORS, sees } from './harness/page';

const pick = (page: Page, content: string | Buffer) =>
  page.locator('input[type=file]').setInputFiles({ name: 'list.csv', mimeType: 'text/csv', buffer: Buffer.from(content) });

async function drop(page: Page, text: string) {
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], 'dropped.csv'));
    return transfer;
  }, text);
  await page.locator('input[type=file]').dispatchEvent('drop', { dataTransfer });
}

test('codes are previewed, refused by line, and imported once confirmed', async ({ server, open }) => {
  const { id, voucherId } = await createCampaign(server, { vouchers: [{ codeSource: 'IMPORTED', stock: 0 }], draft: true });
  const page = await open(`/admin/campaigns/${id}/vouchers`, { as: 'MANAGER' });
  const preview = dialog(page).getByRole('listitem');
  await button(page, /^Import codes/).click();
  await drop(page, 'code\nGOOD-0001\n1.23E+18\n');
  await sees(dialog(page), /Line 3: .*spreadsheet/i);
  await checkAccessibility(page);

  await pick(page, 'left;right\nAAAA-0001;000123456\nAAAA-0002;000123457\n');
  await sees(dialog(page), /did not go through.*column/s);
  await field(page, 'Column').fill('right');
  await page.keyboard.press('Enter');
  await reads(preview, '000123456', '000123457');
  expect(await server.api('query ($id: ID!) { voucher(id: $id) { stock } }', { id: voucherId })).toEqual({ stock: 0 });

  // The answer is held back until the bar has been seen.
  await page.route('**/graphql', async (route) => {
    if (route.request().headers()['content-type']?.startsWith('multipart/')) await page.getByRole('progressbar').waitFor();
    await route.fallback();
  });
  await agree(page, 'Import 2 codes');
  await sees(page, '0 of 2 sold');

  await button(page, /^Import codes/).click();
  const sample = await downloaded(page, () => button(page, 'Download a sample file').click());
  await pick(page, Buffer.concat([sample.content, Buffer.from('000123456\r\n')]));
  await sees(dialog(page), '3 to add. 1 already there');
  await agree(page, 'Import 3 codes');
  await openDialog(page, /^Withdraw codes/);
  await field(page, 'Units').fill('1');
  await agree(page, 'Remove stock');
  await sees(page, '0 of 4 sold');
});

test('a preview warns and takes an encoding, and unsold codes move to the next campaign', async ({ server, open }) => {
  const vouchers = [{ codeSource: 'IMPORTED', stock: 0 }];
  const last = await createCampaign(server, { vouchers });
  const next = await createCampaign(server, { vouchers, draft: true });
  const page = await open(`/admin/campaigns/${last.id}/vouchers`, { as: 'MANAGER' });
  await button(page, /^Import codes/).click();
  await pick(page, Buffer.from('code\nDvo\xf8ak1\nnot given\nAB12\n', 'latin1'));
  await sees(dialog(page), /Line 2: .*Windows-1252.*Line 3: "not given" is unlike/s);
  await checkAccessibility(page);
  await field(page, 'Encoding').selectOption('windows-1250');
  await sees(dialog(page), 'Dvořak1');
  await agree(page, 'Import 3 codes');

  await server.api('mutation ($id: ID!) { endCampaign(id: $id) { userErrors { code } } }', { id: last.id });
  await page.reload();
  await button(page, /^Unsold codes/).click();
  await reads(page.locator('td[data-kind=primary]'), 'AB12', 'Dvořak1', 'not given');
  await checkAccessibility(page);
  const { content } = await downloaded(page, () => choose(page, 'Export', /^Excel/));
  await openDialog(page, 'Free the codes');
  await agree(page, 'Free the codes');
  await sees(page, 'No unsold codes');

  await page.goto(`/admin/campaigns/${next.id}/vouchers`);
  await button(page, /^Import codes/).click();
  await pick(page, content);
  await agree(page, 'Import 3 codes');
  await sees(page, '0 of 3 sold');
});

test('stock is added once when the answer is lost and the dialog is opened again', async ({ server, open, expectedErrors }) => {
  const { id, voucherId } = await createCampaign(server, { vouchers: [{ stock: 10 }] });
  const page = await open(`/admin/campaigns/${id}/vouchers`, { as: 'MANAGER' });
  expectedErrors.push(CONNECTION_ERRORS);
  await page.route('**/graphql', async (route) => {
    if (!route.request().postData()?.includes('adjustStock')) return route.fallback();
    await route.fetch();
    await route.abort();
  });
  await openDialog(page, /^Change stock/);
  await field(page, 'Units').fill('5');
  await button(dialog(page), 'Add stock').click();
  await sees(dialog(page), '15 of 15 left');
  await page.unrouteAll({ behavior: 'wait' });
  await button(dialog(page), 'Cancel').click();

  await openDialog(page, /^Change stock/);
  await field(page, 'Units').fill('5');
  await agree(page, 'Add stock');
  expect(await server.api('query ($id: ID!) { voucher(id: $id) { stock } }', { id: voucherId })).toEqual({ stock: 15 });
});

test('buyers are invited, searched and removed, and their link signs them in', async ({ server, open, expectedErrors }) => {
  const { id } = await createCampaign(server, { invitedOnly: true, vouchers: [{ price: FREE }] });
  const page = await open(`/admin/campaigns/${id}/invited`, { as: 'MANAGER' });
  const listed = page.locator('td[data-kind=primary]');
  await sees(page, 'Nobody is invited yet');
  await button(page, 'Import a file').click();
  await pick(page, Buffer.from('\uFEFF邮箱\r\nFirst@Example.com\r\n', 'utf16le'));
  await agree(page, 'Invite 1 buyer');
  await openDialog(page, 'Add buyers');
  await field(page, 'Buyer IDs').fill(`member-1\n\n${'x'.repeat(300)}`);
  await button(dialog(page), 'Add').click();
  await sees(dialog(page), 'Line 3:');
  await field(page, 'Buyer IDs').fill('member-1, member-2；\n\n');
  await sees(dialog(page), '2 IDs entered');
  await agree(page, 'Add');
  await reads(listed, 'first@example.com', 'member-1', 'member-2');
  await page.getByRole('searchbox').fill('member');
  await reads(listed, 'member-1', 'member-2');
  await button(page, 'Remove: member-1').click();
  await agree(page, 'Remove');
  await reads(listed, 'member-2');

  const { content } = await downloaded(page, () => choose(page, 'Export personal links of those found', /^CSV/));
  expect(String(content)).not.toContain('first@example.com');
  const sale = await open(/member-2.*?(http[^\s",]+)/.exec(String(content))?.[1] ?? '');
  await sees(sale, 'Signed in as member-2');

  expectedErrors.push(CONNECTION_ERRORS);
  await page.route('**/export/*', (route) => route.abort());
  await choose(page, 'Export personal links of those found', /^Excel/);
  await sees(page, 'nothing was saved');
});

test('the live view follows a draw, shows its seed and exports its ranking', async ({ server, open }) => {
  const page = await open('/admin', { as: 'VIEWER' });
  const buyers = ['entrant-1', 'entrant-2', 'entrant-3'];
  const tokens = await Promise.all(buyers.map((buyer) => buyerToken(server, buyer)));
  const { id, voucherId } = await createCampaign(server, { allocation: 'DRAW', drawAt: inSeconds(8), vouchers: [{ stock: 1 }] });
  const join = 'mutation ($voucherId: ID!) { joinQueue(voucherId: $voucherId) { userErrors { code } } }';
  await Promise.all(tokens.map((token) => server.api(join, { voucherId }, token)));
  // A paused campaign's draw waits, so the page can be read at any pace.
  await server.api('mutation ($id: ID!) { pauseCampaign(id: $id) { userErrors { code } } }', { id });

  await page.goto(`/admin/campaigns/${id}`);
  const draw = card(page, 'Draw');
  await sees(draw, /Entries\s+3\s+Waiting\s+3.*Secret until the draw is over/s);
  await server.api('mutation ($id: ID!) { resumeCampaign(id: $id) { userErrors { code } } }', { id });
  await sees(draw, /Waiting\s+2.*Seed\s+[0-9a-f]{64}/s);
  const [commitment, seed = ''] = await draw.locator('code').allInnerTexts();
  expect(createHash('sha256').update(Buffer.from(seed, 'hex')).digest('hex')).toBe(commitment);

  const { content } = await downloaded(page, () => choose(page, 'Export the ranking', /^CSV/));
  const [winner = '', ...waiting] = String(content).match(/entrant-\d/g) ?? [];
  expect([winner, ...waiting].sort()).toEqual(buyers);
  await reads(draw.getByRole('listitem'), ...waiting);
  await sees(card(page, 'Latest orders'), winner);
});
