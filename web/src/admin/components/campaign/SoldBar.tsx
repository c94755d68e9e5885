import { Text } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import './campaign.css';

/** The states in which an order holds a unit, in the bar's order. */
export const HOLDING = ['redeemed', 'confirmed', 'pending'] as const;

interface Units {
  stock: number;
  counts: Record<(typeof HOLDING)[number], number>;
}

/** How much of the stock of one or more vouchers is redeemed, paid and held. */
export function SoldBar({ of, large }: { of: readonly Units[]; large?: boolean }) {
  const { t } = useTranslation();
  const sum = (pick: (units: Units) => number) => of.reduce((total, units) => total + pick(units), 0);
  const stock = sum((units) => units.stock);
  const parts = HOLDING.map((state) => ({ state, count: sum(({ counts }) => counts[state]) }));
  const sold = parts.reduce((total, { count }) => total + count, 0);
  return (
    <div>
      <div className="sold-bar" data-large={large} aria-hidden>
        {parts.map(({ state, count }) => (
          <span key={state} data-units={state} style={{ width: `${(100 * count) / (stock || 1)}%` }} />
        ))}
      </div>
      {!large && (
        <Text size="xs" c="dimmed" mt={4} miw={140} className="nowrap">
          {t('campaign.sold', { sold, stock })}
        </Text>
      )}
    </div>
  );
}
