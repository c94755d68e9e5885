import { useEffect } from 'react';

/** Reads a query again every so often, but not while it is in flight or the tab is hidden. */
export function usePolling([{ fetching }, reload]: readonly [{ fetching: boolean }, () => void], everyMs: number) {
  useEffect(() => {
    if (fetching) return;
    const timer = setInterval(() => {
      if (!document.hidden) reload();
    }, everyMs);
    return () => clearInterval(timer);
  }, [fetching, reload, everyMs]);
}
