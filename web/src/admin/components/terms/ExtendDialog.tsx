import { Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { notifySuccess, useAction } from '../../api/useAction';
import { useFormat } from '../../format/useFormat';
import { instantOf, timeProblem, toWallTime } from '../../format/zoned';
import { DialogForm, FormDialog } from '../FormDialog';
import { TimeField } from '../TimeField';
import { ExtendValidityDocument } from './operations.generated';

/** One order, or all of a voucher's unused ones. */
export interface ExtendTarget {
  orderId?: string;
  voucherId?: string;
  title: string;
  /** The campaign's, in which the new time is entered. */
  timeZone: string;
  /** The order's present end. */
  validUntil?: string | null;
}

function ExtendForm({ target, onClose }: { target: ExtendTarget; onClose: () => void }) {
  const { t } = useTranslation();
  const format = useFormat();
  const [extend, busy] = useAction(ExtendValidityDocument);
  const { orderId, voucherId, timeZone } = target;
  const form = useForm({ initialValues: { validUntil: toWallTime(target.validUntil, timeZone) } });

  const submit = form.onSubmit(async (values) => {
    const validUntil = instantOf(values.validUntil, timeZone);
    if (!validUntil) return form.setFieldError('validUntil', t(timeProblem(values.validUntil, timeZone, true) ?? ''));
    const extended = await extend({ orderId, voucherId, validUntil }, { form });
    if (!extended) return;
    notifySuccess(extended.changed > 0 ? t('terms.extended', { count: extended.changed }) : t('terms.noneExtended'));
    onClose();
  });

  return (
    <DialogForm action={t('terms.extend')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <Text size="sm">
        {target.validUntil
          ? t('terms.extendOrderHint', { time: format.time(target.validUntil, timeZone) })
          : t('terms.extendVoucherHint')}
      </Text>
      <TimeField
        label={t('terms.newEnd')}
        description={t('terms.newEndHint', { zone: timeZone })}
        zone={timeZone}
        value={form.values.validUntil}
        error={form.errors.validUntil}
        onChange={(time) => form.setFieldValue('validUntil', time)}
      />
    </DialogForm>
  );
}

/** Asks for a later end of validity, and sets it. It is open while it has a target. */
export function ExtendDialog({ target, onClose }: { target: ExtendTarget | null; onClose: () => void }) {
  const { t } = useTranslation();
  return (
    <FormDialog title={t('terms.extendTitle', { title: target?.title })} onClose={onClose}>
      {target && <ExtendForm target={target} onClose={onClose} />}
    </FormDialog>
  );
}
