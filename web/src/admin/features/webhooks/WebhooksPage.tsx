import { Anchor, Button, Stack } from '@mantine/core';
import { Plus, Webhook } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { useQuery } from 'urql';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { FormDialog } from '../../components/FormDialog';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { SecretDialog, type Secret } from '../../components/SecretDialog';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import { EventTags } from './EventTags';
import { ReceiversDocument } from './operations.generated';
import { ReceiverForm } from './ReceiverForm';

/** The addresses that are told of events. */
export default function WebhooksPage() {
  const { t } = useTranslation();
  const format = useFormat();
  const query = useQuery({ query: ReceiversDocument });
  const [adding, setAdding] = useState(false);
  const [secret, setSecret] = useState<Secret | null>(null);
  const showSecret = (value: string) => setSecret({ title: t('webhooks.secret'), hint: t('webhooks.secretHint'), value });

  const add = (
    <Button leftSection={<Plus size={16} />} onClick={() => setAdding(true)}>
      {t('webhooks.add')}
    </Button>
  );
  return (
    <Page title={t('nav.webhooks')} description={t('webhooks.lead')} actions={add}>
      <Section flush>
        <QueryView query={query}>
          {({ webhooks }) =>
            webhooks.length === 0 ? (
              <Empty icon={Webhook} title={t('webhooks.empty')} hint={t('webhooks.emptyHint')} />
            ) : (
              <DataTable
                label={t('nav.webhooks')}
                rows={webhooks}
                rowKey={({ id }) => id}
                columns={[
                  {
                    header: t('webhooks.receiver'),
                    primary: true,
                    cell: ({ id, url, events }) => (
                      <Stack gap={6} align="flex-start">
                        <Anchor component={Link} to={`/webhooks/${id}`} fw={600}>
                          {url}
                        </Anchor>
                        <EventTags events={events} />
                      </Stack>
                    ),
                  },
                  {
                    header: t('webhooks.added'),
                    cell: ({ createdAt }) => <span className="nowrap">{format.time(createdAt)}</span>,
                  },
                ]}
              />
            )
          }
        </QueryView>
      </Section>
      <FormDialog title={t('webhooks.add')} onClose={() => setAdding(false)}>
        {adding && <ReceiverForm onSecret={showSecret} onClose={() => setAdding(false)} />}
      </FormDialog>
      <SecretDialog secret={secret} onClose={() => setSecret(null)} />
    </Page>
  );
}
