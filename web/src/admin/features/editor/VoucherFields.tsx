import { Group, NativeSelect, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import type { Merchant } from '../../../shared/schema.generated';
import { useSession } from '../../api/session';
import { PictureField } from '../../components/pictures/PictureField';
import { TimeField } from '../../components/TimeField';
import { Warnings } from '../../components/Warnings';
import { instantOf, type WallTime } from '../../format/zoned';
import { TermsFields } from './TermsFields';
import { HOLD_UNITS, padAmount, type EditorForm, type VoucherValues } from './values';

const CURRENCIES = Intl.supportedValuesOf('currency');

interface Props {
  form: EditorForm;
  voucher: VoucherValues;
  /** Its place in the form. */
  index: number;
  merchants: readonly Merchant[];
}

/** One voucher's fields. */
export function VoucherFields({ form, voucher, index, merchants }: Props) {
  const { t } = useTranslation();
  const { clockOffsetMs } = useSession();
  const { saved, currency, faceCurrency } = voucher;
  const path = (name: string) => `vouchers.${index}.${name}`;
  const field = (name: keyof typeof voucher) => ({ label: t(`editor.${name}`), ...form.getInputProps(path(name)) });
  const amount = (name: 'price' | 'faceValue', code: string) => ({
    ...field(name),
    inputMode: 'decimal' as const,
    description: t(`editor.${name}Hint`),
    rightSection: <span className="unit">{code}</span>,
    rightSectionWidth: 48,
    onBlur: () => {
      const padded = padAmount(voucher[name], code);
      if (padded !== voucher[name]) form.setFieldValue(path(name), padded);
    },
  });
  const time = (name: 'validFrom' | 'validUntil') => ({
    label: t(`editor.${name}`),
    description: t(`editor.${name}Hint`),
    zone: form.values.timeZone,
    value: voucher[name],
    error: form.errors[path(name)],
    onChange: (value: WallTime) => form.setFieldValue(path(name), value),
  });
  function changeCurrency(code: string) {
    form.setFieldValue(path('currency'), code);
    form.setFieldValue(path('price'), padAmount(voucher.price, code));
    form.setFieldValue(path('faceValue'), padAmount(voucher.faceValue, faceCurrency ?? code));
  }
  const imported = voucher.codeSource === 'IMPORTED';
  const validUntil = instantOf(voucher.validUntil, form.values.timeZone);
  const lapsed = validUntil !== null && Date.parse(validUntil) <= Date.now() + clockOffsetMs;
  return (
    <Stack gap="sm">
      <TextInput {...field('title')} />
      <Textarea rows={2} resize="vertical" {...field('description')} />
      <PictureField kind="voucher" value={voucher.picture} onChange={(picture) => form.setFieldValue(path('picture'), picture)} />
      <SimpleGrid cols={{ base: 1, sm: 3 }} spacing="sm">
        <NativeSelect
          {...field('currency')}
          data={CURRENCIES.includes(currency) ? CURRENCIES : [currency, ...CURRENCIES]}
          onChange={(event) => changeCurrency(event.currentTarget.value)}
        />
        <TextInput {...amount('price', currency)} />
        <TextInput {...amount('faceValue', faceCurrency ?? currency)} />
        <NativeSelect
          {...field('codeSource')}
          disabled={Boolean(saved)}
          data={['GENERATED', 'IMPORTED'].map((value) => ({ value, label: t(`editor.codeSource.${value}`) }))}
        />
        <TextInput
          {...field('stock')}
          inputMode="numeric"
          disabled={Boolean(saved) || imported}
          value={imported && !saved ? '0' : voucher.stock}
          description={imported ? t('editor.stockImported') : saved && t('editor.stockSaved')}
        />
        <TextInput inputMode="numeric" {...field('perBuyerLimit')} />
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
        <Group gap={6} align="flex-start" wrap="nowrap">
          <TextInput flex={1} inputMode="numeric" description={t('editor.holdHint')} {...field('hold')} />
          <NativeSelect
            {...field('holdUnit')}
            data={Object.keys(HOLD_UNITS).map((value) => ({ value, label: t(`editor.unit.${value}`) }))}
          />
        </Group>
        <NativeSelect
          {...field('merchantId')}
          description={t('editor.merchantHint')}
          data={[{ value: '', label: t('common.none') }, ...merchants.map(({ id, name }) => ({ value: id, label: name }))]}
        />
        <TimeField {...time('validFrom')} />
        <TimeField {...time('validUntil')} />
      </SimpleGrid>
      <Warnings items={[lapsed && t('editor.lapsed')]} />
      <TermsFields form={form} voucher={voucher} index={index} />
    </Stack>
  );
}
