import { useCallback, useState } from 'react';
import { codeOf, request, requestPublic } from './api';
import { serverNow, syncClock, useServerNow } from './clock';
import { SaleDocument, type SaleCampaignFragment, type SaleQuery } from './operations.generated';
import { Pace } from './pace';
import { isAllGone, phaseOf, windowOf, type Phase } from './phase';
import { datedNews, pushedNews, withNews, type StockNews } from './stockNews';
import { useLiveStock } from './useLiveStock';
import { usePolling } from './usePolling';

async function fetchSale(id: string): Promise<SaleQuery> {
  const answer = await requestPublic(SaleDocument, { id });
  // Only the staff cookie shows a draft, and the public answer ignores it.
  return answer.campaign ? answer : request(SaleDocument, { id });
}

/** How often to read the sale: never, once it has nothing left to give. */
export function salePace(campaign: SaleCampaignFragment, phase: Phase, live: boolean): number | null {
  if (phase === 'ended' || isAllGone(campaign, phase)) return null;
  // Beside a socket, only new wording is missed.
  if (phase === 'draft' || live) return Pace.RARE;
  // No stock moves, and the clock says when that changes.
  if (phase === 'upcoming' || phase === 'entering') return Pace.SLOW;
  return phase === 'drawing' ? Pace.SOON : Pace.STEADY;
}

export type Sale = ReturnType<typeof useSale>;

/** What everyone sees of a campaign, kept up to date. `campaign` is undefined until loaded, and null if there is none. */
export function useSale(campaignId: string) {
  const [answer, setAnswer] = useState<SaleQuery | null>();
  const [news, setNews] = useState<StockNews>({});
  const now = useServerNow();

  const take = useCallback((arrived: SaleQuery) => {
    // It may have waited in a cache, so it says only that the time is no earlier than this.
    syncClock(arrived.serverTime, -Infinity, Date.now());
    setAnswer((known) => (known && Date.parse(known.serverTime) > Date.parse(arrived.serverTime) ? known : arrived));
  }, []);

  const read = useCallback(async () => {
    try {
      take(await fetchSale(campaignId));
    } catch (error) {
      if (codeOf(error) !== 'INVALID_INPUT') throw error;
      // The address does not hold an ID at all.
      setAnswer(null);
    }
  }, [campaignId, take]);

  const campaign = answer && withNews(answer, news);
  const phase = campaign ? phaseOf(campaign, now) : null;

  const stockMoves = campaign && (phase === 'selling' || phase === 'paused') && !isAllGone(campaign, phase);
  const opened = stockMoves && now >= Date.parse(windowOf(campaign).startsAt);
  const live = useLiveStock(campaignId, opened ? windowOf(campaign).startsAt : null, {
    onStock: (vouchers) => setNews(pushedNews(vouchers)),
    onEnd: () => setNews((known) => datedNews(known, serverNow())),
  });

  // The socket tells of a voucher that was added or deleted, but only a read says what it is.
  const sameVouchers = campaign?.vouchers.length === Object.keys(news).length && campaign.vouchers.every(({ id }) => news[id]);
  const { failure, refresh } = usePolling(read, campaign && phase ? salePace(campaign, phase, live && sameVouchers) : null);

  return {
    campaign,
    phase,
    now,
    live,
    failure: live ? null : failure,
    refresh,
    /** Reads past the cache, to show what this buyer has just changed. If that fails, it is an ordinary read. */
    refreshUncached: () => request(SaleDocument, { id: campaignId }).then(take, refresh),
    /** Takes a refusal's word for it, which spares the server a read by everyone who lost. */
    markSoldOut(voucherId: string) {
      setNews((known) => {
        const item = known[voucherId];
        if (item?.asOf === Infinity) return known;
        return { ...known, [voucherId]: { stock: { status: 'SOLD_OUT' }, asOf: serverNow() } };
      });
    },
  };
}
