import { useTranslation } from 'react-i18next';
import { SoldBar } from '../../components/campaign/SoldBar';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import type { FiguresFragment } from './operations.generated';

function Figure({ name, values, note }: { name: string; values: readonly string[]; note: string }) {
  return (
    <div role="group" aria-label={name}>
      <dl>
        <dt>{name}</dt>
        {(values.length > 0 ? values : ['–']).map((value, index) => (
          <dd key={index} className="figure">
            {value}
          </dd>
        ))}
        <dd>{note}</dd>
      </dl>
    </div>
  );
}

/** The figures that say at a glance how the sale is going, and where its units are. */
export function Headline({ figures }: { figures: FiguresFragment }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { stock, remaining, counts, revenue, peakPerSecond, secondsToSellOut } = figures;
  const units = { redeemed: counts.redeemed, confirmed: counts.confirmed, pending: counts.pending, remaining };
  return (
    <Section>
      <div className="headline">
        <Figure name={t('live.left')} values={[format.number(remaining)]} note={t('live.ofStock', { stock })} />
        <Figure name={t('live.orders')} values={[format.number(counts.orders)]} note={t('live.peak', { peak: peakPerSecond })} />
        <Figure name={t('live.revenue')} values={revenue.map(format.money)} note={t('live.revenueHint')} />
        <Figure
          name={t('live.sellOut')}
          values={secondsToSellOut === null ? [] : [format.duration(secondsToSellOut)]}
          note={secondsToSellOut === null ? t('live.notSoldOut') : t('live.sellOutHint')}
        />
      </div>
      <SoldBar of={[figures]} large />
      <ul className="legend" aria-label={t('live.units')}>
        {Object.entries(units).map(([state, count]) => (
          <li key={state}>
            <span data-units={state} />
            {t(`live.units.${state}`)} <b>{format.number(count)}</b>
          </li>
        ))}
        <li className="aside">{t('live.returned', { expired: counts.expired, cancelled: counts.cancelled })}</li>
      </ul>
    </Section>
  );
}
