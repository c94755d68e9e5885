// What a visitor costs the server.
import { expect, onTestFinished } from 'vitest';
import { button, buy, createCampaign, disturb, inSeconds, PHONE, sees, Server, test, type Mishap } from './harness';
import { change, checkAgainUntil, myOrders, saleLink, setHidden, watchTraffic } from './sale';

test('a buyer who loses the last unit is told so, and has cost three requests', async ({ server, open }) => {
  const campaign = await createCampaign(server, { startsAt: inSeconds(0), vouchers: [{ stock: 1 }] });
  const traffic = watchTraffic();
  const page = await open(await saleLink(server, campaign.id), {
    viewport: PHONE,
    async prepare(page) {
      await traffic.prepare(page);
      // No poll falls due, however slow this machine is.
      await page.clock.pauseAt(Date.now() + 60_000);
    },
  });
  await disturb(page, 'Purchase', [(route) => buy(server, campaign.voucherId).then(() => route.fallback())]);
  await button(page, 'Buy now').click();
  await sees(page.getByRole('alert'), 'Sorry, the last one has just gone.');
  await button(page, 'Sold out').waitFor();
  await page.clock.fastForward('10:00');
  await sees(page.getByRole('timer'), /(49|50)\s+min/);
  expect(traffic.requests).toEqual(['GET Sale', 'POST MyOrders', 'POST Purchase']);
  expect(traffic.sockets).toEqual([]);

  await page.clock.resume();
  await sees(page, 'Everything has gone');
  await change(server, `adjustStock(voucherId: "${campaign.voucherId}", delta: 1, idempotencyKey: "more")`);
  await checkAgainUntil(page, 'Buy now');
  await page.getByRole('alert').waitFor({ state: 'detached' });
});

test('a sale takes one subscription, and none in a hidden tab or once all has gone', async ({ server, open }) => {
  const campaign = await createCampaign(server, { vouchers: [{ stock: 1 }, { stock: 1 }, { stock: 1 }] });
  const traffic = watchTraffic();
  const page = await open(`/sale/${campaign.id}`, { prepare: traffic.prepare });
  const frames: string[] = [];
  page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => frames.push(String(payload))));
  await sees(page, 'Live stock');

  await setHidden(page, true);
  await expect.poll(traffic.openSockets).toBe(0);
  frames.length = 0;
  await setHidden(page, false);
  await sees(page, 'Live stock');
  expect(frames.filter((frame) => frame.includes('"subscribe"'))).toHaveLength(1);

  for (const id of campaign.voucherIds) await buy(server, id);
  await sees(page, 'Everything has gone');
  await expect.poll(traffic.openSockets).toBe(0);
  expect(new Set(traffic.requests)).toEqual(new Set(['GET Sale']));
});

test('a page that a full server refuses holds no socket, and polls', async ({ open, expectedErrors }) => {
  expectedErrors.push(/WebSocket connection to .* failed/);
  const server = await Server.create(['--max-subscriptions', '1']);
  onTestFinished(() => server.remove());
  const campaign = await createCampaign(server);
  const first = await open(`/sale/${campaign.id}`, { on: server });
  await sees(first, 'Live stock');

  const traffic = watchTraffic();
  const second = await open(`/sale/${campaign.id}`, { on: server, prepare: traffic.prepare });
  await expect.poll(() => [traffic.sockets.length, traffic.openSockets()]).toEqual([1, 0]);
  await buy(server, campaign.voucherId);
  await sees(second, '9 of 10 left');
  expect(await second.getByText('Live stock').count()).toBe(0);
  // Before their server goes, which they would report.
  await Promise.all([first.close(), second.close()]);
});

test('the page stays away for as long as a busy server asks', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(/status of 429/);
  const retryAfterMs = 700;
  const waits: number[] = [];
  /** Answers in the server's place, and then notes how long the page took to return. */
  function refuseOnce(status: number, json: object): Mishap[] {
    let refusedAt = 0;
    return [
      (route) => {
        refusedAt = performance.now();
        return route.fulfill({ status, json });
      },
      (route) => {
        waits.push(performance.now() - refusedAt);
        return route.fallback();
      },
    ];
  }
  const rateLimited = { errors: [{ extensions: { code: 'RATE_LIMITED', retryAfterMs } }] };
  const busy = { data: { purchaseVoucher: { order: null, userErrors: [{ code: 'BUSY', retryAfterMs }] } } };

  const campaign = await createCampaign(server);
  const page = await open(await saleLink(server, campaign.id), {
    async prepare(page) {
      await disturb(page, 'Sale', refuseOnce(429, rateLimited));
      await disturb(page, 'Purchase', refuseOnce(200, busy));
    },
  });
  await button(page, 'Buy now').click();
  await sees(myOrders(page), 'Awaiting payment');
  expect(waits.map((ms) => ms >= retryAfterMs)).toEqual([true, true]);
});
