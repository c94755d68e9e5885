import { NativeSelect } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { zoneIn } from '../format/days';
import { ZONES } from '../format/zones';
import { useUrlFilters } from './useUrlState';

/** The time zone of a list's days and times, kept in the URL. */
export function ZoneSelect() {
  const { t } = useTranslation();
  const [params, setFilters] = useUrlFilters();
  const zone = zoneIn(params);
  return (
    <NativeSelect
      size="xs"
      label={t('common.timeZone')}
      value={zone}
      data={[...new Set([...ZONES, zone])].sort()}
      onChange={({ currentTarget }) => setFilters({ zone: currentTarget.value })}
    />
  );
}
