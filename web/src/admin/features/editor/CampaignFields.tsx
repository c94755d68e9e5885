import { NativeSelect, Radio, SimpleGrid, Stack, Switch, Textarea, TextInput } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { PictureField } from '../../components/pictures/PictureField';
import { Section } from '../../components/Section';
import { useSeriesChoices } from '../../components/series/useSeriesChoices';
import { TimeField } from '../../components/TimeField';
import type { EditorForm } from './values';
import { ZoneField } from './ZoneField';

/** The campaign's own fields. Once anyone has entered a queue, the way of selling is fixed. */
export function CampaignFields({ form, entered }: { form: EditorForm; entered: boolean }) {
  const { t } = useTranslation();
  const { values } = form;
  const series = useSeriesChoices();
  const time = (name: 'startsAt' | 'endsAt' | 'drawAt') => ({
    label: t(`editor.${name}`),
    zone: values.timeZone,
    value: values[name],
    error: form.errors[name],
    onChange: (value: typeof values.startsAt) => form.setFieldValue(name, value),
  });
  return (
    <>
      <Section title={t('editor.details')}>
        <Stack gap="sm">
          <TextInput label={t('common.name')} {...form.getInputProps('name')} />
          <Textarea label={t('editor.description')} rows={2} resize="vertical" {...form.getInputProps('description')} />
          <PictureField kind="campaign" value={values.picture} onChange={(picture) => form.setFieldValue('picture', picture)} />
          <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
            <TimeField {...time('startsAt')} />
            <TimeField {...time('endsAt')} />
          </SimpleGrid>
          <ZoneField form={form} />
          <TextInput
            label={t('editor.externalId')}
            description={t('editor.externalIdHint')}
            {...form.getInputProps('externalId')}
          />
        </Stack>
      </Section>
      <Section title={t('editor.selling')} description={entered && t('editor.entered')}>
        <Stack>
          <Radio.Group aria-label={t('editor.selling')} {...form.getInputProps('allocation')}>
            <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
              <Radio
                value="FIRST_COME"
                disabled={entered}
                label={t('editor.firstCome')}
                description={t('editor.firstComeHint')}
              />
              <Radio value="DRAW" disabled={entered} label={t('campaign.draw')} description={t('editor.drawHint')} />
            </SimpleGrid>
          </Radio.Group>
          {values.allocation === 'DRAW' && (
            <TimeField {...time('drawAt')} description={t('editor.drawAtHint')} disabled={entered} />
          )}
          <Switch
            label={t('campaign.waitingList')}
            description={t('editor.waitingListHint')}
            {...form.getInputProps('waitingList', { type: 'checkbox' })}
          />
          <Switch
            label={t('campaign.invitedOnly')}
            description={t('editor.invitedOnlyHint')}
            {...form.getInputProps('invitedOnly', { type: 'checkbox' })}
          />
          <TextInput
            label={t('editor.campaignLimit')}
            description={t('editor.campaignLimitHint')}
            inputMode="numeric"
            {...form.getInputProps('perBuyerLimit')}
          />
          {series.length > 0 && (
            <NativeSelect
              label={t('series.one')}
              description={t('series.editorHint')}
              data={[{ value: '', label: t('common.none') }, ...series.map(({ id, name }) => ({ value: id, label: name }))]}
              {...form.getInputProps('seriesId')}
            />
          )}
          <TextInput
            label={t('editor.checkoutUrl')}
            description={t('editor.checkoutUrlHint')}
            inputMode="url"
            placeholder="https://shop.example/pay?order={orderId}"
            {...form.getInputProps('checkoutUrl')}
          />
        </Stack>
      </Section>
    </>
  );
}
