import { useTexts } from '../texts';

/** What a buyer needs in order to check that the draw's seed was fixed before anyone entered. */
export function DrawProof({ commitment, seed }: { commitment: string; seed: string | null }) {
  const t = useTexts();
  return (
    <section aria-labelledby="draw">
      <h2 id="draw">{t('draw.title')}</h2>
      <div className="card proof">
        <p>{t('draw.how')}</p>
        <dl>
          <dt>{t('draw.commitment')}</dt>
          <dd>
            <code>{commitment}</code>
          </dd>
          <dt>{t('draw.seed')}</dt>
          <dd>{seed ? <code>{seed}</code> : t('draw.seedHidden')}</dd>
          <dt>{t('draw.ranking')}</dt>
          <dd>
            <code>{'HMAC-SHA256(seed, "<voucherId>:<buyerId>")'}</code>
          </dd>
        </dl>
      </div>
    </section>
  );
}
