import { expect } from 'vitest';
import { button, buy, CONNECTION_ERRORS, createCampaign, disturb, loseAnswer, sees, test, type Mishap } from './harness';
import { myOrders, saleLink, storedOrders } from './sale';

/** Answers in the server's place: a real one says these only under a load that a test cannot time. */
const refuse =
  (code: string): Mishap =>
  (route) =>
    route.fulfill({ json: { data: { purchaseVoucher: { order: null, userErrors: [{ code }] } } } });

test('one press buys once through BUSY, a lost answer and IN_PROGRESS', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERRORS);
  // With room for more, only the key stands between a retry and a second order.
  const campaign = await createCampaign(server, { vouchers: [{ perBuyerLimit: 5 }] });
  const page = await open(await saleLink(server, campaign.id));
  const onceExplained =
    (message: string, mishap: Mishap): Mishap =>
    (route) =>
      sees(page, message).then(() => mishap(route));
  const sent = await disturb(page, 'Purchase', [
    refuse('BUSY'),
    onceExplained('It is very busy', loseAnswer),
    onceExplained('The connection dropped', refuse('IN_PROGRESS')),
  ]);

  await button(page, 'Buy now').dblclick();
  await sees(myOrders(page), 'Awaiting payment');
  expect(sent.length).toBeGreaterThanOrEqual(4);
  expect(new Set(sent.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(1);
  expect(await storedOrders(server, campaign.id)).toHaveLength(1);

  await button(page, 'Buy now').click();
  await expect.poll(() => myOrders(page).count()).toBe(2);
});

test('a reload in the middle of a purchase goes on with the same key', async ({ server, open }) => {
  const campaign = await createCampaign(server, { vouchers: [{ perBuyerLimit: 5 }] });
  const page = await open(await saleLink(server, campaign.id));
  const sent = await disturb(page, 'Purchase', [(route) => route.fetch()]);
  await button(page, 'Buy now').click();
  await expect.poll(() => storedOrders(server, campaign.id)).toHaveLength(1);

  await page.reload();
  await expect.poll(() => sent.length).toBeGreaterThan(1);
  await button(page, 'Buy now').waitFor();
  expect(sent[1]).toEqual(sent[0]);
  expect(await storedOrders(server, campaign.id)).toHaveLength(1);
});

test('an order made just before a long outage shows by itself afterwards', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERRORS);
  const campaign = await createCampaign(server, { vouchers: [{ perBuyerLimit: 5 }] });
  const page = await open(await saleLink(server, campaign.id), { prepare: (page) => page.clock.install() });
  let down = false;
  await disturb(page, 'Purchase', [
    (route) => {
      down = true;
      return loseAnswer(route);
    },
  ]);
  await page.route('**/graphql', (route) => (down ? route.abort() : route.fallback()));
  await button(page, 'Buy now').click();
  await sees(page, 'The connection dropped');

  const later = () => page.clock.fastForward(8_000).then(() => page.locator('main').innerText());
  await expect.poll(later).toContain('The shop could not be reached');
  expect(await myOrders(page).count()).toBe(0);

  down = false;
  await sees(myOrders(page), 'Awaiting payment');
  await button(page, 'Buy now').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
  expect(await storedOrders(server, campaign.id)).toHaveLength(1);
});

test('a purchase and the live stock both carry on after the server is killed', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERRORS);
  const campaign = await createCampaign(server);
  const page = await open(await saleLink(server, campaign.id));
  await sees(page, 'Live stock');

  await server.kill();
  await page.getByText('Live stock').waitFor({ state: 'detached' });
  await button(page, 'Buy now').click();
  await sees(page, 'The connection dropped');
  await server.start();

  await sees(myOrders(page), 'Awaiting payment');
  await sees(page, 'Live stock');
  await buy(server, campaign.voucherId);
  await sees(page, '8 of 10 left');
});
