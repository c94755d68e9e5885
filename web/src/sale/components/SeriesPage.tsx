import { useCallback, useState } from 'react';
import { recall, remember } from '../../shared/storage';
import { requestPublic } from '../api';
import { CurrentWaveDocument, WaveAfterDocument, type CurrentWaveQuery } from '../operations.generated';
import { Pace } from '../pace';
import { useTexts } from '../texts';
import { usePolling } from '../usePolling';
import { Frame, Headline } from './Frame';

/** What /s/<slug> shows when the server had no campaign to lead to. It goes on by itself once there is one. */
export function SeriesPage({ slug }: { slug: string }) {
  const t = useTexts();
  const [series, setSeries] = useState<CurrentWaveQuery['seriesBySlug']>();
  const read = useCallback(async () => {
    const { seriesBySlug } = await requestPublic(CurrentWaveDocument, { slug });
    const id = seriesBySlug?.currentCampaign?.id;
    if (id) location.replace(`/sale/${id}${location.search}${location.hash}`);
    else setSeries(seriesBySlug);
  }, [slug]);
  const { failure } = usePolling(read, series ? Pace.SELDOM : null);

  let hero = <Headline title={t('page.loading')} />;
  if (series) hero = <Headline title={series.name}>{t('series.nothingYet')}</Headline>;
  else if (series === null) hero = <Headline title={t('page.notFound')}>{t('page.notFoundHelp')}</Headline>;
  else if (failure) hero = <Headline title={t('page.failed')}>{t('page.failedHelp')}</Headline>;
  return <Frame title={series?.name} hero={hero} />;
}

/** On the page of a series' campaign that has ended, the way to the one that is on or next. */
export function NextWave({ campaignId }: { campaignId: string }) {
  const t = useTexts();
  const [nextId, setNextId] = useState<string>();
  const read = useCallback(async () => {
    const { campaign } = await requestPublic(WaveAfterDocument, { id: campaignId });
    const next = campaign?.series?.currentCampaign;
    setNextId(next && next.id !== campaignId && next.status !== 'ENDED' ? next.id : undefined);
  }, [campaignId]);
  // A cached answer may still name this campaign, so it asks again until it has another.
  usePolling(read, nextId ? null : Pace.RARE);
  if (!nextId) return null;

  function staySignedIn() {
    const token = recall(`token.${campaignId}`);
    if (token && !recall(`token.${nextId}`)) remember(`token.${nextId}`, token);
  }
  return (
    <div className="notice">
      <p>{t('series.another')}</p>
      <a className="button" href={`/sale/${nextId}`} onClick={staySignedIn}>
        {t('series.goToNext')}
      </a>
    </div>
  );
}
