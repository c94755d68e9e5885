import { useCallback, useEffect, useRef, useState } from 'react';
import { codeOf, request } from './api';
import { syncClock, useServerNow } from './clock';
import { SaleDocument, ServerTimeDocument, type SaleCampaignFragment, type StockFragment } from './operations.generated';
import { MAX_SUBSCRIPTIONS, watchStock } from './liveStock';
import { phaseOf } from './phase';
import { usePolling } from './usePolling';

const POLL_WITHOUT_SOCKET_MS = 4_000;
const POLL_DURING_DRAW_MS = 3_000;
/** Picks up what no subscription carries: new vouchers, new wording and a new time for the draw. */
const POLL_BESIDE_SOCKET_MS = 120_000;
const SLOW_ANSWER_MS = 300;

async function timed<T extends { serverTime: string }>(ask: () => Promise<T>): Promise<T> {
  const sentAt = Date.now();
  const answer = await ask();
  syncClock(answer.serverTime, sentAt, Date.now());
  return answer;
}

function withStock(campaign: SaleCampaignFragment | null, stock: Map<string, StockFragment>) {
  return campaign && { ...campaign, vouchers: campaign.vouchers.map((v) => ({ ...v, ...stock.get(v.id) })) };
}

/** The campaign with its stock kept live. `campaign` is undefined until loaded, and null if there is none. */
export function useSale(campaignId: string, token: string | undefined) {
  const [campaign, setCampaign] = useState<SaleCampaignFragment | null>();
  const [failed, setFailed] = useState(false);
  const [socketLive, setSocketLive] = useState(false);
  // While the socket is up, what it has delivered is newer than any query's answer.
  const pushed = useRef(new Map<string, StockFragment>());
  const now = useServerNow();

  const refresh = useCallback(async () => {
    const began = Date.now();
    try {
      const answer = await timed(() => request(SaleDocument, { id: campaignId }));
      setCampaign(withStock(answer.campaign, pushed.current));
      setFailed(false);
      // A slow answer says little about the time, and a late countdown would cost the buyer the sale.
      if (answer.campaign?.status === 'SCHEDULED' && Date.now() - began > SLOW_ANSWER_MS) {
        await timed(() => request(ServerTimeDocument, {}));
      }
    } catch (error) {
      // The address does not hold an ID at all.
      if (codeOf(error) === 'INVALID_INPUT') setCampaign(null);
      else setFailed(true);
    }
  }, [campaignId]);

  const phase = campaign ? phaseOf(campaign, now) : null;
  const watched = campaign && phase !== 'ended' && phase !== 'draft' ? campaign.vouchers : [];
  const watchedIds = watched
    .slice(0, MAX_SUBSCRIPTIONS)
    .map((v) => v.id)
    .join(' ');

  useEffect(() => {
    if (!watchedIds) return;
    const onLive = (isLive: boolean) => {
      if (!isLive) pushed.current.clear();
      setSocketLive(isLive);
    };
    const stop = watchStock(watchedIds.split(' '), token, {
      onStock: (stock) => {
        pushed.current.set(stock.id, stock);
        setCampaign((known) => known && withStock(known, new Map([[stock.id, stock]])));
      },
      onLive,
    });
    return () => {
      stop();
      onLive(false);
    };
  }, [watchedIds, token]);

  const live = socketLive && watched.length <= MAX_SUBSCRIPTIONS;
  let pollMs: number | null = live || watched.length === 0 ? POLL_BESIDE_SOCKET_MS : POLL_WITHOUT_SOCKET_MS;
  if (phase === 'drawing') pollMs = POLL_DURING_DRAW_MS;
  if (phase === 'ended' || campaign === null) pollMs = null;
  if (campaign === undefined) pollMs = POLL_WITHOUT_SOCKET_MS;
  usePolling(refresh, pollMs);

  return { campaign, phase, now, live, failed: failed && !live, refresh };
}
