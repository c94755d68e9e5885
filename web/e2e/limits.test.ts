import { expect } from 'vitest';
import { field } from './admin';
import {
  button,
  checkLayout,
  CONNECTION_ERRORS,
  createCampaign,
  disturb,
  loseAnswer,
  PHONE,
  screenshot,
  sees,
  test,
} from './harness';
import { comeBack, myOrders, saleLink, storedOrders } from './sale';

test('a buyer takes several at once under a limit over all vouchers, and pays once', async ({ server, open, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERRORS);
  const price = { amount: '8.20', currency: 'USD' };
  const campaign = await createCampaign(server, {
    checkoutUrl: 'https://shop.example/pay?orders={orderIds}',
    vouchers: [
      { title: 'Tea', perBuyerLimit: 5, price },
      { title: 'Cake', perBuyerLimit: 5, price },
    ],
  });
  const editor = await open(`/admin/campaigns/${campaign.id}/edit`, { as: 'MANAGER' });
  await field(editor, 'Most for one buyer, over all vouchers').fill('3');
  await screenshot(editor, 'limits editor');
  await button(editor, 'Save').click();
  await editor.waitForURL(/campaigns\/\d+$/);

  const link = await saleLink(server, campaign.id, 'kim');
  const page = await open(link, { viewport: PHONE });
  const offer = (name: string) => page.locator('article:not(.order)', { hasText: name });
  await sees(offer('Cake'), 'Each person may have 3 in this sale. You have 3 left.');
  await button(offer('Tea'), 'One more').click();
  await checkLayout(page);
  await disturb(page, 'PurchaseSeveral', [loseAnswer]);
  await button(offer('Tea'), 'Buy now').dblclick();
  await sees(offer('Cake'), 'You have 1 left.');
  await screenshot(page, 'limits two bought');
  expect(await button(page, 'One more').count()).toBe(0);
  await button(offer('Cake'), 'Buy now').click();
  await sees(offer('Tea'), 'You have reached the limit');

  const orderIds = (await storedOrders(server, campaign.id)).map(({ id }) => id);
  expect(orderIds).toHaveLength(3);
  const pay = page.getByRole('link', { name: /^Pay/ });
  expect(await pay.allInnerTexts()).toEqual(['Pay $24.60 for 3 vouchers']);
  expect(await pay.getAttribute('href')).toBe(`https://shop.example/pay?orders=${orderIds.join(',')}`);

  const confirm = `mutation ($orderIds: [ID!]!) {
    confirmPayments(orderIds: $orderIds, reference: "one", amount: { amount: "24.60", currency: "USD" }) { userErrors { code message } }
  }`;
  await server.api(confirm, { orderIds });
  await comeBack(page);
  await expect.poll(() => myOrders(page).filter({ hasText: 'Ready to use' }).count()).toBe(3);

  const chinese = await open(await saleLink(server, campaign.id, 'lee'), { viewport: PHONE, locale: 'zh-CN' });
  await sees(chinese, '您还剩 3 份额度');
});
