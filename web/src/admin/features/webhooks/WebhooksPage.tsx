import { Anchor, Button, Group, Stack, Text } from '@mantine/core';
import { Plus, Webhook } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { FormDialog } from '../../components/FormDialog';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import { EventTags } from './EventTags';
import { FailingTag, HEALTH_POLL_MS } from './Health';
import { ReceiversDocument } from './operations.generated';
import { ReceiverForm } from './ReceiverForm';

/** The addresses that are told of events. */
export default function WebhooksPage() {
  const { t } = useTranslation();
  const format = useFormat();
  const query = useQuery({ query: ReceiversDocument });
  usePolling(query, HEALTH_POLL_MS);
  const [adding, setAdding] = useState(false);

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
                    cell: (receiver) => (
                      <Stack gap={6} align="flex-start">
                        <Anchor component={Link} to={`/webhooks/${receiver.id}`} fw={600}>
                          {receiver.displayUrl}
                        </Anchor>
                        {receiver.failingSince && (
                          <Group gap={6}>
                            <FailingTag {...receiver} />
                            <Text size="xs">
                              {t('webhooks.since', { time: format.time(receiver.failingSince), cause: receiver.lastFailure })}
                            </Text>
                          </Group>
                        )}
                        <EventTags events={receiver.events} />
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
        {adding && <ReceiverForm onClose={() => setAdding(false)} />}
      </FormDialog>
    </Page>
  );
}
