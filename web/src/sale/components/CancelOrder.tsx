import { useState } from 'react';
import { request } from '../api';
import { CancelOrderDocument } from '../operations.generated';
import { accepted, withRetries } from '../retry';
import { useShop } from '../shopContext';
import { useTexts } from '../texts';
import { useAction } from '../useAction';
import { ActionButton, ActionMessage } from './Action';

/** Gives an order up, after asking: its unit may be gone the next moment. */
export function CancelOrder({ orderId, onCancelled }: { orderId: string; onCancelled: () => void }) {
  const t = useTexts();
  const { buyer, wallet, onFailure } = useShop();
  const action = useAction(onFailure);
  const [asking, setAsking] = useState(false);
  if (!buyer) return null;

  const cancel = () =>
    action.run(async (onRetry) => {
      const cancelled = await withRetries(async () => {
        const { cancelOrder } = await request(CancelOrderDocument, { orderId }, buyer.token);
        return accepted(cancelOrder.order, cancelOrder.userErrors);
      }, onRetry);
      onCancelled();
      wallet.putOrder(cancelled);
    });

  return (
    <>
      <button type="button" className="link" aria-expanded={asking} onClick={() => setAsking(!asking)}>
        {t(asking ? 'cancel.keep' : 'cancel.ask')}
      </button>
      {asking && (
        <>
          <p className="small">{t('cancel.warning')}</p>
          <ActionButton action={action} quiet onPress={() => void cancel()}>
            {t('cancel.confirm')}
          </ActionButton>
        </>
      )}
      <ActionMessage action={action} />
    </>
  );
}
