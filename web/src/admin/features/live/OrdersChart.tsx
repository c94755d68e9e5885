import '@mantine/charts/styles.layer.css';
import { BarChart } from '@mantine/charts';
import { ChartNoAxesColumn } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Empty } from '../../components/Empty';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import type { FiguresFragment } from './operations.generated';

const clock = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const steps = {
  second: { ...clock, second: '2-digit' },
  minute: clock,
  hour: { ...clock, month: 'short', day: 'numeric' },
} as const;

/** Orders over time, on the clocks of the campaign's zone. */
export function OrdersChart({
  figures: { points, stepSeconds, counts },
  timeZone,
}: {
  figures: FiguresFragment;
  timeZone: string;
}) {
  const { t, i18n } = useTranslation();
  const format = useFormat();
  const step = stepSeconds === 1 ? 'second' : stepSeconds === 60 ? 'minute' : 'hour';
  const time = new Intl.DateTimeFormat(i18n.language, { ...steps[step], timeZone });
  const title = t(`live.rate.${step}`);
  return (
    <Section title={title}>
      {counts.orders === 0 ? (
        <Empty icon={ChartNoAxesColumn} title={t('live.noOrders')} hint={t('live.noOrdersHint')} />
      ) : points.every(({ orders }) => orders === 0) ? (
        <Empty icon={ChartNoAxesColumn} title={t('live.quiet')} hint={t('live.quietHint')} />
      ) : (
        <BarChart
          h={200}
          data={points.map(({ at, orders }) => ({ at: time.format(new Date(at)), orders }))}
          dataKey="at"
          series={[{ name: 'orders', label: t('live.orders'), color: 'var(--paid)' }]}
          maxBarWidth={32}
          // The outline keeps a bar in sight where hundreds share the width.
          barProps={{ strokeOpacity: 1, strokeWidth: 0.5 }}
          tickLine="none"
          gridColor="var(--line)"
          textColor="var(--mantine-color-dimmed)"
          valueFormatter={format.number}
          xAxisProps={{ minTickGap: 48 }}
          yAxisProps={{ allowDecimals: false, width: 48 }}
          barChartProps={{ title, barCategoryGap: '15%', margin: { top: 8 } }}
        />
      )}
    </Section>
  );
}
