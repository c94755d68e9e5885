import { Modal, NativeSelect, Text } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { DeliveryStatus } from '../../../shared/schema.generated';
import { useAction } from '../../api/useAction';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { Pager } from '../../components/Pager';
import { QueryView } from '../../components/QueryView';
import { RowActions } from '../../components/RowActions';
import { Section } from '../../components/Section';
import { usePaging, useUrlFilters } from '../../components/useUrlState';
import { useFormat } from '../../format/useFormat';
import { DeliveryDetails, DeliveryTag } from './DeliveryDetails';
import { DeliveriesDocument, ResendDocument, type DeliveryFragment } from './operations.generated';

const STATUSES: readonly DeliveryStatus[] = ['PENDING', 'DELIVERED', 'FAILED'];
const POLL_WHILE_PENDING_MS = 1000;
const POLL_OTHERWISE_MS = 5000;

function Answer({ responseStatus, response }: DeliveryFragment) {
  return (
    <>
      {responseStatus !== null && <span className="nowrap">HTTP {responseStatus}</span>}
      <Text size="xs" c="dimmed" maw={240} lineClamp={1}>
        {response}
      </Text>
    </>
  );
}

/** A receiver's deliveries with its answers, kept up to date. */
export function Deliveries({ webhookId }: { webhookId: string }) {
  const { t } = useTranslation();
  const format = useFormat();
  const [params, setFilters] = useUrlFilters();
  const status = STATUSES.find((known) => known === params.get('status'));
  const query = useQuery({ query: DeliveriesDocument, variables: { webhookId, status, ...usePaging().variables } });
  const rows = query[0].data?.webhookDeliveries.nodes ?? [];
  usePolling(query, rows.some((row) => row.status === 'PENDING') ? POLL_WHILE_PENDING_MS : POLL_OTHERWISE_MS);
  const [resend] = useAction(ResendDocument);
  // During a sale, newer deliveries push the opened one off the page.
  const [opened, setOpened] = useState<DeliveryFragment | null>(null);
  useWindowEvent('popstate', () => setOpened(null));

  const actionsFor = (row: DeliveryFragment) => [
    { label: t('webhooks.details'), run: () => setOpened(row) },
    { label: t('webhooks.resend'), run: () => resend({ id: row.id }, { success: t('webhooks.resendQueued') }) },
  ];
  const filter = (
    <NativeSelect
      size="xs"
      aria-label={t('common.status')}
      value={status ?? ''}
      onChange={(event) => setFilters({ status: event.currentTarget.value })}
      data={[
        { value: '', label: t('common.all') },
        ...STATUSES.map((value) => ({ value, label: t(`webhooks.status.${value}`) })),
      ]}
    />
  );
  return (
    <Section title={t('webhooks.deliveries')} actions={filter} flush>
      <QueryView query={query}>
        {({ webhookDeliveries }) => (
          <>
            {rows.length === 0 ? (
              <Empty title={t('webhooks.noDeliveries')} hint={status ? t('webhooks.noneSo') : t('webhooks.noDeliveriesHint')} />
            ) : (
              <DataTable
                label={t('webhooks.deliveries')}
                rows={rows}
                rowKey={({ id }) => id}
                columns={[
                  { header: t('webhooks.eventType'), primary: true, cell: ({ event }) => <b className="mono nowrap">{event}</b> },
                  { header: t('common.status'), cell: (row) => <DeliveryTag {...row} /> },
                  { header: t('webhooks.answer'), cell: (row) => <Answer {...row} /> },
                  { header: t('webhooks.attempts'), numeric: true, cell: ({ attempts }) => attempts },
                  {
                    header: t('webhooks.happened'),
                    cell: ({ createdAt }) => <span className="nowrap">{format.time(createdAt)}</span>,
                  },
                  {
                    header: t('common.actions'),
                    actions: true,
                    cell: (row) => <RowActions subject={row.event} actions={actionsFor(row)} />,
                  },
                ]}
              />
            )}
            <Pager connection={webhookDeliveries} />
          </>
        )}
      </QueryView>
      <Modal
        opened={opened !== null}
        onClose={() => setOpened(null)}
        title={opened?.event}
        size="lg"
        transitionProps={{ exitDuration: 0 }}
      >
        {opened && <DeliveryDetails delivery={rows.find(({ id }) => id === opened.id) ?? opened} />}
      </Modal>
    </Section>
  );
}
