import { Text } from '@mantine/core';
import { useState, type FormEvent } from 'react';
import { useTranslation } from 'react-i18next';
import { useClient } from 'urql';
import { describeError, notifyFailure, useAction } from '../../api/useAction';
import { DialogForm } from '../../components/FormDialog';
import { Warnings } from '../../components/Warnings';
import { CancelOrderDocument, OrderDocument, type OrderDetailsFragment } from './operations.generated';

const isPaid = (order: OrderDetailsFragment) => order.payments.some(({ status }) => status === 'ACCEPTED');

/** Says what cancelling does to the order as it is now, and cancels it. */
export function CancelForm({ order, onClose }: { order: OrderDetailsFragment; onClose: () => void }) {
  const { t } = useTranslation();
  const client = useClient();
  const [cancel, cancelling] = useAction(CancelOrderDocument);
  const [checking, setChecking] = useState(false);
  const { id, title, buyerId } = order;
  const paid = isPaid(order);
  const [paidAtFirst] = useState(paid);

  async function submit(event: FormEvent) {
    event.preventDefault();
    setChecking(true);
    // A payment may have come since the page last asked. The page gets this answer too, and the wording follows.
    const { data, error } = await client.query(OrderDocument, { id });
    setChecking(false);
    if (error) return notifyFailure(describeError(error));
    if (data?.order && isPaid(data.order) !== paid) return;
    if (await cancel({ id }, { success: t('orders.cancelled') })) onClose();
  }

  return (
    <DialogForm
      action={t('orders.cancel')}
      dismiss={t('orders.keep')}
      danger
      busy={checking || cancelling}
      onSubmit={submit}
      onCancel={onClose}
    >
      <Text size="sm" fw={600}>
        {t('orders.subject', { title, buyerId })}
      </Text>
      <Warnings items={[paid && !paidAtFirst && t('orders.justPaid')]} />
      <Text size="sm">{paid ? t('orders.cancelPaidHint') : t('orders.cancelHint')}</Text>
    </DialogForm>
  );
}
