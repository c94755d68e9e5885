import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { confirm } from '../../components/confirm';
import { RowActions } from '../../components/RowActions';
import { useFormat } from '../../format/useFormat';
import { RecordRefundDocument, type PaymentRowFragment } from './operations.generated';

/** Notes that a payment has been paid back, after asking. */
export function RefundButton({ orderId, payment: { reference, amount } }: { orderId: string; payment: PaymentRowFragment }) {
  const { t } = useTranslation();
  const format = useFormat();
  const [record] = useAction(RecordRefundDocument);
  const action = t('orders.refund');
  async function run() {
    const title = t('orders.refundTitle', { amount: format.money(amount) });
    if (await confirm({ title, message: t('orders.refundHint', { reference }), action })) {
      await record({ id: orderId, reference }, { success: t('orders.refunded') });
    }
  }
  return <RowActions subject={reference} actions={[{ label: action, run }]} />;
}
