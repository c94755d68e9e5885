import { Group, Radio, Text, TextInput } from '@mantine/core';
import { matches, useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { DialogForm } from '../../components/FormDialog';
import { AdjustStockDocument, type StockRowFragment } from './operations.generated';

/** Adds or removes units. It sends the difference, so sales made meanwhile stand. */
export function AdjustForm({ voucher, onClose }: { voucher: StockRowFragment; onClose: () => void }) {
  const { t } = useTranslation();
  const [adjust, busy] = useAction(AdjustStockDocument);
  const imported = voucher.codeSource === 'IMPORTED';
  const form = useForm({
    initialValues: { direction: imported ? 'remove' : 'add', delta: '' },
    validate: { delta: matches(/^\s*[1-9]\d{0,8}\s*$/, t('stock.unitsInvalid')) },
  });
  const adding = form.values.direction === 'add';
  const submit = form.onSubmit(async (values) => {
    const delta = Number(values.delta) * (adding ? 1 : -1);
    if (await adjust({ id: voucher.id, delta }, { form, success: t('stock.adjusted') })) onClose();
  });
  return (
    <DialogForm action={adding ? t('stock.add') : t('stock.remove')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <Text size="sm">{t('stock.now', { remaining: voucher.remaining, stock: voucher.stock })}</Text>
      {!imported && (
        <Radio.Group aria-label={t('stock.adjust')} {...form.getInputProps('direction')}>
          <Group>
            <Radio value="add" label={t('common.add')} />
            <Radio value="remove" label={t('common.remove')} />
          </Group>
        </Radio.Group>
      )}
      <TextInput
        label={t('stock.units')}
        description={imported ? t('stock.withdrawHint') : adding ? t('stock.addHint') : t('stock.removeHint')}
        inputMode="numeric"
        data-autofocus
        {...form.getInputProps('delta')}
      />
    </DialogForm>
  );
}
