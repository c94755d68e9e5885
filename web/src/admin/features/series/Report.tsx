import { Anchor, Group, Text } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { DataTable, type Column } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { StatusBadge } from '../../components/StatusBadge';
import { useFormat } from '../../format/useFormat';
import { formatOpening } from './opening';
import { SeriesReportDocument, type ReportFiguresFragment, type SeriesReportQuery } from './operations.generated';

/** The report reads all of the series' orders, so it is read seldom. */
const REFRESH_MS = 30_000;

/** The row without a campaign is the total. */
interface Row {
  campaign?: NonNullable<SeriesReportQuery['series']>['report']['rows'][number]['campaign'];
  figures: ReportFiguresFragment;
}

/** What a series has issued, in all and for each of its campaigns. */
export function Report({ seriesId, timeZone }: { seriesId: string; timeZone: string }) {
  const { t, i18n } = useTranslation();
  const format = useFormat();
  const query = useQuery({ query: SeriesReportDocument, variables: { id: seriesId } });
  usePolling(query, REFRESH_MS);

  const columns: Column<Row>[] = [
    {
      header: t('series.wave'),
      primary: true,
      cell: ({ campaign }) =>
        campaign ? (
          <Group gap="0 8px">
            <Anchor component={Link} to={`/campaigns/${campaign.id}`} size="sm" title={campaign.name}>
              {formatOpening(campaign.startsAt, i18n.language, timeZone)}
            </Anchor>
            <StatusBadge status={campaign.status} />
          </Group>
        ) : (
          <Text size="sm" fw={700}>
            {t('series.total')}
          </Text>
        ),
    },
    ...(['issued', 'redeemed', 'lapsed'] as const).map((name) => ({
      header: t(`series.${name}`),
      numeric: true,
      cell: ({ figures }: Row) => format.number(figures[name]),
    })),
    ...(['committed', 'spent'] as const).map((name) => ({
      header: t(`series.${name}`),
      numeric: true,
      cell: ({ figures }: Row) => figures[name].map(format.money).join(' + ') || '–',
    })),
  ];
  const orders = (
    <Anchor component={Link} to={`/orders?seriesId=${seriesId}`} size="sm">
      {t('series.orders')}
    </Anchor>
  );
  return (
    <Section flush title={t('series.report')} description={t('series.reportHint')} actions={orders}>
      <QueryView query={query}>
        {({ series }) =>
          series?.report.rows.length ? (
            <DataTable<Row>
              label={t('series.report')}
              rows={[{ figures: series.report.total }, ...series.report.rows]}
              rowKey={({ campaign }) => campaign?.id ?? 'total'}
              columns={columns}
            />
          ) : (
            <Empty title={t('series.noCampaigns')} hint={t('series.noCampaignsHint')} />
          )
        }
      </QueryView>
    </Section>
  );
}
