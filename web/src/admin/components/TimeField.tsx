import { Radio, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { readWallTime, type WallTime } from '../format/zoned';

interface Props {
  label: string;
  description?: string;
  zone: string;
  value: WallTime;
  onChange: (value: WallTime) => void;
  error?: ReactNode;
  disabled?: boolean;
}

/** A date and time on the clocks of a zone. It refuses a time that they skip, and asks about one that they show twice. */
export function TimeField({ zone, value, onChange, error, ...field }: Props) {
  const { t } = useTranslation();
  const reading = readWallTime(value, zone);
  return (
    <Stack gap={6}>
      <TextInput
        {...field}
        type="datetime-local"
        max="9999-12-31T23:59"
        step={value.local.length > 16 ? 1 : 60}
        value={value.local}
        error={reading.kind === 'skipped' ? t('time.skipped') : error}
        onChange={({ currentTarget }) => onChange({ local: currentTarget.value, partial: currentTarget.validity.badInput })}
        // Typing part of a time into a blank field fires no change.
        onBlur={({ currentTarget: { validity } }) => {
          if (validity.badInput !== Boolean(value.partial)) onChange({ local: value.local, partial: validity.badInput });
        }}
      />
      {reading.kind === 'twice' && (
        <Radio.Group
          label={t('time.which')}
          value={value.choice ?? null}
          onChange={(choice) => onChange({ local: value.local, choice: choice === 'later' ? 'later' : 'earlier' })}
        >
          <Stack gap={6} mt={6}>
            <Radio value="earlier" label={t('time.earlier', { offset: reading.offsets.earlier })} />
            <Radio value="later" label={t('time.later', { offset: reading.offsets.later })} />
          </Stack>
        </Radio.Group>
      )}
    </Stack>
  );
}
