import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { dismiss, link, openDialog } from './admin';
import { button, buy, checkAccessibility, checkLayout, createCampaign, MARKUP, PHONE, sees, test } from './harness';

interface Received {
  headers: IncomingHttpHeaders;
  body: string;
}

/** A receiver on loopback that keeps what it gets, and gives the answer that the test has set. */
async function startReceiver() {
  const receiver = { url: '', status: 200, answer: 'thanks', got: [] as Received[] };
  const listener = createServer(async (request, response) => {
    receiver.got.push({ headers: request.headers, body: await text(request) });
    response.writeHead(receiver.status).end(receiver.answer);
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  onTestFinished(() => listener.close().closeAllConnections());
  receiver.url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/hook`;
  return receiver;
}

function expectSigned({ headers, body }: Received, secret: string) {
  const mac = createHmac('sha256', Buffer.from(secret.replace('whsec_', ''), 'base64'));
  const signature = mac.update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`).digest('base64');
  expect(String(headers['webhook-signature']).split(' ')).toContain(`v1,${signature}`);
}

async function takeSecret(page: Page): Promise<string> {
  const secret = await page.getByRole('dialog', { name: 'Signing secret' }).locator('code').innerText();
  await button(page, 'Done').click();
  return secret;
}

test('an owner adds a receiver, tests it, rotates its secret, edits it and deletes it', async ({ open }) => {
  const receiver = await startReceiver();
  const page = await open('/admin/webhooks', { as: 'OWNER' });
  const dialog = page.getByRole('dialog');
  await sees(page, 'No receivers yet');

  await openDialog(page, 'Add receiver');
  await dialog.getByLabel('Address').fill('not an address');
  await button(dialog, 'Add').click();
  await sees(dialog, 'Choose at least one event.');
  await dialog.getByLabel('order.created').check();
  await button(dialog, 'Add').click();
  await expect.poll(() => dialog.getByLabel('Address').getAttribute('aria-invalid')).toBe('true');
  await checkAccessibility(page);
  await dialog.getByLabel('Address').fill(receiver.url);
  await button(dialog, 'Add').click();
  const secret = await takeSecret(page);

  await page.getByRole('link', { name: receiver.url }).click();
  await sees(page, 'No deliveries');
  await button(page, 'Send test event').click();
  await sees(page.getByRole('table'), /webhook\.test\s+Delivered\s+HTTP 200\s+thanks/);
  expectSigned(receiver.got[0], secret);

  await button(page, 'Rotate secret').click();
  await button(dialog, 'Rotate secret').click();
  const rotated = await takeSecret(page);
  expect(rotated).not.toBe(secret);
  await button(page, 'Send test event').click();
  await expect.poll(() => receiver.got.length).toBe(2);
  expectSigned(receiver.got[1], rotated);
  expectSigned(receiver.got[1], secret);

  await button(page, 'Edit').click();
  await dialog.getByLabel('Send every event').click();
  await button(dialog, 'Save').click();
  await sees(page.getByRole('region', { name: 'Receiver' }), 'voucher.sold_out');
  await checkAccessibility(page);

  await button(page, 'Delete').click();
  await button(dialog, 'Delete').click();
  await sees(page, 'No receivers yet');
});

test('a refused delivery shows the answer as text, and is resent with the same ID', async ({ server, open }) => {
  const receiver = Object.assign(await startReceiver(), { status: 500, answer: MARKUP });
  const { webhook } = await server.api<{ webhook: { id: string } }>(
    'mutation ($url: String!) { createWebhook(url: $url, events: ["order.created"]) { webhook { id } userErrors { message } } }',
    { url: receiver.url },
  );
  const order = await buy(server, (await createCampaign(server)).voucherId);
  const page = await open(`/admin/webhooks/${webhook.id}`, { as: 'OWNER', viewport: PHONE, colorScheme: 'dark' });
  const table = page.getByRole('table');
  await sees(table, /Pending\s+HTTP 500/);

  await button(page, 'Details: order.created').click();
  const dialog = page.getByRole('dialog');
  for (const shown of [MARKUP, `"id": "${order.id}"`, String(receiver.got[0].headers['webhook-id'])]) await sees(dialog, shown);
  await checkLayout(page);
  await checkAccessibility(page);
  await dismiss(page, dialog);

  receiver.status = 200;
  await button(page, 'Resend: order.created').click();
  await sees(table, /Delivered\s+HTTP 200/);
  const delivered = receiver.got.length;
  // Nothing but the button sends a delivered event again.
  await button(page, 'Resend: order.created').click();
  await expect.poll(() => receiver.got.length).toBeGreaterThan(delivered);
  expect(new Set(receiver.got.map(({ headers }) => headers['webhook-id'])).size).toBe(1);

  await page.getByLabel('Status').selectOption('Failed');
  await sees(page, 'None has this status.');
  expect(page.url()).toContain('status=FAILED');
});

test('a failing receiver says so, hides its password, and shows a rotated secret even after Back', async ({ server, open }) => {
  const receiver = Object.assign(await startReceiver(), { status: 503 });
  await server.api(
    'mutation ($url: String!) { createWebhook(url: $url, events: ["order.created"]) { userErrors { message } } }',
    {
      url: receiver.url.replace('//', '//kim:hunter2@'),
    },
  );
  await buy(server, (await createCampaign(server)).voucherId);
  const page = await open('/admin/webhooks', { as: 'OWNER', viewport: PHONE });
  const dialog = page.getByRole('dialog');
  await sees(page.getByRole('table'), /Failing[^]*HTTP 503/);
  const shown = link(page, receiver.url.replace('//', '//kim:xxxxx@'));
  await shown.click();
  await sees(page.getByRole('alert'), /Every attempt has failed since[^]*HTTP 503/);
  await checkLayout(page);
  await checkAccessibility(page);
  await openDialog(page, 'Edit');
  expect(await page.content()).not.toContain('hunter2');
  await dialog.getByLabel('order.expired').check();
  await button(dialog, 'Save').click();
  await sees(page, 'Receiver saved');

  // The answer is held back until the page that asked for it has gone.
  await page.route('**/graphql', async (route) => {
    if (route.request().postData()?.includes('rotateWebhookSecret')) {
      await page.goBack();
      await shown.waitFor();
    }
    await route.fallback();
  });
  await button(page, 'Rotate secret').click();
  await button(dialog, 'Rotate secret').click();
  const secret = await takeSecret(page);

  receiver.status = 200;
  await shown.click();
  await button(page, 'Send test event').click();
  await sees(page.getByRole('table'), /webhook\.test\s+Delivered/);
  await page.getByText('Failing', { exact: true }).waitFor({ state: 'detached' });
  const last = receiver.got[receiver.got.length - 1];
  expectSigned(last, secret);
  expect(last.headers.authorization).toBe(`Basic ${btoa('kim:hunter2')}`);
});
