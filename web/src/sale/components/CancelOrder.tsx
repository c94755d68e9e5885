import { request } from '../api';
import { CancelOrderDocument } from '../operations.generated';
import { accepted, withRetries } from '../retry';
import { useShop } from '../shopContext';
import { useAction } from '../useAction';
import { ActionMessage } from './Action';
import { AskFirst } from './AskFirst';

interface Props {
  orderId: string;
  /** It has been paid for, so the buyer gets a refund. */
  paid: boolean;
  onCancelled: () => void;
}

/** Gives an order up, after asking: its unit may be gone the next moment. */
export function CancelOrder({ orderId, paid, onCancelled }: Props) {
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
      <AskFirst texts={paid ? 'return' : 'cancel'} action={action} onConfirm={() => void cancel()} />
      <ActionMessage action={action} />
    </>
  );
}
