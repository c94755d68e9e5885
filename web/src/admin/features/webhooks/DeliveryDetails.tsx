import { Code, Stack, Title } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { CopyText } from '../../components/CopyText';
import { Facts } from '../../components/Facts';
import { Tag } from '../../components/StatusBadge';
import { useFormat } from '../../format/useFormat';
import type { DeliveryFragment } from './operations.generated';

const tones = { PENDING: 'yellow', DELIVERED: 'green', FAILED: 'red' } as const;

/** Where a delivery stands. */
export function DeliveryTag({ status }: DeliveryFragment) {
  const { t } = useTranslation();
  return <Tag tone={tones[status]}>{t(`webhooks.status.${status}`)}</Tag>;
}

function Excerpt({ title, text }: { title: string; text: string }) {
  return (
    <Stack gap={6}>
      <Title order={3}>{title}</Title>
      <Code block style={{ whiteSpace: 'pre-wrap' }}>
        {text}
      </Code>
    </Stack>
  );
}

/** What was sent, and what came back. */
export function DeliveryDetails({ delivery }: { delivery: DeliveryFragment }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { messageId, attempts, lastAttemptAt, nextAttemptAt, responseStatus, response, body } = delivery;
  return (
    <Stack>
      <Facts
        items={[
          [t('common.status'), <DeliveryTag key="status" {...delivery} />],
          ['webhook-id', <CopyText key="id" value={messageId} />],
          [t('webhooks.attempts'), format.number(attempts)],
          [t('webhooks.lastAttempt'), lastAttemptAt && format.time(lastAttemptAt)],
          [t('webhooks.nextAttempt'), nextAttemptAt && format.time(nextAttemptAt)],
          [t('webhooks.answer'), responseStatus && `HTTP ${responseStatus}`],
        ]}
      />
      {response && <Excerpt title={responseStatus ? t('webhooks.answerBody') : t('webhooks.noAnswer')} text={response} />}
      <Excerpt title={t('webhooks.body')} text={JSON.stringify(JSON.parse(body), null, 2)} />
    </Stack>
  );
}
