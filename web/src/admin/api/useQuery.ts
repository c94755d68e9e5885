import { useEffect, useState } from 'react';
import { createRequest, useQuery as useUrqlQuery, type AnyVariables, type UseQueryArgs } from 'urql';
import { retryAfterMs } from './client';

const RETRY_MS = 5000;

/**
 * urql's `useQuery`, for pages that must outlast a bad connection. When reading again fails, `data` stays the last good
 * answer, beside `error`, and the query keeps trying. `outdated` says that `data` still answers earlier variables.
 */
export function useQuery<Data, Variables extends AnyVariables>(args: UseQueryArgs<Variables, Data>) {
  const [result, reload] = useUrqlQuery<Data, Variables>(args);
  const { key } = createRequest(args.query, args.variables as Variables);
  const { fetching } = result;
  const answered = result.operation?.key === key;
  const error = answered ? result.error : undefined;

  const [good, setGood] = useState<{ key: number; data: Data }>();
  if (answered && !error && result.data && result.data !== good?.data) setGood({ key, data: result.data });
  const kept = error && good?.key === key ? good.data : undefined;

  const waitMs = retryAfterMs(error) ?? (kept && RETRY_MS);
  useEffect(() => {
    if (fetching || typeof waitMs !== 'number') return;
    const timer = setTimeout(() => reload(), waitMs);
    return () => clearTimeout(timer);
  }, [error, fetching, reload, waitMs]);

  return [{ data: kept ?? result.data, error, fetching, outdated: !answered && fetching }, reload] as const;
}
