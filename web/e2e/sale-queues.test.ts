import { createHash, createHmac } from 'node:crypto';
import { expect } from 'vitest';
import { button, buy, checkAccessibility, createCampaign, FREE, inSeconds, PHONE, sees, test, buyerToken } from './harness';
import { change, comeBack, myOrders, saleLink } from './sale';

/** `drawAt` is fixed once anyone has entered, so the entries must fit in this time. */
const ENTRY_SECONDS = 6;

test('two buyers enter a draw: one sees the win and the other their place, without reloading', async ({ server, open }) => {
  const buyers = ['ada', 'bo'];
  const campaign = await createCampaign(server, {
    allocation: 'DRAW',
    drawAt: inSeconds(1800),
    vouchers: [{ stock: 1, price: FREE }],
  });
  const pages = await Promise.all(buyers.map(async (id) => open(await saleLink(server, campaign.id, id), { viewport: PHONE })));
  for (const page of pages) await sees(page, 'Secret until the draw is over.');
  const commitment = await pages[0].locator('.proof code').first().innerText();

  await change(server, `updateCampaign(id: "${campaign.id}", changes: { drawAt: "${inSeconds(ENTRY_SECONDS)}" })`);
  await Promise.all(pages.map((page) => button(page, 'Enter the draw').click()));
  await Promise.all(pages.map((page) => sees(page, 'You are in the draw.')));
  await Promise.all(pages.map(comeBack));

  await expect.poll(() => pages[0].locator('.proof code').count()).toBe(3);
  const seed = Buffer.from(await pages[0].locator('.proof code').nth(1).innerText(), 'hex');
  expect(createHash('sha256').update(seed).digest('hex')).toBe(commitment);
  const [first, second] = buyers.map((id) => createHmac('sha256', seed).update(`${campaign.voucherId}:${id}`).digest('hex'));
  const [winner, other] = first < second ? pages : [pages[1], pages[0]];

  await sees(myOrders(winner), /You won the draw![^]*\w{4}-\w{4}-\w{4}/);
  await sees(other, 'The draw is over. You are number 1 in line.');
  expect(await myOrders(other).count()).toBe(0);
});

test('a buyer joins the waiting list, leaves, joins again, moves up and is served', async ({ server, open }) => {
  const campaign = await createCampaign(server, { waitingList: true, vouchers: [{}, {}, {}, { title: 'Last', stock: 1 }] });
  const voucherId = campaign.voucherIds[3];
  const taken = await buy(server, voucherId);
  const join = `mutation { joinQueue(voucherId: "${voucherId}") { userErrors { code } } }`;
  await server.api(join, {}, await buyerToken(server));

  const page = await open(await saleLink(server, campaign.id), { viewport: PHONE });
  await button(page, 'Join the waiting list').click();
  await sees(page, 'You are number 2 in line.');
  await button(page, 'Give up my place').click();
  await sees(page, /You are number 2 in line[^]*You cannot get this place back/);
  await button(page, 'Yes, give it up').click();
  await button(page, 'Join the waiting list').click();
  await sees(page, 'You are number 2 in line.');
  await checkAccessibility(page);

  await change(server, `cancelOrder(orderId: "${taken.id}")`);
  await sees(page, 'You are number 1 in line.');
  await change(server, `adjustStock(voucherId: "${voucherId}", delta: 1, idempotencyKey: "more")`);
  await sees(myOrders(page), /Your turn came[^]*Time left to pay/);
  // The buyer was looking at the fourth card, two screens below.
  const top = () => myOrders(page).evaluate((card) => card.getBoundingClientRect().top);
  await expect.poll(top).toBeGreaterThanOrEqual(0);
  await sees(page.getByRole('article', { name: 'Last' }).last(), /Your turn came[^]*Show my voucher/);
  await button(page, 'Show my voucher').click();
  await expect.poll(top).toBeGreaterThanOrEqual(0);
});

test('a personal link buys in its own campaign, and stops once its buyer is off the list', async ({
  server,
  open,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 40[13]/);
  const campaign = await createCampaign(server, { invitedOnly: true, vouchers: [{ price: FREE }] });
  const list = `campaignId: "${campaign.id}", buyerIds: ["kim@example.com"]`;
  await change(server, `addInvitedBuyers(${list})`);

  const stranger = await open(await saleLink(server, campaign.id));
  await button(stranger, 'Claim for free').click();
  await sees(stranger.getByRole('alert'), 'your account is not on the list');

  const exported = await fetch(`${server.url}/export/invited.csv?campaignId=${campaign.id}`, {
    headers: { authorization: `Bearer ${server.key}` },
  });
  const link = new URL(/http[^\s",]+/.exec(await exported.text())?.[0] ?? '');
  expect(link.origin).toBe(server.url);
  const page = await open(link.href, { viewport: PHONE });
  await sees(page, 'Signed in as kim@example.com');
  await button(page, 'Claim for free').click();
  await sees(myOrders(page), 'Ready to use');

  await stranger.goto(`/sale/${(await createCampaign(server)).id}${link.hash}`);
  await button(stranger, 'Buy now').click();
  await sees(stranger.getByRole('alert'), /link does not allow this|no longer available/);

  await change(server, `removeInvitedBuyers(${list})`);
  await expect
    .poll(async () => {
      await page.reload({ waitUntil: 'networkidle' });
      return page.getByRole('alert').allInnerTexts();
    })
    .toEqual([expect.stringContaining('Your link has expired or is not valid')]);
  expect(await myOrders(page).count()).toBe(0);
});
