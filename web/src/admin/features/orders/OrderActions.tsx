import { Button, Text, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { randomKey } from '../../api/randomKey';
import { notifyFailure, useAction, type Refusal } from '../../api/useAction';
import { confirm } from '../../components/confirm';
import { DialogForm, FormDialog } from '../../components/FormDialog';
import {
  CancelOrderDocument,
  ConfirmPaymentDocument,
  RedeemOrderDocument,
  type OrderDetailsFragment,
} from './operations.generated';

function PaymentForm({ order: { id, price, status }, onClose }: { order: OrderDetailsFragment; onClose: () => void }) {
  const { t } = useTranslation();
  const [report, busy] = useAction(ConfirmPaymentDocument);
  const required = isNotEmpty(t('common.required'));
  const form = useForm({
    initialValues: { reference: '', amount: price.amount },
    validate: { reference: required, amount: required },
  });
  function onRefused(refusals: Refusal[]) {
    for (const { code, field, message } of refusals) {
      if (code === 'INVALID_INPUT') {
        form.setFieldError(field?.[0] === 'amount' ? 'amount' : 'reference', message);
      } else {
        // The payment is kept, as a refund that is due. A corrected amount would get the same answer.
        notifyFailure(message);
        onClose();
      }
    }
  }
  const submit = form.onSubmit(async ({ reference, amount }) => {
    const variables = { id, reference: reference.trim(), amount: { amount: amount.trim(), currency: price.currency } };
    if (await report(variables, { onRefused, success: t('orders.paid') })) onClose();
  });
  return (
    <DialogForm action={t('orders.pay')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <Text size="sm">{status === 'EXPIRED' ? t('orders.payLateHint') : t('orders.payHint')}</Text>
      <TextInput label={t('orders.by.paymentReference')} data-autofocus {...form.getInputProps('reference')} />
      <TextInput
        label={t('orders.amountIn', { currency: price.currency })}
        description={t('orders.amountHint')}
        inputMode="decimal"
        {...form.getInputProps('amount')}
      />
    </DialogForm>
  );
}

/** The buttons that an order's state allows. */
export function OrderActions({ order }: { order: OrderDetailsFragment }) {
  const { t } = useTranslation();
  const [cancelOrder, cancelling] = useAction(CancelOrderDocument);
  const [redeemCode, redeeming] = useAction(RedeemOrderDocument);
  const [paying, setPaying] = useState(false);
  const [key] = useState(randomKey);
  const { id, status, code } = order;
  const close = () => setPaying(false);

  async function cancel() {
    const paid = order.payments.some((payment) => payment.status === 'ACCEPTED');
    const message = paid ? t('orders.cancelPaidHint') : t('orders.cancelHint');
    const question = { title: t('orders.cancelTitle'), message, action: t('orders.cancel'), dismiss: t('orders.keep') };
    if (await confirm({ ...question, danger: true })) await cancelOrder({ id }, { success: t('orders.cancelled') });
  }
  async function redeem() {
    const question = { title: t('orders.redeemTitle'), message: t('orders.redeemHint'), action: t('orders.redeem') };
    if (code && (await confirm(question))) await redeemCode({ code, key }, { success: t('orders.redeemed') });
  }

  return (
    <>
      {order.cancellable && (
        <Button variant="default" c="var(--tone-red)" loading={cancelling} onClick={cancel}>
          {t('orders.cancel')}
        </Button>
      )}
      {(status === 'PENDING' || status === 'EXPIRED') && <Button onClick={() => setPaying(true)}>{t('orders.pay')}</Button>}
      {status === 'CONFIRMED' && (
        <Button loading={redeeming} onClick={redeem}>
          {t('orders.redeem')}
        </Button>
      )}
      <FormDialog title={t('orders.pay')} onClose={close}>
        {paying && <PaymentForm order={order} onClose={close} />}
      </FormDialog>
    </>
  );
}
