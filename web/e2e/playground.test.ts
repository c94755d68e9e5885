import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { button, buy, checkLayout, createCampaign, PHONE, sees, test } from './harness';

const result = (page: Page) => page.locator('.result-window');

async function run(page: Page, tab: string) {
  await button(page, tab).click();
  await sees(page.locator('.graphiql-query-editor'), tab);
  await page.locator('.graphiql-execute-button').click();
}

test('every example tab works as it stands, with the key from the link', async ({ server, open }) => {
  const campaign = await createCampaign(server);
  const page = await open(`/playground#key=${server.key}`);
  await sees(page, 'Using the API key “Test key” (owner)');
  expect(page.url()).toBe(`${server.url}/playground`);

  await run(page, 'ListVouchers');
  await sees(result(page), '"title": "Coffee for two"');
  await run(page, 'GetBuyerToken');
  await sees(result(page), /"token": "[\w-]+\.[\w-]+\.[\w-]+"/);
  await run(page, 'Purchase');
  await sees(result(page), '"status": "PENDING"');
  await run(page, 'WatchStock');
  await sees(result(page), '"remaining": 9');
  await buy(server, campaign.voucherId);
  await sees(result(page), '"remaining": 8');

  await sees(page, 'A subscription is running');
  await button(page, 'Purchase').click();
  await sees(page, 'The subscription has stopped');
});

test('a signed-in owner can go straight to Purchase, on a phone and in Chinese', async ({ server, open }) => {
  await createCampaign(server);
  const page = await open('/playground', { as: 'OWNER', viewport: PHONE, locale: 'zh-CN', colorScheme: 'dark' });
  await run(page, 'Purchase');
  await sees(result(page), '"status": "PENDING"');
  await checkLayout(page);
});

test('without credentials the schema can be read, and Purchase says what is missing', async ({
  server,
  open,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  await createCampaign(server);
  const page = await open('/playground');
  await run(page, 'Purchase');
  await sees(result(page), 'There is no buyer token yet');

  // Tab leaves the editor instead of typing into it.
  const editor = page.getByRole('textbox', { name: 'Query' });
  await editor.press('Tab');
  expect(await editor.evaluate((element) => element === document.activeElement)).toBe(false);

  await page.getByLabel('API key').fill('wrong');
  await page.keyboard.press('Enter');
  await sees(page, 'The server did not accept this API key.');

  await button(page, 'Show Documentation Explorer').click();
  await sees(page.locator('.graphiql-doc-explorer'), 'Mutation');
});
