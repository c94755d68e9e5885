import { useEffect, useEffectEvent } from 'react';
import { request } from '../api';
import type { Buyer } from '../buyer';
import { JoinQueueDocument, LeaveQueueDocument, type OfferFragment } from '../operations.generated';
import { isOpenWin } from '../orderState';
import { nextStep } from '../phase';
import { hasUnsettledPurchase, purchase } from '../purchase';
import { accepted, withRetries } from '../retry';
import { useShop } from '../shopContext';
import { isFree, useTexts, type TextKey } from '../texts';
import { useAction } from '../useAction';
import { ActionButton, ActionMessage } from './Action';
import { AskFirst } from './AskFirst';
import { showOrder } from './OrderCard';

/** The one thing that the buyer can do with a voucher now: buy it, queue for it or leave its queue. */
export function VoucherAction({ voucher }: { voucher: OfferFragment }) {
  const t = useTexts();
  const { campaign, phase, now, buyer, wallet, onFailure, onBought } = useShop();
  const action = useAction((code) => onFailure(code, voucher.id));
  const entry = wallet.entries[voucher.id];
  const orders = wallet.orders.filter((order) => order.voucher.id === voucher.id);

  const buy = (who: Buyer) => action.run(async (onRetry) => onBought(await purchase(who, voucher.id, onRetry)));

  const changeQueue = (who: Buyer, document: typeof JoinQueueDocument) =>
    action.run(async (onRetry) => {
      const changed = await withRetries(async () => {
        const { result } = await request(document, { voucherId: voucher.id }, who.token);
        return accepted(result.entry, result.userErrors);
      }, onRetry);
      wallet.putEntry(voucher.id, changed);
      if (changed.status === 'SERVED') await wallet.refresh();
    });

  // A purchase that a reload or an expired token cut short goes on with its key. So does one that was given up on,
  // once an order turns up: the key then fetches that order.
  const resume = useEffectEvent(() => {
    if (buyer && hasUnsettledPurchase(buyer, voucher.id)) void buy(buyer);
  });
  useEffect(() => resume(), [buyer?.token, orders.length]);

  const unsettled = buyer !== null && hasUnsettledPurchase(buyer, voucher.id);
  const step = unsettled ? 'buy' : nextStep(campaign, phase, voucher, orders, entry);

  // "Sold out" or "paused" must not linger under a button that works again.
  const forgetFailure = useEffectEvent(action.forgetFailure);
  useEffect(() => {
    if (step === 'buy') forgetFailure();
  }, [step]);

  const won = orders.find((order) => isOpenWin(order, now));
  let standing = '';
  if (won) standing = t(won.source === 'DRAW' ? 'order.from.DRAW' : 'order.from.WAITING_LIST');
  if (entry?.status === 'CLOSED') standing = t('queue.closed');
  if (entry?.status === 'WAITING') {
    const key = campaign.allocation === 'DRAW' ? 'queue.positionAfterDraw' : 'queue.position';
    standing = entry.position === null ? t('queue.entered') : t(key, { position: entry.position });
  }

  function control() {
    if (step === 'leaveDraw' || step === 'leaveList') {
      if (!buyer) return null;
      return <AskFirst key={step} texts={step} action={action} onConfirm={() => void changeQueue(buyer, LeaveQueueDocument)} />;
    }

    let label: TextKey = `step.${step}`;
    let onPress: (() => void) | undefined;
    if (step === 'buy') {
      label = unsettled ? 'page.retry' : isFree(voucher.price) ? 'step.claim' : 'step.buy';
      if (buyer) onPress = () => void buy(buyer);
    } else if (step === 'enterDraw' || step === 'joinList') {
      if (buyer) onPress = () => void changeQueue(buyer, JoinQueueDocument);
    } else if (won) {
      label = 'step.showWin';
      onPress = () => showOrder(won.id);
    }
    return (
      <ActionButton action={action} onPress={onPress}>
        {t(label)}
      </ActionButton>
    );
  }

  return (
    <>
      <p className="standing" role="status">
        {standing}
      </p>
      {control()}
      <ActionMessage action={action} />
    </>
  );
}
