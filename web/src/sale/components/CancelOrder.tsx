import { request } from '../api';
import { CancelOrderDocument } from '../operations.generated';
import { accepted, withRetries } from '../retry';
import { useShop } from '../shopContext';
import { useAction } from '../useAction';
import { ActionMessage } from './Action';
import { AskFirst } from './AskFirst';

/** Gives an order up, after asking: its unit may be gone the next moment. */
export function CancelOrder({ orderId, onCancelled }: { orderId: string; onCancelled: () => void }) {
  const { buyer, wallet, onFailure } = useShop();
  const action = useAction(onFailure);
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
      <AskFirst texts="cancel" action={action} onConfirm={() => void cancel()} />
      <ActionMessage action={action} />
    </>
  );
}
