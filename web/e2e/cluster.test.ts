// Runs only in the cluster project, where each request goes to the next of two servers.
import { expect } from 'vitest';
import { figure } from './admin';
import { button, buy, CONNECTION_ERRORS, createCampaign, pay, PHONE, sees, test } from './harness';
import { myOrders, saleLink, storedOrders } from './sale';

test('a voucher is bought, paid for and redeemed while each server in turn is killed', async ({
  server,
  open,
  expectedErrors,
}) => {
  expectedErrors.push(CONNECTION_ERRORS);
  const campaign = await createCampaign(server);
  const buyer = await open(await saleLink(server, campaign.id), { viewport: PHONE });
  const manager = await open(`/admin/campaigns/${campaign.id}`, { as: 'MANAGER' });
  const cashier = await open('/admin/till', { as: 'CASHIER', viewport: PHONE });
  await sees(buyer, 'Live stock');
  await sees(cashier, 'Ready for a code');

  // One through each server: whichever holds a page's socket, it must tell of both.
  await Promise.all([buy(server, campaign.voucherId), buy(server, campaign.voucherId)]);
  await sees(buyer, '8 of 10 left');
  await sees(figure(manager, 'Units left'), /^8$/);

  await server.processes[0].kill();
  await button(buyer, 'Buy now').click();
  await sees(myOrders(buyer), 'Awaiting payment');
  const orders = await storedOrders(server, campaign.id);
  expect(orders).toHaveLength(3);

  await server.start();
  await server.processes[1].kill();
  const code = await pay(server, orders[0]);
  await sees(myOrders(buyer), code);
  await sees(figure(manager, 'Units left'), /^7$/);

  await cashier.getByLabel('Code', { exact: true }).fill(code);
  await button(cashier, 'Look up').click();
  await button(cashier, 'Redeem').click();
  await sees(cashier.locator('.till-verdict'), 'Yes, redeemed');
  await sees(myOrders(buyer), 'Used on');
});
