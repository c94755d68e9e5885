import { useEffect, useEffectEvent } from 'react';
import { request } from '../api';
import type { Buyer } from '../buyer';
import { JoinQueueDocument, LeaveQueueDocument, type OfferFragment } from '../operations.generated';
import { nextStep } from '../phase';
import { hasUnsettledPurchase, purchase } from '../purchase';
import { accepted, withRetries } from '../retry';
import { useShop } from '../shopContext';
import { isFree, useTexts, type TextKey } from '../texts';
import { useAction } from '../useAction';
import { ActionButton, ActionMessage } from './Action';

/** The one thing that the buyer can do with a voucher now: buy it, queue for it or leave its queue. */
export function VoucherAction({ voucher }: { voucher: OfferFragment }) {
  const t = useTexts();
  const { campaign, phase, buyer, wallet, onFailure, onBought } = useShop();
  const action = useAction(onFailure);
  const entry = wallet.entries[voucher.id];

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

  // A purchase that a reload or an expired token cut short goes on with its key.
  const resume = useEffectEvent(() => {
    if (buyer && hasUnsettledPurchase(buyer, voucher.id)) void buy(buyer);
  });
  useEffect(() => resume(), [buyer?.token]);

  const unsettled = buyer !== null && hasUnsettledPurchase(buyer, voucher.id);
  const step = unsettled ? 'buy' : nextStep(campaign, phase, voucher, wallet.orders, entry);

  // "Sold out" or "paused" must not linger under a button that works again.
  const forgetFailure = useEffectEvent(action.forgetFailure);
  useEffect(() => {
    if (step === 'buy') forgetFailure();
  }, [step]);

  let label: TextKey = `step.${step}`;
  let onPress: ((who: Buyer) => Promise<void>) | undefined;
  if (step === 'buy') {
    label = unsettled ? 'page.retry' : isFree(voucher.price) ? 'step.claim' : 'step.buy';
    onPress = buy;
  } else if (step === 'enterDraw' || step === 'joinList') {
    onPress = (who) => changeQueue(who, JoinQueueDocument);
  } else if (step === 'leaveDraw' || step === 'leaveList') {
    onPress = (who) => changeQueue(who, LeaveQueueDocument);
  }

  let standing = '';
  if (entry?.status === 'CLOSED') standing = t('queue.closed');
  if (entry?.status === 'WAITING') {
    const key = campaign.allocation === 'DRAW' ? 'queue.positionAfterDraw' : 'queue.position';
    standing = entry.position === null ? t('queue.entered') : t(key, { position: entry.position });
  }

  return (
    <>
      <p className="standing" role="status">
        {standing}
      </p>
      <ActionButton
        action={action}
        quiet={step === 'leaveDraw' || step === 'leaveList'}
        onPress={buyer && onPress ? () => void onPress(buyer) : undefined}
      >
        {t(label)}
      </ActionButton>
      <ActionMessage action={action} />
    </>
  );
}
