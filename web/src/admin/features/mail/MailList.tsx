import { Anchor, Button, Checkbox, Group, Text } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { useAction } from '../../api/useAction';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { Pager } from '../../components/Pager';
import { QueryView } from '../../components/QueryView';
import { RowActions } from '../../components/RowActions';
import { SearchField } from '../../components/SearchField';
import { Section } from '../../components/Section';
import { Tag } from '../../components/StatusBadge';
import { usePaging, useUrlFilters } from '../../components/useUrlState';
import { useFormat } from '../../format/useFormat';
import {
  BuyerSignInsDocument,
  EndBuyerSignInsDocument,
  MailsDocument,
  ResendMailDocument,
  type MailRowFragment,
} from './operations.generated';

const POLL_WHILE_PENDING_MS = 1500;
const POLL_OTHERWISE_MS = 5000;
const tones = { PENDING: 'yellow', DELIVERED: 'green', FAILED: 'red', OUTDATED: 'gray' } as const;

function Outcome({ status, outdated, attempts, response, nextAttemptAt }: MailRowFragment) {
  const { t } = useTranslation();
  const format = useFormat();
  const state = outdated ? 'OUTDATED' : status;
  return (
    <>
      <Tag tone={tones[state]}>{t(`mail.status.${state}`)}</Tag>
      {!outdated && status !== 'DELIVERED' && attempts > 0 && (
        <Text component="div" size="xs" maw={420} mt={4} style={{ overflowWrap: 'anywhere' }}>
          {response}
          {nextAttemptAt && <div>{t('mail.nextTry', { time: format.time(nextAttemptAt) })}</div>}
        </Text>
      )}
    </>
  );
}

function Subject({ kind, orderId }: MailRowFragment) {
  const { t } = useTranslation();
  const name = t(`mail.kind.${kind}`);
  return orderId ? (
    <Anchor component={Link} to={`/orders/${orderId}`} size="sm">
      {name}
    </Anchor>
  ) : (
    name
  );
}

/** Shows when the address that is searched for is signed in, and ends that. */
function SignIns({ buyerId }: { buyerId: string }) {
  const { t } = useTranslation();
  const count = useQuery({ query: BuyerSignInsDocument, variables: { buyerId } })[0].data?.buyerSignIns;
  const [end, busy] = useAction(EndBuyerSignInsDocument);
  if (!count) return null;
  return (
    <Group px="md" pb="sm" gap="xs">
      <Text size="sm">{t('mail.signedIn', { count })}</Text>
      <Button size="xs" variant="default" loading={busy} onClick={() => void end({ buyerId }, { success: t('mail.signedOut') })}>
        {t('mail.signOut')}
      </Button>
    </Group>
  );
}

/** Recent mails with the mail server's answers, kept up to date. */
export function MailList() {
  const { t } = useTranslation();
  const format = useFormat();
  const [params, setFilters] = useUrlFilters();
  const to = params.get('to');
  const failing = params.has('failing');
  const query = useQuery({ query: MailsDocument, variables: { to, failing, ...usePaging().variables } });
  const rows = query[0].data?.mails.nodes ?? [];
  usePolling(query, rows.some((row) => row.status === 'PENDING') ? POLL_WHILE_PENDING_MS : POLL_OTHERWISE_MS);
  const [resend] = useAction(ResendMailDocument);
  const resendAction = ({ id }: MailRowFragment) => ({
    label: t('mail.resend'),
    run: () => resend({ id }, { success: t('mail.resendQueued') }),
  });

  return (
    <Section title={t('mail.recent')} flush>
      <Group px="md" pb="sm">
        <SearchField label={t('mail.search')} value={to ?? ''} onSearch={(text) => setFilters({ to: text })} />
        <Checkbox
          label={t('mail.onlyFailing')}
          checked={failing}
          onChange={(event) => setFilters({ failing: event.currentTarget.checked ? 'yes' : '' })}
        />
      </Group>
      {to && <SignIns buyerId={to} />}
      <QueryView query={query}>
        {({ mails }) => (
          <>
            {rows.length === 0 ? (
              <Empty title={t('mail.none')} hint={t(to || failing ? 'mail.noneMatch' : 'mail.noneHint')} />
            ) : (
              <DataTable
                label={t('mail.recent')}
                rows={rows}
                rowKey={({ id }) => id}
                columns={[
                  { header: t('mail.to'), primary: true, cell: (row) => <b>{row.to}</b> },
                  { header: t('mail.about'), cell: (row) => <Subject {...row} /> },
                  { header: t('common.status'), cell: (row) => <Outcome {...row} /> },
                  { header: t('mail.queued'), cell: ({ createdAt }) => <span className="nowrap">{format.time(createdAt)}</span> },
                  {
                    header: t('common.actions'),
                    actions: true,
                    cell: (row) => row.resendable && <RowActions subject={row.to} actions={[resendAction(row)]} />,
                  },
                ]}
              />
            )}
            <Pager connection={mails} />
          </>
        )}
      </QueryView>
    </Section>
  );
}
