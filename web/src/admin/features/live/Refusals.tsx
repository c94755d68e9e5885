import { Group, Text } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import type { FiguresFragment } from './operations.generated';

/** Why purchases were refused, commonest first. */
export function Refusals({ refusals }: Pick<FiguresFragment, 'refusals'>) {
  const { t } = useTranslation();
  const format = useFormat();
  const total = refusals.reduce((sum, { count }) => sum + count, 0);
  return (
    <Section title={t('live.refusals')}>
      {total === 0 ? (
        <Text size="sm" c="dimmed">
          {t('live.noRefusals')}
        </Text>
      ) : (
        <ul className="refusals">
          {refusals.map(({ code, count }) => (
            <li key={code}>
              <Group justify="space-between" gap="xs" wrap="nowrap">
                {t(`live.refusal.${code}`, { defaultValue: code })} <b className="figure nowrap">{format.number(count)}</b>
              </Group>
              <div className="sold-bar" aria-hidden>
                <span style={{ width: `${(100 * count) / total}%` }} />
              </div>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
