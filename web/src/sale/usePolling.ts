import { useEffect } from 'react';
import { jitter } from './retry';

/**
 * Calls `refresh` at once, about every `everyMs` (never, with null) while the page is in view, and whenever the
 * buyer comes back to it. The wait starts when the last call has ended, so a slow server gets fewer calls.
 */
export function usePolling(refresh: () => Promise<void>, everyMs: number | null): void {
  useEffect(() => {
    if (everyMs === null) return;
    let stopped = false;
    const poll = async () => {
      if (!document.hidden) await refresh();
      if (!stopped) timer = setTimeout(() => void poll(), jitter(everyMs));
    };
    let timer = setTimeout(() => void poll(), jitter(everyMs));
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [refresh, everyMs]);

  useEffect(() => {
    const onReturn = () => {
      if (!document.hidden) void refresh();
    };
    void refresh();
    document.addEventListener('visibilitychange', onReturn);
    addEventListener('online', onReturn);
    return () => {
      document.removeEventListener('visibilitychange', onReturn);
      removeEventListener('online', onReturn);
    };
  }, [refresh]);
}
