import { Text } from '@mantine/core';
import { CircleCheck, CircleHelp, CircleX, Undo2 } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import type { TillResult } from './useRecentResults';

const icons = { yes: CircleCheck, no: CircleX, unknown: CircleHelp, undone: Undo2 };

/** The last few answers, so that one that was missed need not be asked for again. */
export function RecentResults({ results }: { results: TillResult[] }) {
  const { t } = useTranslation();
  const format = useFormat();
  if (results.length === 0) return null;
  return (
    <Section title={t('till.recent')}>
      <ol className="till-recent">
        {results.map(({ outcome, code, title, at }) => {
          const Icon = icons[outcome];
          return (
            <li key={`${at} ${code}`} data-outcome={outcome}>
              <Icon size={22} aria-hidden />
              <div>
                <b>{t(`till.${outcome}`)}</b> <code className="mono">{code}</code>
                <Text size="xs" c="dimmed">
                  {[format.time(at), title].filter(Boolean).join(' · ')}
                </Text>
              </div>
            </li>
          );
        })}
      </ol>
    </Section>
  );
}
