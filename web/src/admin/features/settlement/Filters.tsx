import { Button, Group, NativeSelect, SimpleGrid } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { useSession } from '../../api/session';
import { useQuery } from '../../api/useQuery';
import { DayField } from '../../components/DayField';
import { useUrlFilters } from '../../components/useUrlState';
import { ZoneSelect } from '../../components/ZoneSelect';
import { daysOfMonth, zoneIn } from '../../format/days';
import { SettlementChoicesDocument } from './operations.generated';

/** A statement's period and zone and, for all but a merchant, what it covers. All are kept in the URL. */
export function Filters() {
  const { t } = useTranslation();
  const [params, setFilters] = useUrlFilters();
  const [{ data }] = useQuery({ query: SettlementChoicesDocument, pause: useSession().me.role === 'MERCHANT' });

  function select(name: 'campaignId' | 'seriesId' | 'merchantId', choices: readonly { id: string; name: string }[] = []) {
    const value = params.get(name) ?? '';
    const labels = new Map([['', t(`settlement.any.${name}`)], ...choices.map(({ id, name }) => [id, name] as const)]);
    if (!labels.has(value)) labels.set(value, value);
    return (
      labels.size > 1 && (
        <NativeSelect
          size="xs"
          maw={220}
          aria-label={t(`settlement.by.${name}`)}
          value={value}
          data={[...labels].map(([value, label]) => ({ value, label }))}
          onChange={({ currentTarget }) => setFilters({ [name]: currentTarget.value })}
        />
      )
    );
  }

  return (
    <>
      <SimpleGrid cols={{ base: 2, sm: 3 }} spacing="xs" maw={600}>
        <DayField name="from" label={t('settlement.firstDay')} />
        <DayField name="until" label={t('settlement.lastDay')} />
        <ZoneSelect />
      </SimpleGrid>
      <Group gap="xs">
        {[t('settlement.thisMonth'), t('settlement.lastMonth')].map((label, monthsAgo) => (
          <Button key={label} variant="default" size="xs" onClick={() => setFilters(daysOfMonth(zoneIn(params), monthsAgo))}>
            {label}
          </Button>
        ))}
        {select('campaignId', data?.campaigns.nodes)}
        {select('seriesId', data?.allSeries)}
        {select('merchantId', data?.merchants)}
      </Group>
    </>
  );
}
