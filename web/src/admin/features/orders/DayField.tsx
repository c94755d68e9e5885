import { TextInput } from '@mantine/core';
import { useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { useUrlFilters } from '../../components/useUrlState';
import { isReversed, readFilter, type DAYS } from './filter';

/** One end of a range of days, kept in the URL. */
export function DayField({ name }: { name: (typeof DAYS)[number] }) {
  const { t } = useTranslation();
  const [params, setFilters] = useUrlFilters();
  const input = useRef<HTMLInputElement>(null);
  // A date field that is given its value at every key loses its place, so it gets one only when the URL says otherwise.
  useEffect(() => {
    const day = new URLSearchParams(location.search).get(name) ?? '';
    if (input.current && input.current.value !== day) input.current.value = day;
  }, [name, params]);
  return (
    <TextInput
      ref={input}
      type="date"
      size="xs"
      max="9998-12-31"
      label={t(`orders.by.${name}`)}
      error={isReversed(readFilter(params), name) && t('orders.reversedDays')}
      onChange={({ currentTarget }) => setFilters({ [name]: currentTarget.value })}
    />
  );
}
