import { useEffect, useState } from 'react';
import { useClient } from 'urql';
import { socket } from '../../api/client';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { StatsChangedDocument, StatsDocument, type FiguresFragment } from './operations.generated';

const POLL_MS = 1000;
const RESUBSCRIBE_MS = 3000;

/** A campaign's figures: pushed over the WebSocket while that works, and asked for each second while it does not. */
export function useFigures(id: string) {
  const client = useClient();
  const [{ figures, pushed }, setLatest] = useState<{ figures?: FiguresFragment; pushed: boolean }>({ pushed: false });
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const lost = () => setLatest((latest) => ({ ...latest, pushed: false }));
    let retry: ReturnType<typeof setTimeout> | undefined;
    const stopListening = socket.on('closed', lost);
    const { unsubscribe } = client.subscription(StatsChangedDocument, { id }).subscribe(({ data, error, hasNext }) => {
      if (data && !error && hasNext) return setLatest({ figures: data.campaignStatsChanged, pushed: true });
      // The socket reconnects by itself, but a subscription that the server has ended stays ended.
      lost();
      retry ??= setTimeout(() => setAttempt(attempt + 1), RESUBSCRIBE_MS);
    });
    return () => {
      stopListening();
      unsubscribe();
      clearTimeout(retry);
    };
  }, [client, id, attempt]);

  const [polled, reload] = useQuery({ query: StatsDocument, variables: { id }, pause: pushed });
  usePolling([{ ...polled, fetching: pushed || polled.fetching }, reload], POLL_MS);
  const asked = polled.data?.campaignStats;
  const [seen, setSeen] = useState(asked);
  if (asked !== seen) {
    setSeen(asked);
    if (asked && !pushed) setLatest({ figures: asked, pushed });
  }
  return [{ data: figures, error: pushed ? undefined : polled.error, fetching: polled.fetching }, reload] as const;
}
