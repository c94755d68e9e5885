import type { SaleCampaignFragment, SaleQuery, StockFragment } from './operations.generated';

/**
 * What the socket or a refusal has said about vouchers, by ID. A cached answer can be older than that, so each piece
 * stands until the page has an answer from after `asOf`, on the server's clock.
 */
export type StockNews = Record<string, { stock: Partial<StockFragment>; asOf: number } | undefined>;

/** While the socket is up, no answer is newer than its last message. */
export function pushedNews(vouchers: StockFragment[]): StockNews {
  return Object.fromEntries(vouchers.map((stock) => [stock.id, { stock, asOf: Infinity }]));
}

/** The same news, once the socket has closed at `now`. */
export function datedNews(news: StockNews, now: number): StockNews {
  return Object.fromEntries(Object.entries(news).map(([id, item]) => [id, item && { ...item, asOf: Math.min(item.asOf, now) }]));
}

export function withNews({ campaign, serverTime }: SaleQuery, news: StockNews): SaleCampaignFragment | null {
  if (!campaign) return null;
  const vouchers = campaign.vouchers.map((voucher) => {
    const item = news[voucher.id];
    return item && item.asOf >= Date.parse(serverTime) ? { ...voucher, ...item.stock } : voucher;
  });
  return { ...campaign, vouchers };
}
