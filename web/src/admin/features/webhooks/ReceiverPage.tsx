import { Button, Group } from '@mantine/core';
import { Send } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useNavigate, useParams } from 'react-router';
import { useQuery } from 'urql';
import { useAction } from '../../api/useAction';
import { confirm } from '../../components/confirm';
import { Facts } from '../../components/Facts';
import { FormDialog } from '../../components/FormDialog';
import { NotFound } from '../../components/NotFound';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { SecretDialog, type Secret } from '../../components/SecretDialog';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import { Deliveries } from './Deliveries';
import { EventTags } from './EventTags';
import {
  DeleteReceiverDocument,
  ReceiversDocument,
  RotateSecretDocument,
  SendTestDocument,
  type ReceiverFragment,
} from './operations.generated';
import { ReceiverForm } from './ReceiverForm';

function Receiver({ receiver }: { receiver: ReceiverFragment }) {
  const { id, url, events, createdAt } = receiver;
  const { t } = useTranslation();
  const format = useFormat();
  const navigate = useNavigate();
  const [sendTest, sending] = useAction(SendTestDocument);
  const [rotateSecret] = useAction(RotateSecretDocument);
  const [deleteReceiver] = useAction(DeleteReceiverDocument);
  const [editing, setEditing] = useState(false);
  const [secret, setSecret] = useState<Secret | null>(null);

  async function rotate() {
    const question = { title: t('webhooks.rotateTitle'), message: t('webhooks.rotateHint'), action: t('webhooks.rotate') };
    const value = (await confirm(question)) && (await rotateSecret({ id }))?.secret;
    if (value) setSecret({ title: t('webhooks.secret'), hint: t('webhooks.secretHint'), value });
  }

  async function remove() {
    const question = { title: t('webhooks.deleteTitle'), message: t('webhooks.deleteHint'), action: t('common.delete') };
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
      <Button variant="default" size="xs" onClick={() => void rotate()}>
        {t('webhooks.rotate')}
      </Button>
      <Button variant="default" size="xs" c="var(--tone-red)" onClick={() => void remove()}>
        {t('common.delete')}
      </Button>
    </Group>
  );
  return (
    <Page title={url} back={{ to: '/webhooks', label: t('nav.webhooks') }} actions={test}>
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
      <SecretDialog secret={secret} onClose={() => setSecret(null)} />
    </Page>
  );
}

/** One receiver, with what has been sent to it. */
export default function ReceiverPage() {
  const { id } = useParams();
  const query = useQuery({ query: ReceiversDocument });
  return (
    <QueryView query={query}>
      {({ webhooks }) => {
        const receiver = webhooks.find((webhook) => webhook.id === id);
        return receiver ? <Receiver receiver={receiver} /> : <NotFound />;
      }}
    </QueryView>
  );
}
