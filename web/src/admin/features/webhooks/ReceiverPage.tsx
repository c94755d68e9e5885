import { Button, Group } from '@mantine/core';
import { Send } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useNavigate, useParams } from 'react-router';
import { useAction } from '../../api/useAction';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { confirm } from '../../components/confirm';
import { Facts } from '../../components/Facts';
import { FormDialog } from '../../components/FormDialog';
import { NotFound } from '../../components/NotFound';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { showSecret } from '../../components/SecretDialog';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import { Deliveries } from './Deliveries';
import { EventTags } from './EventTags';
import { FailingAlert, FailingTag, HEALTH_POLL_MS } from './Health';
import {
  DeleteReceiverDocument,
  ReceiversDocument,
  RotateSecretDocument,
  SendTestDocument,
  type ReceiverFragment,
} from './operations.generated';
import { ReceiverForm } from './ReceiverForm';

function Receiver({ receiver }: { receiver: ReceiverFragment }) {
  const { id, displayUrl, events, createdAt } = receiver;
  const { t } = useTranslation();
  const format = useFormat();
  const navigate = useNavigate();
  const [sendTest, sending] = useAction(SendTestDocument);
  const [rotateSecret, rotating] = useAction(RotateSecretDocument);
  const [deleteReceiver] = useAction(DeleteReceiverDocument);
  const [editing, setEditing] = useState(false);

  async function rotate() {
    const question = {
      title: t('webhooks.rotateTitle', { url: displayUrl }),
      message: t('webhooks.rotateHint'),
      action: t('webhooks.rotate'),
    };
    const value = (await confirm(question)) && (await rotateSecret({ id }))?.secret;
    if (value) showSecret({ title: t('webhooks.secret'), hint: t('webhooks.secretHint'), value });
  }

  async function remove() {
    const question = {
      title: t('webhooks.deleteTitle', { url: displayUrl }),
      message: t('webhooks.deleteHint'),
      action: t('common.delete'),
    };
    if (!(await confirm({ ...question, danger: true }))) return;
    if (await deleteReceiver({ id }, { success: t('webhooks.deleted'), refetch: false })) await navigate('/webhooks');
  }

  const test = (
    <Button
      leftSection={<Send size={16} />}
      loading={sending}
      onClick={() => void sendTest({ id }, { success: t('webhooks.testQueued') })}
    >
      {t('webhooks.sendTest')}
    </Button>
  );
  const settings = (
    <Group gap={6}>
      <Button variant="default" size="xs" onClick={() => setEditing(true)}>
        {t('common.edit')}
      </Button>
      <Button variant="default" size="xs" loading={rotating} onClick={() => void rotate()}>
        {t('webhooks.rotate')}
      </Button>
      <Button variant="default" size="xs" c="var(--tone-red)" onClick={() => void remove()}>
        {t('common.delete')}
      </Button>
    </Group>
  );
  return (
    <Page
      title={displayUrl}
      badge={<FailingTag {...receiver} />}
      back={{ to: '/webhooks', label: t('nav.webhooks') }}
      actions={test}
    >
      <FailingAlert {...receiver} />
      <Section title={t('webhooks.receiver')} actions={settings}>
        <Facts
          items={[
            [t('webhooks.events'), <EventTags key="events" events={events} />],
            [t('webhooks.added'), format.time(createdAt)],
          ]}
        />
      </Section>
      <Deliveries webhookId={id} />
      <FormDialog title={t('webhooks.edit')} onClose={() => setEditing(false)}>
        {editing && <ReceiverForm receiver={receiver} onClose={() => setEditing(false)} />}
      </FormDialog>
    </Page>
  );
}

/** One receiver, with what has been sent to it. */
export default function ReceiverPage() {
  const { id } = useParams();
  const query = useQuery({ query: ReceiversDocument });
  usePolling(query, HEALTH_POLL_MS);
  return (
    <QueryView query={query}>
      {({ webhooks }) => {
        const receiver = webhooks.find((webhook) => webhook.id === id);
        return receiver ? <Receiver receiver={receiver} /> : <NotFound />;
      }}
    </QueryView>
  );
}
