import { Anchor, Button, SimpleGrid } from '@mantine/core';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Link, useNavigate, useParams } from 'react-router';
import { formatDays } from '../../../shared/hours';
import { useSession } from '../../api/session';
import { useAction } from '../../api/useAction';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { confirm } from '../../components/confirm';
import { Empty } from '../../components/Empty';
import { Facts } from '../../components/Facts';
import { NotFound } from '../../components/NotFound';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { Warnings } from '../../components/Warnings';
import { AddressCard } from './AddressCard';
import { ComingWaves } from './ComingWaves';
import { formatOpening } from './opening';
import {
  DeleteSeriesDocument,
  SeriesDetailsDocument,
  StopScheduleDocument,
  type SeriesSettingsFragment,
} from './operations.generated';
import { Report } from './Report';

const REFRESH_MS = 5000;
/** How many coming waves are listed at first, and on request. */
const FEW_WAVES = 8;
const MANY_WAVES = 100;
const MISSED_NAMED = 5;

function Settings({ series }: { series: SeriesSettingsFragment }) {
  const { t, i18n } = useTranslation();
  const { schedule, timeZone } = series;
  const day = (instant?: string | null) =>
    instant && new Date(instant).toLocaleDateString(i18n.language, { dateStyle: 'medium', timeZone });
  const template = schedule && (
    <Anchor component={Link} to={`/campaigns/${schedule.template.id}`} inherit>
      {schedule.template.name}
    </Anchor>
  );
  return (
    <Section title={t('series.details')}>
      <Facts
        items={[
          [t('series.template'), template],
          [t('series.opens'), schedule && `${formatDays(schedule.days, i18n.language)} ${schedule.time}`],
          [t('series.timeZone'), timeZone],
          [t('series.from'), day(schedule?.from)],
          [t('series.until'), day(schedule?.until)],
          [t('series.unsold'), schedule && (schedule.carryOver ? t('series.unsoldMove') : t('series.unsoldStay'))],
          [t('series.inAll'), series.perBuyerLimit ?? t('series.noLimit')],
          [t('series.eachDay'), series.perBuyerDailyLimit ?? t('series.noLimit')],
        ]}
      />
    </Section>
  );
}

function Actions({ series: { id, name, schedule } }: { series: SeriesSettingsFragment }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [stopSchedule] = useAction(StopScheduleDocument);
  const [deleteSeries] = useAction(DeleteSeriesDocument);

  async function stop() {
    const title = t('series.stopTitle', { name });
    if (await confirm({ title, message: t('series.stopHint'), action: t('series.stop'), danger: true })) {
      await stopSchedule({ id }, { success: t('series.stopped') });
    }
  }
  async function remove() {
    const title = t('series.deleteTitle', { name });
    if (!(await confirm({ title, message: t('series.deleteHint'), action: t('common.delete'), danger: true }))) return;
    if (await deleteSeries({ id }, { success: t('series.deleted'), refetch: false }))
      await navigate('/series', { replace: true });
  }

  return (
    <>
      <Button variant="default" c="var(--tone-red)" onClick={() => void (schedule ? stop() : remove())}>
        {schedule ? t('series.stop') : t('common.delete')}
      </Button>
      <Button component={Link} to={`/series/${id}/edit`}>
        {t('series.edit')}
      </Button>
    </>
  );
}

/** One series: its address, its coming waves and its report. */
export default function SeriesPage() {
  const { t, i18n } = useTranslation();
  const { may } = useSession();
  const { id = '' } = useParams();
  const [coming, setComing] = useState(FEW_WAVES);
  const query = useQuery({ query: SeriesDetailsDocument, variables: { id, coming } });
  usePolling(query, REFRESH_MS);
  return (
    <QueryView query={query}>
      {({ series }) => {
        if (!series) return <NotFound />;
        const { timeZone, comingWaves } = series;
        const missed = series.pastWaves.filter(({ state }) => state === 'MISSED');
        const latest = missed.slice(0, MISSED_NAMED).map(({ opensAt }) => formatOpening(opensAt, i18n.language, timeZone));
        const more = comingWaves.length === FEW_WAVES && coming === FEW_WAVES && (
          <Button variant="subtle" size="xs" onClick={() => setComing(MANY_WAVES)}>
            {t('series.showMore')}
          </Button>
        );
        return (
          <Page
            title={series.name}
            back={{ to: '/series', label: t('nav.series') }}
            actions={may('MANAGER') && <Actions series={series} />}
          >
            <Warnings items={[missed.length > 0 && t('series.missed', { count: missed.length, times: latest.join('; ') })]} />
            <SimpleGrid cols={{ base: 1, md: 2 }}>
              <Settings series={series} />
              <AddressCard slug={series.slug} />
            </SimpleGrid>
            <Section flush title={t('series.coming')} description={t('series.comingHint')} actions={more}>
              {comingWaves.length > 0 ? (
                <ComingWaves seriesId={id} timeZone={timeZone} waves={comingWaves} />
              ) : (
                <Empty title={t('series.noWaves')} hint={t('series.noWavesHint')} />
              )}
            </Section>
            <Report seriesId={id} timeZone={timeZone} />
          </Page>
        );
      }}
    </QueryView>
  );
}
