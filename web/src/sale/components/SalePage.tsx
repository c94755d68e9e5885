import type { ReactNode } from 'react';
import { useBuyer } from '../buyer';
import { useTexts } from '../texts';
import { useSale } from '../useSale';
import { Frame, Headline } from './Frame';
import { Hero } from './Hero';
import { Notice } from './Notice';
import { NextWave } from './SeriesPage';
import { Shop } from './Shop';
import { Who } from './Who';

export function SalePage({ campaignId }: { campaignId: string }) {
  const t = useTexts();
  const session = useBuyer(campaignId);
  const sale = useSale(campaignId);
  const { campaign, phase, failure } = sale;
  // A busy server is no fault, and a notice about it would move the button from under the buyer's finger.
  const busy = failure === 'RATE_LIMITED';
  const failed = failure !== null && !busy;

  let hero: ReactNode = <Headline title={t('page.loading')}>{busy && t('page.busy')}</Headline>;
  if (campaign && phase) {
    hero = <Hero campaign={campaign} phase={phase} now={sale.now} />;
  } else if (campaign === null) {
    hero = <Headline title={t('page.notFound')}>{t('page.notFoundHelp')}</Headline>;
  } else if (failed) {
    hero = <Headline title={t('page.failed')}>{t('page.failedHelp')}</Headline>;
  }

  return (
    <Frame title={campaign?.name} account={<Who session={session} />} hero={hero}>
      {failed && <Notice text={t(campaign ? 'page.stale' : 'page.retrying')} onPress={sale.refresh} />}
      {campaign?.seriesId && phase === 'ended' && <NextWave campaignId={campaignId} />}
      {campaign === undefined && !failed && <div className="card skeleton" aria-busy />}
      {campaign && phase && <Shop key={session.buyer?.id} campaign={campaign} phase={phase} sale={sale} session={session} />}
    </Frame>
  );
}

/** For a link that was cut short before the campaign's ID. */
export function NoSalePage() {
  const t = useTexts();
  return <Frame hero={<Headline title={t('page.noSale')}>{t('page.noSaleHelp')}</Headline>} />;
}
