import { Anchor, Checkbox, Group, NativeSelect, SimpleGrid, Stack, Switch, Text, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { formatWeekday, WEEKDAYS } from '../../../shared/hours';
import { useFormat } from '../../format/useFormat';
import type { Values } from './values';

/** A campaign that waves may copy. */
export interface Template {
  id: string;
  name: string;
  startsAt?: string;
  endsAt?: string;
}

/** What a series copies, and when. */
export function ScheduleFields({ form, templates }: { form: UseFormReturnType<Values>; templates: readonly Template[] }) {
  const { t, i18n } = useTranslation();
  const format = useFormat();
  const chosen = templates.find(({ id }) => id === form.values.templateCampaignId);
  const seconds = chosen?.startsAt && chosen.endsAt && (Date.parse(chosen.endsAt) - Date.parse(chosen.startsAt)) / 1000;
  return (
    <Stack gap="sm">
      <div>
        <NativeSelect
          label={t('series.template')}
          description={t('series.templateHint')}
          data={[
            { value: '', label: t('series.chooseTemplate') },
            ...templates.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          {...form.getInputProps('templateCampaignId')}
        />
        <Text size="sm" mt={4}>
          {seconds ? (
            t('series.lasts', { duration: format.duration(seconds) })
          ) : (
            <Anchor component={Link} to="/campaigns/new" target="_blank" underline="always" inherit>
              {t('series.newTemplate')}
            </Anchor>
          )}
        </Text>
      </div>
      <Checkbox.Group label={t('series.days')} {...form.getInputProps('days')}>
        <Group gap="sm" my={6}>
          {WEEKDAYS.map((day) => (
            <Checkbox key={day} value={day} label={formatWeekday(day, i18n.language)} />
          ))}
        </Group>
      </Checkbox.Group>
      <SimpleGrid cols={{ base: 1, sm: 3 }} spacing="sm">
        <TextInput type="time" label={t('series.time')} description={t('series.timeHint')} {...form.getInputProps('time')} />
        {(['from', 'until'] as const).map((name) => (
          <TextInput
            key={name}
            type="date"
            max="8999-12-31"
            name={name}
            label={t(`series.${name}`)}
            description={t(`series.${name}Hint`)}
            {...form.getInputProps(name)}
          />
        ))}
      </SimpleGrid>
      <Switch
        label={t('series.carryOver')}
        description={t('series.carryOverHint')}
        {...form.getInputProps('carryOver', { type: 'checkbox' })}
      />
    </Stack>
  );
}
