import { useRef, useState } from 'react';
import { codeOf } from './api';

export type Action = ReturnType<typeof useAction>;

/** Runs one buyer action at a time, and holds what there is to say about it. */
export function useAction(onFailure: (code: string) => void) {
  const [busy, setBusy] = useState(false);
  const [retryingAfter, setRetryingAfter] = useState<string | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  // State lags a double tap by a render.
  const running = useRef(false);

  async function run(action: (onRetry: (code: string) => void) => Promise<void>) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    setFailure(null);
    try {
      await action(setRetryingAfter);
    } catch (error) {
      setFailure(codeOf(error));
      onFailure(codeOf(error));
    }
    running.current = false;
    setBusy(false);
    setRetryingAfter(null);
  }

  return { busy, retryingAfter, failure, run, forgetFailure: () => setFailure(null) };
}
