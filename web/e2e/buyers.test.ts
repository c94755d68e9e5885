import { expect } from 'vitest';
import { agree, card, dialog, field, link, openDialog, reads, refuses } from './admin';
import { buy, checkAccessibility, createCampaign, FREE, PHONE, screenshot, test } from './harness';
import { button, checkLayout, CONNECTION_ERRORS, disturb, loseAnswer, sees } from './harness/page';

test('staff find a buyer on a phone, grant them a voucher, replace their link and block them', async ({
  server,
  open,
  expectedErrors,
}) => {
  expectedErrors.push(CONNECTION_ERRORS);
  const buyerId = 'kim/100%@example.com';
  const { id, voucherId } = await createCampaign(server, { name: 'Apologies', vouchers: [{ price: FREE, perBuyerLimit: 2 }] });
  await server.api(
    `mutation ($id: ID!, $ids: [String!]!) { addInvitedBuyers(campaignId: $id, buyerIds: $ids) { userErrors { message } } }`,
    { id, ids: [buyerId] },
  );
  const order = await buy(server, voucherId, buyerId);
  const page = await open(`/admin/orders/${order.id}`, { as: 'MANAGER', viewport: PHONE });

  await disturb(page, 'GrantVoucher', [loseAnswer]);
  await openDialog(page, 'Grant a voucher');
  await button(dialog(page), 'Grant').click();
  await sees(page, /did not answer/);
  await agree(page, 'Grant');
  await link(page, buyerId).click();
  await reads(page.getByRole('heading', { level: 1 }), buyerId);
  await sees(card(page, 'Orders'), '2 results');
  await sees(card(page, 'Orders'), 'Granted');

  await openDialog(page, 'Replace the link: Apologies');
  await button(dialog(page), 'Replace the link').click();
  const personalLink = await page.getByText(/#token=/).innerText();
  await agree(page, 'Done');
  await sees(card(page, 'Invitations'), /Replaced on/);

  await openDialog(page, 'Block');
  await button(dialog(page), 'Block').click();
  await refuses(field(dialog(page), 'Reason'), /Fill this in/);
  await field(dialog(page), 'Reason').fill('Resells codes');
  await agree(page, 'Block');
  await sees(page, /Blocked by .*Resells codes/);
  await checkLayout(page);
  await checkAccessibility(page);
  await screenshot(page, 'buyer');

  // The grant has not used up the limit of two, so the page still offers the voucher.
  const sale = await open(personalLink.replace(server.url, ''), { viewport: PHONE });
  await button(sale, /^Claim for free/).click();
  await sees(sale, /The shop has blocked/);

  await link(page, 'Buyers').last().click();
  await sees(card(page, 'Blocked buyers'), 'Resells codes');
  await page.getByRole('searchbox').fill('KIM/');
  await link(card(page, 'Buyers found'), buyerId).click();
  await openDialog(page, 'Unblock');
  await agree(page, 'Unblock');
  await link(page, 'History').click();
  await sees(page, 'Buyer unblocked');
  expect(await link(page, buyerId).count()).toBe(3);
});
