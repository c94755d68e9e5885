import { Button, Checkbox, Group, NativeSelect, SimpleGrid, Text } from '@mantine/core';
import { CalendarDays, X } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useQuery } from '../../api/useQuery';
import { DayField } from '../../components/DayField';
import { useSeriesChoices } from '../../components/series/useSeriesChoices';
import { useUrlFilters } from '../../components/useUrlState';
import { ZoneSelect } from '../../components/ZoneSelect';
import { zoneIn } from '../../format/days';
import { DAYS, isReversed, NO_FILTERS, readFilter, STATES } from './filter';
import { OrderFilterChoicesDocument } from './operations.generated';

/** The order list's filters, kept in the URL. One that has no field in view is shown as a button that takes it off. */
export function Filters() {
  const { t } = useTranslation();
  const [params, setFilters] = useUrlFilters();
  const filter = readFilter(params);
  const { campaignId } = filter;
  const [{ data }] = useQuery({
    query: OrderFilterChoicesDocument,
    variables: { campaignId: campaignId ?? '', hasCampaign: campaignId !== undefined },
  });
  const series = useSeriesChoices();
  const [showDays, setShowDays] = useState(() => DAYS.some((name) => filter[name]));

  function select(
    name: 'seriesId' | 'campaignId' | 'voucherId' | 'merchantId' | 'status',
    choices: readonly { id: string; name: string }[],
  ) {
    const value = String(filter[name] ?? '');
    const labels = new Map([['', t(`orders.any.${name}`)], ...choices.map(({ id, name }) => [id, name] as const)]);
    if (!labels.has(value)) labels.set(value, value);
    return (
      <NativeSelect
        size="xs"
        maw={220}
        aria-label={t(`orders.by.${name}`)}
        value={value}
        data={[...labels].map(([value, label]) => ({ value, label }))}
        onChange={({ currentTarget }) =>
          setFilters({ ...(name === 'campaignId' && { voucherId: null }), [name]: currentTarget.value })
        }
      />
    );
  }

  const chosen = campaignId ? data?.campaign : null;
  const vouchers = chosen?.vouchers.map(({ id, title }) => ({ id, name: title })) ?? [];
  const merchants = data?.merchants ?? [];
  const states = STATES.map((id) => ({ id, name: t(`status.${id}`) }));
  const withoutField = ['buyerId', 'paymentReference', ...(showDays ? [] : DAYS)] as const;
  return (
    <>
      <Group gap="xs">
        {select('status', states)}
        {(series.length > 0 || filter.seriesId) && select('seriesId', series)}
        {select('campaignId', [...(data?.campaigns.nodes ?? []), ...(chosen ? [chosen] : [])])}
        {(vouchers.length > 1 || filter.voucherId) && select('voucherId', vouchers)}
        {(merchants.length > 0 || filter.merchantId) && select('merchantId', merchants)}
        <Button
          variant="default"
          size="xs"
          leftSection={<CalendarDays size={14} />}
          aria-expanded={showDays}
          onClick={() => setShowDays(!showDays)}
        >
          {t('orders.dates')}
        </Button>
        <Checkbox
          size="xs"
          label={t('orders.sharedReference')}
          checked={filter.sharedPaymentReference ?? false}
          onChange={({ currentTarget }) => setFilters({ sharedPaymentReference: currentTarget.checked ? 'true' : null })}
        />
        {withoutField.map((name) => {
          const label = t('orders.chip', { name: t(`orders.by.${name}`), value: params.get(name) });
          return (
            filter[name] && (
              <Button
                key={name}
                variant="light"
                size="xs"
                maw="100%"
                aria-label={`${t('common.remove')}: ${label}`}
                rightSection={<X size={14} />}
                onClick={() => setFilters({ [name]: null })}
              >
                {label}
              </Button>
            )
          );
        })}
        {Object.values(filter).some(Boolean) && (
          <Button variant="subtle" size="xs" onClick={() => setFilters(NO_FILTERS)}>
            {t('common.clearFilters')}
          </Button>
        )}
      </Group>
      {showDays && (
        <div>
          <SimpleGrid cols={{ base: 2, sm: 5 }} spacing="xs" maw={900}>
            {DAYS.map((name) => (
              <DayField
                key={name}
                name={name}
                label={t(`orders.by.${name}`)}
                error={isReversed(filter, name) && t('orders.reversedDays')}
              />
            ))}
            <ZoneSelect />
          </SimpleGrid>
          <Text size="xs" c="dimmed" mt={6}>
            {t('orders.datesHint', { zone: zoneIn(params) })}
          </Text>
        </div>
      )}
    </>
  );
}
