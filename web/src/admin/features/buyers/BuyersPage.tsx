import { Button, Group, Stack, Text } from '@mantine/core';
import { SearchX, UserCheck } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { useSession } from '../../api/session';
import { useQuery } from '../../api/useQuery';
import { BuyerLink, buyerPath } from '../../components/buyer/BuyerLink';
import { useBuyerActions } from '../../components/buyer/useBuyerActions';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { Page } from '../../components/Page';
import { Pager } from '../../components/Pager';
import { QueryView } from '../../components/QueryView';
import { RowActions } from '../../components/RowActions';
import { SearchField } from '../../components/SearchField';
import { Section } from '../../components/Section';
import { usePaging, useUrlFilters } from '../../components/useUrlState';
import { useFormat } from '../../format/useFormat';
import { BlockedBuyersDocument, FindBuyersDocument } from './operations.generated';

/** How many buyers the server's search gives at most. */
const MAX_FOUND = 25;

function Found({ search }: { search: string }) {
  const { t } = useTranslation();
  const query = useQuery({ query: FindBuyersDocument, variables: { search } });
  const openAnyway = (
    <Button component={Link} to={buyerPath(search)} variant="default" size="xs">
      {t('buyers.openAnyway')}
    </Button>
  );
  return (
    <Section title={t('buyers.found')}>
      <QueryView query={query}>
        {({ findBuyers: ids }) =>
          ids.length === 0 ? (
            <Empty icon={SearchX} title={t('common.noMatch')} hint={t('buyers.noMatchHint')}>
              {openAnyway}
            </Empty>
          ) : (
            <Stack gap="sm" align="flex-start">
              {ids.map((id) => (
                <BuyerLink key={id} id={id} />
              ))}
              {ids.length === MAX_FOUND && (
                <Text size="sm" c="dimmed">
                  {t('buyers.more')}
                </Text>
              )}
              {!ids.some((id) => id === search || id === search.toLowerCase()) && openAnyway}
            </Stack>
          )
        }
      </QueryView>
    </Section>
  );
}

function Blocked() {
  const { t } = useTranslation();
  const { may } = useSession();
  const format = useFormat();
  const { unblock } = useBuyerActions();
  const query = useQuery({ query: BlockedBuyersDocument, variables: usePaging().variables });
  return (
    <Section title={t('buyers.blocked')} flush>
      <QueryView query={query}>
        {({ blockedBuyers }) => (
          <>
            {blockedBuyers.nodes.length === 0 ? (
              <Empty icon={UserCheck} title={t('buyers.noneBlocked')} hint={t('buyers.noneBlockedHint')} />
            ) : (
              <DataTable
                label={t('buyers.blocked')}
                rows={blockedBuyers.nodes}
                rowKey={({ buyerId }) => buyerId}
                columns={[
                  { header: t('buyers.buyer'), primary: true, cell: ({ buyerId }) => <BuyerLink id={buyerId} /> },
                  { header: t('buyer.reason'), cell: ({ reason }) => reason },
                  { header: t('buyers.blockedBy'), cell: ({ blockedBy }) => blockedBy },
                  { header: t('buyers.since'), cell: ({ blockedAt }) => format.time(blockedAt) },
                  may('MANAGER', 'SHOP') && {
                    header: t('common.actions'),
                    actions: true,
                    cell: ({ buyerId }) => (
                      <RowActions subject={buyerId} actions={[{ label: t('buyer.unblock'), run: () => unblock(buyerId) }]} />
                    ),
                  },
                ]}
              />
            )}
            <Pager connection={blockedBuyers} />
          </>
        )}
      </QueryView>
    </Section>
  );
}

/** The search for a buyer, and the list of those who are blocked. */
export default function BuyersPage() {
  const { t } = useTranslation();
  const [params, setFilters] = useUrlFilters();
  const search = params.get('search') ?? '';
  return (
    <Page title={t('nav.buyers')} description={t('buyers.lead')}>
      <Group>
        <SearchField label={t('buyers.search')} value={search} onSearch={(text) => setFilters({ search: text })} />
      </Group>
      {search ? <Found search={search} /> : <Blocked />}
    </Page>
  );
}
