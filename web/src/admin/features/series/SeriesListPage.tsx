import { Anchor, Button } from '@mantine/core';
import { CalendarSync, Plus } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { useSession } from '../../api/session';
import { useQuery } from '../../api/useQuery';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { AllSeriesDocument } from './operations.generated';
import { formatOpening } from './opening';

/** Every series, with its address and its next wave. */
export default function SeriesListPage() {
  const { t, i18n } = useTranslation();
  const { may } = useSession();
  const query = useQuery({ query: AllSeriesDocument });
  const add = may('MANAGER') && (
    <Button component={Link} to="/series/new" leftSection={<Plus size={16} />}>
      {t('series.new')}
    </Button>
  );
  return (
    <Page title={t('nav.series')} description={t('series.lead')} actions={add} width={880}>
      <Section flush>
        <QueryView query={query}>
          {({ allSeries }) =>
            allSeries.length === 0 ? (
              <Empty icon={CalendarSync} title={t('series.empty')} hint={t('series.emptyHint')} />
            ) : (
              <DataTable
                label={t('nav.series')}
                rows={allSeries}
                rowKey={({ id }) => id}
                columns={[
                  {
                    header: t('common.name'),
                    primary: true,
                    cell: ({ id, name }) => (
                      <Anchor component={Link} to={`/series/${id}`} size="sm" fw={600}>
                        {name}
                      </Anchor>
                    ),
                  },
                  { header: t('series.address'), cell: ({ slug }) => <code className="mono">/s/{slug}</code> },
                  {
                    header: t('series.nextWave'),
                    cell: ({ nextOpenings: [next], timeZone }) =>
                      next ? formatOpening(next, i18n.language, timeZone) : t('common.none'),
                  },
                ]}
              />
            )
          }
        </QueryView>
      </Section>
    </Page>
  );
}
