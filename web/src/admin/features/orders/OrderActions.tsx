import { Button, Text, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router';
import { randomKey } from '../../api/randomKey';
import { notifyFailure, useAction, type Refusal } from '../../api/useAction';
import { confirm } from '../../components/confirm';
import { GoodwillRefundButton, UndoRedemptionButton } from '../../components/corrections/Corrections';
import { DialogForm, FormDialog } from '../../components/FormDialog';
import { Warnings } from '../../components/Warnings';
import { useFormat } from '../../format/useFormat';
import { CancelForm } from './CancelForm';
import { ExtendButton } from './ExtendButton';
import { ConfirmPaymentDocument, RedeemOrderDocument, type OrderDetailsFragment } from './operations.generated';

function PaymentForm({ order: { id, price, status }, onClose }: { order: OrderDetailsFragment; onClose: () => void }) {
  const { t } = useTranslation();
  const format = useFormat();
  const [report, busy] = useAction(ConfirmPaymentDocument);
  const required = isNotEmpty(t('common.required'));
  const form = useForm({
    initialValues: { reference: '', amount: price.amount },
    validate: { reference: required, amount: required },
  });
  const typed = form.values.amount.trim();
  // What is no sum at all is left for the server to refuse.
  const differs = /^\d+(\.\d+)?$/.test(typed) && Number(typed) > 0 && Number(typed) !== Number(price.amount);
  const [warnedOf, setWarnedOf] = useState<string>();
  const warning =
    warnedOf === typed &&
    t('orders.wrongAmount', { amount: format.money({ ...price, amount: typed }), price: format.money(price) });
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
    if (differs && !warning) return setWarnedOf(typed);
    const variables = { id, reference: reference.trim(), amount: { amount: amount.trim(), currency: price.currency } };
    if (await report(variables, { onRefused, success: t('orders.paid') })) onClose();
  });
  return (
    <DialogForm
      action={warning ? t('orders.payAnyway') : t('orders.pay')}
      danger={Boolean(warning)}
      busy={busy}
      onSubmit={submit}
      onCancel={onClose}
    >
      {status === 'PENDING' && <Text size="sm">{t('orders.payHint')}</Text>}
      {status === 'EXPIRED' && <Text size="sm">{t('orders.payLateHint')}</Text>}
      <TextInput label={t('orders.by.paymentReference')} data-autofocus {...form.getInputProps('reference')} />
      <TextInput
        label={t('orders.amountIn', { currency: price.currency })}
        description={t('orders.amountHint')}
        inputMode="decimal"
        {...form.getInputProps('amount')}
      />
      <Warnings items={[warning, status !== 'PENDING' && status !== 'EXPIRED' && t('orders.noLongerUnpaid')]} />
    </DialogForm>
  );
}

/** The buttons that an order's state allows. */
export function OrderActions({ order }: { order: OrderDetailsFragment }) {
  const { t } = useTranslation();
  const [redeemCode, redeeming] = useAction(RedeemOrderDocument);
  const [dialog, setDialog] = useState<'pay' | 'cancel' | null>(null);
  const navigate = useNavigate();
  const [key] = useState(randomKey);
  const { id, status, code } = order;
  const close = () => setDialog(null);

  async function redeem() {
    // The till asks for the merchant and the bill.
    if (order.voucher.merchantGroup || order.minimumSpend) return navigate('/till', { state: { code } });
    const question = { title: t('orders.redeemTitle', { id }), message: t('orders.redeemHint'), action: t('orders.redeem') };
    if (code && (await confirm(question)))
      await redeemCode({ code, key: `${key}-${order.version}` }, { success: t('orders.redeemed') });
  }

  return (
    <>
      {order.cancellable && (
        <Button variant="default" c="var(--tone-red)" onClick={() => setDialog('cancel')}>
          {t('orders.cancel')}
        </Button>
      )}
      {status === 'REDEEMED' && !order.payments.some(({ goodwillRefund }) => goodwillRefund) && (
        <>
          {order.payments.some((payment) => payment.status === 'ACCEPTED') && <GoodwillRefundButton order={order} />}
          <UndoRedemptionButton order={order} />
        </>
      )}
      <ExtendButton order={order} />
      {(status === 'PENDING' || status === 'EXPIRED') && <Button onClick={() => setDialog('pay')}>{t('orders.pay')}</Button>}
      {status === 'CONFIRMED' && (
        <Button loading={redeeming} onClick={redeem}>
          {t('orders.redeem')}
        </Button>
      )}
      <FormDialog title={t('orders.cancelTitle', { id })} onClose={close}>
        {dialog === 'cancel' && <CancelForm order={order} onClose={close} />}
      </FormDialog>
      <FormDialog title={t('orders.payTitle', { id })} onClose={close}>
        {dialog === 'pay' && <PaymentForm order={order} onClose={close} />}
      </FormDialog>
    </>
  );
}
