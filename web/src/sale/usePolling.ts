import { useCallback, useEffect, useRef, useState } from 'react';
import { codeOf, retryAfterOf } from './api';
import { hintedWaitMs, Pace, pollWaitMs } from './pace';
import { useInView } from './useInView';

/**
 * Calls `read` at once, again at the given pace (never, with null) while the page is in view, and whenever the buyer
 * comes back to it. A read that throws is repeated until it works. `failure` is the last read's code, if it failed.
 */
export function usePolling(read: () => Promise<void>, pace: number | null) {
  // A new object for each read, so that the next wait starts when the last read has ended.
  const [last, setLast] = useState<{ failure: string | null; retryAfterMs: number } | null>(null);
  const refusedUntil = useRef(0);
  const inView = useInView();

  const poll = useCallback(
    () =>
      read().then(
        () => setLast({ failure: null, retryAfterMs: 0 }),
        (error: unknown) => {
          refusedUntil.current = performance.now() + retryAfterOf(error);
          setLast({ failure: codeOf(error), retryAfterMs: retryAfterOf(error) });
        },
      ),
    [read],
  );

  /** Reads now, unless the server has said when to return: the timer then does it. */
  const refresh = useCallback(async () => {
    if (performance.now() >= refusedUntil.current) await poll();
  }, [poll]);

  useEffect(() => {
    if (!inView) return;
    const onReturn = () => void refresh();
    onReturn();
    addEventListener('online', onReturn);
    return () => removeEventListener('online', onReturn);
  }, [refresh, inView]);

  const nextPace = last?.failure ? Pace.STEADY : pace;
  useEffect(() => {
    if (!inView || !last || nextPace === null) return;
    const timer = setTimeout(() => void poll(), last.retryAfterMs > 0 ? hintedWaitMs(last.retryAfterMs) : pollWaitMs(nextPace));
    return () => clearTimeout(timer);
  }, [poll, last, nextPace, inView]);

  return { failure: last?.failure ?? null, refresh };
}
