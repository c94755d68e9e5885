import { useEffect, useEffectEvent, useState } from 'react';
import { tightestLimit } from '../allowance';
import { request } from '../api';
import type { Buyer } from '../buyer';
import { JoinQueueDocument, LeaveQueueDocument, type OfferFragment } from '../operations.generated';
import { isOpenWin } from '../orderState';
import { nextStep } from '../phase';
import { purchase, unsettledQuantity } from '../purchase';
import { accepted, withRetries } from '../retry';
import { useShop } from '../shopContext';
import { openSignIn, takeWish } from '../signin/state';
import { storefront } from '../storefront';
import { isFree, useTexts, type TextKey } from '../texts';
import { useAction } from '../useAction';
import { ActionButton, ActionMessage } from './Action';
import { Allowance } from './Allowance';
import { AskFirst } from './AskFirst';
import { showOrder } from './OrderCard';
import { Quantity } from './Quantity';

/** The one thing that the buyer can do with a voucher now: buy it, queue for it or leave its queue. */
export function VoucherAction({ voucher }: { voucher: OfferFragment }) {
  const t = useTexts();
  const { campaign, phase, now, buyer, wallet, onFailure, onBought } = useShop();
  const action = useAction((code) => onFailure(code, voucher.id));
  const entry = wallet.entries[voucher.id];
  const orders = wallet.orders.filter((order) => order.voucher.id === voucher.id);
  const limit = tightestLimit(voucher, orders, wallet.allowances[voucher.id], now);

  const [chosen, setChosen] = useState(1);
  const most = Math.min(limit.remaining, voucher.remaining);
  const unsettledUnits = buyer && unsettledQuantity(buyer, voucher.id);
  const quantity = unsettledUnits ?? Math.max(1, Math.min(chosen, most));

  const buy = (who: Buyer, units = quantity) =>
    action.run(async (onRetry) => {
      onBought(await purchase(who, voucher.id, units, onRetry));
      setChosen(1);
    });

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
  // once an order turns up: the key then fetches that order. What was pressed before signing in goes on too.
  const resume = useEffectEvent(() => {
    if (!buyer) return;
    const wish = takeWish(voucher.id);
    if (unsettledQuantity(buyer, voucher.id) !== null) void buy(buyer);
    else if (wish?.quantity) void buy(buyer, wish.quantity);
    else if (wish) void changeQueue(buyer, JoinQueueDocument);
  });
  useEffect(() => resume(), [buyer?.token, orders.length]);

  const unsettled = unsettledUnits !== null;
  const step = unsettled ? 'buy' : nextStep(campaign, phase, voucher, limit.remaining, entry);
  // It can be chosen during the countdown, when there is time for it.
  const offersQuantity = (step === 'buy' || (step === 'upcoming' && !campaign.drawAt)) && Math.max(most, quantity) > 1;
  const showsLimit = buyer && step !== 'ended' && (wallet.allowances[voucher.id] || (limit.limit > 1 && orders.length > 0));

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
      else if (storefront.emailSignIn) onPress = () => openSignIn({ voucherId: voucher.id, quantity });
    } else if (step === 'enterDraw' || step === 'joinList') {
      if (buyer) onPress = () => void changeQueue(buyer, JoinQueueDocument);
      else if (storefront.emailSignIn) onPress = () => openSignIn({ voucherId: voucher.id });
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
      {showsLimit && <Allowance of={limit} />}
      {offersQuantity && <Quantity value={quantity} most={most} fixed={unsettled || action.busy} onChange={setChosen} />}
      {control()}
      <ActionMessage action={action} />
    </>
  );
}
