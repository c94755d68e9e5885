import { Button, Chip, CloseButton, Group, Input, Paper, Stack, Text, TextInput } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { formatWeekday, WEEKDAYS } from '../../../shared/hours';
import type { Hours } from '../../../shared/schema.generated';

const FIRST_OFFERED: Hours = { days: WEEKDAYS.slice(0, 5), from: '09:00', until: '17:00' };

interface SpanProps {
  span: Hours;
  name: string;
  invalid: boolean;
  onChange: (span: Hours) => void;
  onRemove: () => void;
}

function Span({ span, name, invalid, onChange, onRemove }: SpanProps) {
  const { t, i18n } = useTranslation();
  const clock = (end: 'from' | 'until') => (
    <TextInput
      type="time"
      label={t(`terms.${end}`)}
      value={span[end]}
      error={invalid}
      onChange={({ currentTarget }) => onChange({ ...span, [end]: currentTarget.value })}
    />
  );
  return (
    <Paper withBorder p="xs" role="group" aria-label={name}>
      <Group justify="space-between" align="flex-start" wrap="nowrap" gap="xs">
        <Chip.Group
          multiple
          value={span.days}
          onChange={(chosen) => onChange({ ...span, days: WEEKDAYS.filter((day) => chosen.includes(day)) })}
        >
          <Group gap={6} data-repeatable>
            {WEEKDAYS.map((day) => (
              <Chip key={day} value={day}>
                {formatWeekday(day, i18n.language)}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
        <CloseButton aria-label={`${t('common.remove')}: ${name}`} onClick={onRemove} />
      </Group>
      <Group mt="xs" gap="xs" align="flex-end">
        {clock('from')}
        {clock('until')}
        {span.until && span.until <= span.from && (
          <Text size="sm" c="dimmed" pb={8}>
            {t('terms.nextDay')}
          </Text>
        )}
      </Group>
    </Paper>
  );
}

interface Props {
  value: Hours[];
  zone: string;
  error: ReactNode;
  onChange: (hours: Hours[]) => void;
}

/** The days and hours on which a voucher can be used. */
export function HoursField({ value, zone, error, onChange }: Props) {
  const { t } = useTranslation();
  return (
    <Stack gap={6}>
      <div>
        <Input.Label labelElement="div">{t('terms.hours')}</Input.Label>
        <Input.Description>{value.length > 0 ? t('terms.hoursHint', { zone }) : t('terms.anyHour')}</Input.Description>
      </div>
      {value.map((span, index) => (
        <Span
          key={index}
          span={span}
          name={t('terms.span', { number: index + 1 })}
          invalid={Boolean(error)}
          onChange={(changed) => onChange(value.map((old, at) => (at === index ? changed : old)))}
          onRemove={() => onChange(value.filter((_, at) => at !== index))}
        />
      ))}
      {error && <Input.Error role="alert">{error}</Input.Error>}
      <Group>
        <Button variant="default" size="xs" leftSection={<Plus size={14} />} onClick={() => onChange([...value, FIRST_OFFERED])}>
          {t('terms.addHours')}
        </Button>
      </Group>
    </Stack>
  );
}
