import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { confirm } from '../../components/confirm';
import { RowActions } from '../../components/RowActions';
import { useFormat } from '../../format/useFormat';
import { RecordRefundDocument, RetryRefundDocument, type PaymentRowFragment } from './operations.generated';

/** Notes that a payment has been paid back, after asking, or has a failed refund tried again. */
export function RefundButton({ orderId, payment }: { orderId: string; payment: PaymentRowFragment }) {
  const { reference, amount, refundUnderWay, refundFailure } = payment;
  const { t } = useTranslation();
  const format = useFormat();
  const [record] = useAction(RecordRefundDocument);
  const [retry] = useAction(RetryRefundDocument);
  const action = t('orders.refund');
  async function run() {
    const title = t('orders.refundTitle', { amount: format.money(amount) });
    if (await confirm({ title, message: t('orders.refundHint', { reference }), action })) {
      await record({ id: orderId, reference }, { success: t('orders.refunded') });
    }
  }
  if (refundUnderWay) return null;
  const again = { label: t('payments.retry'), run: () => retry({ id: orderId, reference }, { success: t('payments.retried') }) };
  return <RowActions subject={reference} actions={[...(refundFailure ? [again] : []), { label: action, run }]} />;
}
