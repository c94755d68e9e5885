import { createClient } from 'graphql-ws';
import { useEffect, useEffectEvent, useState } from 'react';
import { serverNow } from './clock';
import { SaleChangedDocument, type SaleChangedSubscription, type StockFragment } from './operations.generated';
import { jitter, Pace, pollWaitMs } from './pace';
import { useInView } from './useInView';

const PING_EVERY_MS = 20_000;
const PONG_TIMEOUT_MS = 10_000;
/** Most of a crowd has its answer by then, and never needs a socket. */
const OPENING_RUSH_MS = 10_000;

interface Watcher {
  onStock: (vouchers: StockFragment[]) => void;
  /** The server refused or ended the subscription, or the connection broke. */
  onEnd: () => void;
}

/** Holds one subscription on a socket of its own. The socket closes when it ends, or with the returned function. */
function subscribe(campaignId: string, { onStock, onEnd }: Watcher): () => void {
  let pongTimer: ReturnType<typeof setTimeout> | undefined;
  let closed = false;

  const client = createClient({
    url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
    retryAttempts: 0,
    keepAlive: PING_EVERY_MS,
    on: {
      // A phone that changes networks loses its socket without being told.
      ping: (received) => {
        if (!received) pongTimer = setTimeout(() => client.terminate(), PONG_TIMEOUT_MS);
      },
      pong: () => clearTimeout(pongTimer),
    },
  });

  function close() {
    closed = true;
    clearTimeout(pongTimer);
    // Closing fails only if the socket never opened.
    Promise.resolve(client.dispose()).catch(() => undefined);
  }

  function end() {
    if (closed) return;
    close();
    onEnd();
  }

  client.subscribe<SaleChangedSubscription>(
    { query: SaleChangedDocument.toString(), variables: { campaignId } },
    {
      next: ({ data }) => {
        if (!data) end();
        else if (!closed) onStock(data.saleChanged.vouchers);
      },
      error: end,
      complete: end,
    },
  );
  return close;
}

/**
 * Follows the stock of a sale that opened at `openedAt`, while the page is in view; with null it holds no socket.
 * It is true while updates arrive. `onEnd` is called when they stop, for whatever reason.
 */
export function useLiveStock(campaignId: string, openedAt: string | null, watcher: Watcher): boolean {
  const [live, setLive] = useState(false);
  const inView = useInView();
  const onStock = useEffectEvent((vouchers: StockFragment[]) => {
    setLive(true);
    watcher.onStock(vouchers);
  });
  const onEnd = useEffectEvent(() => {
    setLive(false);
    watcher.onEnd();
  });

  useEffect(() => {
    if (openedAt === null || !inView) return;
    let close: (() => void) | undefined;
    // A server that is full is left alone for long. One that was lost is tried soon, and then less and less often.
    let retryPace: number = Pace.SELDOM;

    const connect = () => {
      close = subscribe(campaignId, {
        onStock: (vouchers) => {
          retryPace = Pace.AT_ONCE;
          onStock(vouchers);
        },
        onEnd: () => {
          onEnd();
          timer = setTimeout(connect, pollWaitMs(retryPace));
          retryPace = Math.min(retryPace * 2, Pace.SELDOM);
        },
      });
    };
    const rushLeftMs = Date.parse(openedAt) + jitter(OPENING_RUSH_MS) - serverNow();
    let timer = setTimeout(connect, Math.max(rushLeftMs, pollWaitMs(Pace.AT_ONCE)));

    return () => {
      clearTimeout(timer);
      close?.();
      onEnd();
    };
  }, [campaignId, openedAt, inView]);

  return live;
}
