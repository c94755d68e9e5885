import { Button, Checkbox, Divider, Group, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Warnings } from '../../components/Warnings';
import { HoursField } from './HoursField';
import { termsValues } from './terms';
import { padAmount, type EditorForm, type VoucherValues } from './values';

const hasTerms = (voucher: VoucherValues) =>
  Object.entries(termsValues()).some(([name, unset]) => String(voucher[name as keyof VoucherValues]) !== String(unset));

/** A voucher's terms of use. Most have none, so the fields start behind a button. */
export function TermsFields({ form, voucher, index }: { form: EditorForm; voucher: VoucherValues; index: number }) {
  const { t } = useTranslation();
  const [shown, setShown] = useState(false);
  if (!shown && hasTerms(voucher)) setShown(true);
  if (!shown) {
    return (
      <Group>
        <Button variant="default" size="xs" onClick={() => setShown(true)}>
          {t('terms.add')}
        </Button>
      </Group>
    );
  }

  const path = (name: string) => `vouchers.${index}.${name}`;
  const currency = voucher.minimumCurrency ?? voucher.faceCurrency ?? voucher.currency;
  const imported = voucher.codeSource === 'IMPORTED';
  const option = (name: 'returnWhenLapsed' | 'buyerMayReturn') => (
    <Checkbox
      label={t(`terms.${name}`)}
      description={imported ? t('terms.notForImported') : t(`terms.${name}Hint`)}
      {...form.getInputProps(path(name), { type: 'checkbox' })}
      checked={voucher[name] && !imported}
      disabled={imported}
    />
  );
  const neverLapses = !voucher.validDays.trim() && !voucher.validUntil.local;
  return (
    <Stack gap="sm">
      <Divider label={t('terms.title')} labelPosition="left" />
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
        <TextInput
          label={t('terms.validDays')}
          description={t('terms.validDaysHint')}
          inputMode="numeric"
          {...form.getInputProps(path('validDays'))}
        />
        <TextInput
          label={t('terms.minimumSpend')}
          description={t('terms.minimumSpendHint')}
          inputMode="decimal"
          rightSection={<span className="unit">{currency}</span>}
          rightSectionWidth={48}
          {...form.getInputProps(path('minimumSpend'))}
          onBlur={() => {
            const padded = padAmount(voucher.minimumSpend, currency);
            if (padded !== voucher.minimumSpend) form.setFieldValue(path('minimumSpend'), padded);
          }}
        />
      </SimpleGrid>
      <HoursField
        value={voucher.hours}
        zone={form.values.timeZone}
        error={form.errors[path('hours')]}
        onChange={(hours) => form.setFieldValue(path('hours'), hours)}
      />
      {option('returnWhenLapsed')}
      {option('buyerMayReturn')}
      <Warnings items={[voucher.returnWhenLapsed && !imported && neverLapses && t('terms.neverLapses')]} />
    </Stack>
  );
}
