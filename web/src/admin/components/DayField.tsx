import { TextInput } from '@mantine/core';
import { useEffect, useRef } from 'react';
import { useUrlFilters } from './useUrlState';

/** One end of a range of days, kept in the URL. */
export function DayField({ name, label, error }: { name: string; label: string; error?: string | false }) {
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
      label={label}
      error={error}
      onChange={({ currentTarget }) => setFilters({ [name]: currentTarget.value })}
    />
  );
}
