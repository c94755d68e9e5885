import { createClient } from 'graphql-ws';
import { StockChangedDocument, type StockChangedSubscription, type StockFragment } from './operations.generated';
import { backoffMs, jitter, sleep } from './retry';

/** The server's limit for one connection. */
export const MAX_SUBSCRIPTIONS = 100;
const RESUBSCRIBE_AFTER_MS = 20_000;
const PING_EVERY_MS = 20_000;
const PONG_TIMEOUT_MS = 10_000;
const RECONNECT_ATTEMPTS = 8;

interface Watcher {
  onStock: (stock: StockFragment) => void;
  /** False while any voucher's updates are not arriving, which is when the page polls instead. */
  onLive: (live: boolean) => void;
}

/** Follows the vouchers' stock over one WebSocket until the returned function is called. */
export function watchStock(voucherIds: string[], token: string | undefined, { onStock, onLive }: Watcher): () => void {
  const arriving = new Set<string>();
  const timers = new Map<string, ReturnType<typeof setTimeout>>();
  let stopped = false;

  const report = () => {
    if (!stopped) onLive(arriving.size === voucherIds.length);
  };

  const client = createClient({
    url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
    connectionParams: token ? { Authorization: `Bearer ${token}` } : {},
    shouldRetry: () => true,
    retryAttempts: RECONNECT_ATTEMPTS,
    retryWait: (retries) => sleep(backoffMs(retries + 3)),
    keepAlive: PING_EVERY_MS,
    on: {
      // A phone that changes networks loses its socket without being told.
      ping: (received) => {
        if (!received)
          timers.set(
            'pong',
            setTimeout(() => client.terminate(), PONG_TIMEOUT_MS),
          );
      },
      pong: () => clearTimeout(timers.get('pong')),
      closed: () => {
        clearTimeout(timers.get('pong'));
        arriving.clear();
        report();
      },
    },
  });

  const subscribe = (id: string) => {
    // The server was full, or stayed away through every reconnection.
    const later = () => {
      if (stopped) return;
      arriving.delete(id);
      report();
      timers.set(
        id,
        setTimeout(() => subscribe(id), jitter(RESUBSCRIBE_AFTER_MS)),
      );
    };
    client.subscribe<StockChangedSubscription>(
      { query: StockChangedDocument.toString(), variables: { id } },
      {
        next: ({ data }) => {
          if (stopped || !data) return;
          onStock(data.voucherChanged);
          arriving.add(id);
          report();
        },
        error: later,
        complete: later,
      },
    );
  };
  voucherIds.forEach(subscribe);

  return () => {
    stopped = true;
    timers.forEach(clearTimeout);
    // Closing fails only if the socket never opened.
    Promise.resolve(client.dispose()).catch(() => undefined);
  };
}
