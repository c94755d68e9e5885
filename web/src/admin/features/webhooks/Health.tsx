import { Alert } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Tag } from '../../components/StatusBadge';
import { useFormat } from '../../format/useFormat';
import type { ReceiverFragment } from './operations.generated';

/** How often the pages look for a change in a receiver's health. */
export const HEALTH_POLL_MS = 3000;

/** Marks a receiver whose latest attempts have failed. */
export function FailingTag({ failingSince }: ReceiverFragment) {
  const { t } = useTranslation();
  return failingSince && <Tag tone="red">{t('webhooks.failing')}</Tag>;
}

/** Says since when a receiver has been failing, why, and what becomes of its events. */
export function FailingAlert({ failingSince, lastFailure }: ReceiverFragment) {
  const { t } = useTranslation();
  const format = useFormat();
  if (!failingSince) return null;
  return (
    <Alert color="red" icon={<TriangleAlert size={18} />} title={t('webhooks.failingSince', { time: format.time(failingSince) })}>
      {t('webhooks.failingHint', { cause: lastFailure })}
    </Alert>
  );
}
