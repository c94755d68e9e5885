import { useCallback, useState } from 'react';
import { requestPublic } from '../api';
import { useBuyer } from '../buyer';
import { syncClock, useServerNow } from '../clock';
import { HomeDocument, type HomeQuery } from '../operations.generated';
import { Pace } from '../pace';
import { storefront } from '../storefront';
import { useFormats, useTexts } from '../texts';
import { usePolling } from '../usePolling';
import { Frame, Headline } from './Frame';
import { Notice } from './Notice';
import { Photo } from './Photo';
import { Who } from './Who';

type Listed = HomeQuery['listedSales'][number];

/** The sales that are on and coming. */
export function HomePage() {
  const t = useTexts();
  const session = useBuyer('');
  const now = useServerNow();
  const [sales, setSales] = useState<Listed[]>();
  const read = useCallback(async () => {
    const answer = await requestPublic(HomeDocument, {});
    syncClock(answer.serverTime, -Infinity, Date.now());
    setSales(answer.listedSales);
  }, []);
  const { failure, refresh } = usePolling(read, Pace.RARE);

  const open = sales?.filter(({ endsAt }) => now < Date.parse(endsAt));
  const started = ({ startsAt }: Listed) => now >= Date.parse(startsAt);
  return (
    <Frame
      account={<Who session={session} />}
      hero={<Headline title={storefront.name || t('home.title')}>{t('home.lede')}</Headline>}
    >
      {!sales && failure && <Notice text={t('home.failed')} onPress={refresh} />}
      {!sales && !failure && <div className="card skeleton" aria-busy />}
      {open?.length === 0 && <p className="card empty">{t('home.none')}</p>}
      <Sales when="on" sales={open?.filter(started) ?? []} />
      <Sales when="coming" sales={open?.filter((sale) => !started(sale)) ?? []} />
    </Frame>
  );
}

function Sales({ when, sales }: { when: 'on' | 'coming'; sales: Listed[] }) {
  const t = useTexts();
  const formats = useFormats();
  if (sales.length === 0) return null;
  return (
    <section aria-labelledby={when}>
      <h2 id={when}>{t(`home.${when}`)}</h2>
      <div className="cards">
        {sales.map((sale) => (
          <a key={sale.id} className="card listed" href={`/sale/${sale.id}`}>
            <Photo of={sale} lazy />
            <div className="card-top">
              <p className="eyebrow">
                {sale.status === 'PAUSED' && `${t('phase.paused')} · `}
                {when === 'on'
                  ? t('home.until', { time: formats.time(sale.endsAt) })
                  : t('home.opens', { time: formats.time(sale.startsAt) })}
              </p>
              <h3>{sale.name}</h3>
              {sale.description && <p className="description">{sale.description}</p>}
              <span className={when === 'on' ? 'button' : 'button quiet'}>{t('home.view')}</span>
            </div>
          </a>
        ))}
      </div>
    </section>
  );
}
