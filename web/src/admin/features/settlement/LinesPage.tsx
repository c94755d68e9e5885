import { Anchor, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Link, useLocation } from 'react-router';
import { useSession } from '../../api/session';
import { useQuery } from '../../api/useQuery';
import { DataTable } from '../../components/DataTable';
import { ExportMenu } from '../../components/files/ExportMenu';
import { NotFound } from '../../components/NotFound';
import { Page } from '../../components/Page';
import { Pager } from '../../components/Pager';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { usePaging, useUrlFilters } from '../../components/useUrlState';
import { zoneIn } from '../../format/days';
import { useFormat } from '../../format/useFormat';
import { useFigureColumns } from './figures';
import { readFilter } from './filter';
import { SettlementLinesDocument, type SettlementLinesQuery } from './operations.generated';

type Line = SettlementLinesQuery['settlementLines']['nodes'][number];

/** The lines behind one row of a statement, oldest first. */
export default function LinesPage() {
  const { t } = useTranslation();
  const format = useFormat();
  const { me } = useSession();
  const [params] = useUrlFilters();
  const figures = useFigureColumns();
  // Turning a page replaces the history entry's state.
  const [statement] = useState((useLocation().state as { statement?: string } | null)?.statement ?? '');
  const [filter, timeZone, currency] = [readFilter(params), zoneIn(params), params.get('currency') ?? ''];
  const variables = { from: '', until: '', ...filter, currency, ...usePaging().variables };
  const query = useQuery({ query: SettlementLinesDocument, variables, pause: !filter });
  if (!filter) return <NotFound />;

  const withNote = (text: ReactNode, ...notes: (string | null)[]) => (
    <>
      {text}
      <Text size="xs" c="dimmed">
        {notes.filter(Boolean).join(' · ')}
      </Text>
    </>
  );
  const orderLink = (id: string) =>
    me.role === 'MERCHANT' ? (
      <span className="mono">{id}</span>
    ) : (
      <Anchor component={Link} to={`/orders/${id}`} className="mono">
        {id}
      </Anchor>
    );
  return (
    <Page
      title={params.get('name') ?? t('nav.settlement')}
      description={`${params.get('from')} – ${params.get('until')} · ${timeZone} · ${currency}`}
      back={{ to: `/settlement?${statement}`, label: t('nav.settlement') }}
      actions={filter.merchantId && <ExportMenu report="settlement-lines" filter={{ ...filter, timeZone }} />}
    >
      <Section flush>
        <QueryView query={query}>
          {({ settlementLines }) => (
            <>
              <DataTable<Line>
                label={t('settlement.lines')}
                rows={settlementLines.nodes}
                rowKey={({ id }) => id}
                columns={[
                  {
                    header: t('settlement.event'),
                    primary: true,
                    cell: ({ kind, at, by, reason }) =>
                      withNote(t(`settlement.kind.${kind}`), format.time(at, timeZone), by, reason),
                  },
                  { header: t('settlement.order'), cell: ({ orderId, title }) => withNote(orderLink(orderId), title) },
                  ...figures,
                ]}
              />
              <Pager connection={settlementLines} />
            </>
          )}
        </QueryView>
      </Section>
    </Page>
  );
}
