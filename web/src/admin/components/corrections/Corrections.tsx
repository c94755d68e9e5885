import { Button, Text, TextInput, type ButtonProps } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Money, Order, Payment } from '../../../shared/schema.generated';
import { useAction } from '../../api/useAction';
import { typedAmount } from '../../format/money';
import { useFormat } from '../../format/useFormat';
import { DialogForm, FormDialog } from '../FormDialog';
import { Warnings } from '../Warnings';
import { RecordGoodwillRefundDocument, UndoRedemptionDocument, VoidPaymentDocument } from './operations.generated';

type Size = { size?: ButtonProps['size'] };

function DialogButton({ label, size, children }: Size & { label: string; children: (close: () => void) => ReactNode }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button variant="default" size={size} onClick={() => setOpen(true)}>
        {label}
      </Button>
      <FormDialog title={label} onClose={close}>
        {open && children(close)}
      </FormDialog>
    </>
  );
}

/** A form with the reason that every correction needs. `reasonField` has the props of its input. */
function useReasonForm(amount = '') {
  const { t } = useTranslation();
  const form = useForm({ initialValues: { reason: '', amount }, validate: { reason: isNotEmpty(t('common.required')) } });
  return { form, reasonField: { label: t('corrections.reason'), 'data-autofocus': true, ...form.getInputProps('reason') } };
}

interface UndoProps {
  order: Pick<Order, 'id' | 'version'>;
  onUndone?: () => void;
}

function UndoForm({ order, onUndone, onClose }: UndoProps & { onClose: () => void }) {
  const { t } = useTranslation();
  const [undo, busy] = useAction(UndoRedemptionDocument);
  const { form, reasonField } = useReasonForm();
  // The redemption that was on show when the dialog opened is the one to undo.
  const [version] = useState(order.version);
  const submit = form.onSubmit(async ({ reason }) => {
    if (!(await undo({ id: order.id, reason, version }, { form, success: t('corrections.undone') }))) return;
    onClose();
    onUndone?.();
  });
  return (
    <DialogForm action={t('corrections.undo')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <Text size="sm">{t('corrections.undoHint')}</Text>
      <TextInput {...reasonField} />
    </DialogForm>
  );
}

/** Takes back a redeemed order's redemption. */
export function UndoRedemptionButton({ size, ...props }: UndoProps & Size) {
  const { t } = useTranslation();
  return (
    <DialogButton label={t('corrections.undo')} size={size}>
      {(close) => <UndoForm {...props} onClose={close} />}
    </DialogButton>
  );
}

type PaidOrder = { id: string; price: Money };

function GoodwillForm({ order: { id, price }, onClose }: { order: PaidOrder; onClose: () => void }) {
  const { t } = useTranslation();
  const [refund, busy] = useAction(RecordGoodwillRefundDocument);
  const { form, reasonField } = useReasonForm(price.amount);
  const submit = form.onSubmit(async ({ reason, amount }) => {
    const variables = { id, reason, amount: { amount: typedAmount(amount), currency: price.currency } };
    if (await refund(variables, { form, success: t('corrections.refunded') })) onClose();
  });
  return (
    <DialogForm action={t('corrections.recordRefund')} danger busy={busy} onSubmit={submit} onCancel={onClose}>
      <Text size="sm">{t('corrections.goodwillHint')}</Text>
      <TextInput {...reasonField} />
      <TextInput
        label={t('corrections.amount', { currency: price.currency })}
        inputMode="decimal"
        {...form.getInputProps('amount')}
      />
    </DialogForm>
  );
}

/** Records that money was paid back for an order that was paid for and redeemed. */
export function GoodwillRefundButton({ order, size }: { order: PaidOrder } & Size) {
  const { t } = useTranslation();
  return (
    <DialogButton label={t('corrections.goodwill')} size={size}>
      {(close) => <GoodwillForm order={order} onClose={close} />}
    </DialogButton>
  );
}

interface VoidProps {
  orderId: string;
  payment: Pick<Payment, 'id' | 'status' | 'amount' | 'reference'>;
}

function VoidForm({ orderId, payment, onClose }: VoidProps & { onClose: () => void }) {
  const { t } = useTranslation();
  const format = useFormat();
  const [strikeOut, busy] = useAction(VoidPaymentDocument);
  const { form, reasonField } = useReasonForm();
  const submit = form.onSubmit(async ({ reason }) => {
    if (await strikeOut({ id: orderId, paymentId: payment.id, reason }, { form, success: t('corrections.voided') })) onClose();
  });
  return (
    <DialogForm action={t('corrections.void')} danger busy={busy} onSubmit={submit} onCancel={onClose}>
      <Text size="sm" fw={600}>{`${format.money(payment.amount)} · ${payment.reference}`}</Text>
      <Text size="sm">{t('corrections.voidHint')}</Text>
      <Warnings items={[payment.status === 'ACCEPTED' && t('corrections.voidCancels')]} />
      <TextInput {...reasonField} />
    </DialogForm>
  );
}

/** Strikes out a payment that is due for refund, or that confirmed an order which is still unused. */
export function VoidPaymentButton({ size, ...props }: VoidProps & Size) {
  const { t } = useTranslation();
  return (
    <DialogButton label={t('corrections.void')} size={size}>
      {(close) => <VoidForm {...props} onClose={close} />}
    </DialogButton>
  );
}
