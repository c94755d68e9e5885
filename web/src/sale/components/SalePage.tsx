import { useEffect, type ReactNode } from 'react';
import { PreferenceButtons } from '../../shared/PreferenceButtons';
import { useBuyer } from '../buyer';
import { useTexts } from '../texts';
import { useSale } from '../useSale';
import { Hero } from './Hero';
import { Shop } from './Shop';

export function SalePage({ campaignId }: { campaignId: string }) {
  const t = useTexts();
  const { buyer, refused, onRefused } = useBuyer(campaignId);
  const { campaign, phase, now, live, failed, refresh } = useSale(campaignId, refused ? undefined : buyer?.token);

  const title = campaign?.name ?? t('page.title');
  useEffect(() => {
    document.title = title;
  }, [title]);

  let hero: ReactNode = <Headline title={t('page.loading')} busy />;
  if (campaign && phase) {
    hero = <Hero campaign={campaign} phase={phase} now={now} />;
  } else if (campaign === null) {
    hero = <Headline title={t('page.notFound')}>{t('page.notFoundHelp')}</Headline>;
  } else if (failed) {
    hero = <Headline title={t('page.failed')}>{t('page.failedHelp')}</Headline>;
  }

  return (
    <>
      <header className="hero">
        <div className="column">
          <div className="topbar">
            <span className="who">{buyer && !refused && t('page.buyer', { id: buyer.id })}</span>
            <PreferenceButtons languageLabel={t('page.language')} darkLabel={t('page.dark')} />
          </div>
          {hero}
        </div>
      </header>
      <main className="column">
        {failed && (
          <div className="notice" role="status">
            <p>{t(campaign ? 'page.stale' : 'page.retrying')}</p>
            <button type="button" className="button quiet" onClick={() => void refresh()}>
              {t('page.retry')}
            </button>
          </div>
        )}
        {campaign === undefined && !failed && <div className="card skeleton" />}
        {campaign && phase && (
          <Shop
            key={buyer?.id}
            campaign={campaign}
            phase={phase}
            now={now}
            live={live}
            session={{ buyer, refused, onRefused }}
            onStale={refresh}
          />
        )}
      </main>
    </>
  );
}

function Headline({ title, busy, children }: { title: string; busy?: boolean; children?: ReactNode }) {
  return (
    <div aria-busy={busy}>
      <h1>{title}</h1>
      {children && <p className="lede">{children}</p>}
    </div>
  );
}
