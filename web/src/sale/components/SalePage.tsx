import { useEffect, type ReactNode } from 'react';
import { PreferenceButtons } from '../../shared/PreferenceButtons';
import { useBuyer } from '../buyer';
import { useTexts } from '../texts';
import { useSale } from '../useSale';
import { Hero } from './Hero';
import { Notice } from './Notice';
import { Shop } from './Shop';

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
    <Frame title={campaign?.name} buyerId={session.refused ? undefined : session.buyer?.id} hero={hero}>
      {failed && <Notice text={t(campaign ? 'page.stale' : 'page.retrying')} onPress={sale.refresh} />}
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

function Frame({ title, buyerId, hero, children }: { title?: string; buyerId?: string; hero: ReactNode; children?: ReactNode }) {
  const t = useTexts();
  const tabTitle = title ?? t('page.title');
  useEffect(() => {
    document.title = tabTitle;
  }, [tabTitle]);

  return (
    <>
      <header className="hero">
        <div className="column">
          <div className="topbar">
            <span className="who">{buyerId && t('page.buyer', { id: buyerId })}</span>
            <PreferenceButtons languageLabel={t('page.language')} darkLabel={t('page.dark')} />
          </div>
          {hero}
        </div>
      </header>
      <main className="column">{children}</main>
    </>
  );
}

function Headline({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div>
      <h1>{title}</h1>
      {children && <p className="lede">{children}</p>}
    </div>
  );
}
