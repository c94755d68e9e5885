import { Anchor, Stack } from '@mantine/core';
import { CalendarX, HandCoins } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Link, Navigate } from 'react-router';
import { useQuery } from '../../api/useQuery';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { ExportMenu } from '../../components/files/ExportMenu';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { useUrlFilters } from '../../components/useUrlState';
import { daysOfMonth, zoneIn } from '../../format/days';
import { addMoney } from '../../format/money';
import { useFigureColumns, type Figures } from './figures';
import { readFilter } from './filter';
import { Filters } from './Filters';
import { SettlementDocument, type SettlementQuery } from './operations.generated';

type Row = SettlementQuery['settlement'][number];

function totalsByCurrency(rows: readonly Row[]): Figures[] {
  return [...new Set(rows.map(({ paid }) => paid.currency))].map((currency) => {
    const own = rows.filter(({ paid }) => paid.currency === currency);
    const sum = (name: 'faceValue' | 'paid' | 'bills') => addMoney(own.map((row) => row[name]));
    const redemptions = own.reduce((count, row) => count + row.redemptions, 0);
    return { redemptions, faceValue: sum('faceValue'), paid: sum('paid'), bills: sum('bills') };
  });
}

function Statement({ rows }: { rows: readonly Row[] }) {
  const { t } = useTranslation();
  const [params] = useUrlFilters();
  const figures = useFigureColumns();
  const totals = totalsByCurrency(rows);

  function linkToLines({ merchant, paid: { currency } }: Row) {
    const name = merchant?.name ?? t('settlement.noMerchant');
    const search = new URLSearchParams({ ...Object.fromEntries(params), merchantId: merchant?.id ?? '', currency, name });
    return (
      <Anchor component={Link} to={`/settlement/lines?${search}`} state={{ statement: params.toString() }}>
        {name}
      </Anchor>
    );
  }

  return (
    <Stack>
      {rows.length > totals.length && (
        <Section title={t('settlement.totals')} flush>
          <DataTable<Figures>
            label={t('settlement.totals')}
            rows={totals}
            rowKey={({ paid }) => paid.currency}
            columns={[{ header: t('settlement.currency'), primary: true, cell: ({ paid }) => paid.currency }, ...figures]}
          />
        </Section>
      )}
      <Section flush>
        <DataTable<Row>
          label={t('nav.settlement')}
          rows={rows}
          rowKey={({ merchant, paid }) => `${merchant?.id} ${paid.currency}`}
          columns={[{ header: t('settlement.by.merchantId'), primary: true, cell: linkToLines }, ...figures]}
        />
      </Section>
    </Stack>
  );
}

/** What each merchant redeemed in a period. It opens on this month. */
export default function SettlementPage() {
  const { t } = useTranslation();
  const [params] = useUrlFilters();
  const filter = readFilter(params);
  const timeZone = zoneIn(params);
  const query = useQuery({ query: SettlementDocument, variables: filter ?? { from: '', until: '' }, pause: !filter });
  if (!params.has('from') && !params.has('until')) {
    const search = new URLSearchParams({ ...Object.fromEntries(params), ...daysOfMonth(timeZone, 0), zone: timeZone });
    return <Navigate to={`?${search}`} replace />;
  }
  return (
    <Page
      title={t('nav.settlement')}
      description={t('settlement.lead')}
      actions={filter && <ExportMenu report="settlement" filter={{ ...filter, timeZone }} />}
    >
      <Filters />
      {filter ? (
        <QueryView query={query}>
          {({ settlement }) =>
            settlement.length === 0 ? <Empty icon={HandCoins} title={t('settlement.empty')} /> : <Statement rows={settlement} />
          }
        </QueryView>
      ) : (
        <Empty icon={CalendarX} title={t('settlement.noPeriod')} hint={t('settlement.noPeriodHint')} />
      )}
    </Page>
  );
}
