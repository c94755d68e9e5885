import { Button, Group, NativeSelect } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { DayField } from '../../components/DayField';
import { SearchField } from '../../components/SearchField';
import { useUrlFilters } from '../../components/useUrlState';
import { actorKey, FILTERS, isReversed, readFilter, SUBJECT_TYPES } from './filter';
import type { ActorFragment } from './operations.generated';

/** The audit log's search and filters, kept in the URL. */
export function Filters({ actors }: { actors: ActorFragment[] }) {
  const { t } = useTranslation();
  const [params, setFilters] = useUrlFilters();
  const filter = readFilter(params);
  const actorsOf = (wanted: string) => ({
    group: t(`audit.actor.${wanted}`),
    items: actors
      .filter(({ kind }) => kind === wanted)
      .map(({ kind, id, name, detail }) => ({ value: actorKey(kind, id), label: `${name} (${detail})` })),
  });
  return (
    <>
      <Group gap="xs">
        <SearchField label={t('audit.search')} value={filter.search ?? ''} onSearch={(search) => setFilters({ search })} />
        <NativeSelect
          aria-label={t('audit.filter')}
          value={filter.subjectType ?? ''}
          onChange={(event) => setFilters({ subjectType: event.currentTarget.value, subjectId: null })}
          data={[
            { value: '', label: t('audit.everything') },
            ...SUBJECT_TYPES.map((value) => ({ value, label: t(`audit.subject.${value}`) })),
          ]}
        />
        <NativeSelect
          maw={220}
          aria-label={t('audit.who')}
          value={params.get('actor') ?? ''}
          onChange={(event) => setFilters({ actor: event.currentTarget.value })}
          data={[
            { value: '', label: t('audit.anyone') },
            { value: 'system', label: t('audit.actor.system') },
            ...['staff', 'key'].map(actorsOf).filter(({ items }) => items.length > 0),
          ]}
        />
      </Group>
      <Group gap="xs" align="flex-start">
        <DayField name="from" label={t('audit.from')} />
        <DayField name="through" label={t('audit.through')} error={isReversed(filter) && t('audit.reversed')} />
        {FILTERS.some((name) => params.has(name)) && (
          <Button
            variant="subtle"
            size="xs"
            mt={24}
            onClick={() => setFilters(Object.fromEntries(FILTERS.map((name) => [name, null])))}
          >
            {t('common.clearFilters')}
          </Button>
        )}
      </Group>
    </>
  );
}
