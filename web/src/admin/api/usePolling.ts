import { useEffect } from 'react';
import type { CombinedError } from 'urql';
import { retryAfterMs } from './client';

type Query = readonly [{ fetching: boolean; error?: CombinedError }, () => void];

/**
 * Reads a query again every so often, and when its tab comes back into view. It does not while the query is in flight,
 * while the tab is hidden, or before the time that a busy server asked for.
 */
export function usePolling([{ fetching, error }, reload]: Query, everyMs: number) {
  const askedMs = retryAfterMs(error);
  useEffect(() => {
    if (fetching) return;
    const poll = () => {
      if (!document.hidden) reload();
    };
    const timer = setInterval(poll, Math.max(everyMs, askedMs ?? 0));
    if (askedMs === undefined) document.addEventListener('visibilitychange', poll);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', poll);
    };
  }, [fetching, reload, everyMs, askedMs]);
}
