import type { CampaignHeadFragment } from './operations.generated';

/** How many of a campaign's vouchers cannot be sold, because their codes run out by now or by the start. */
export function lapsedVouchers({ startsAt, vouchers }: CampaignHeadFragment, now: number): number {
  const earliestSale = Math.max(now, Date.parse(startsAt));
  return vouchers.filter(({ validUntil }) => validUntil !== null && Date.parse(validUntil) <= earliestSale).length;
}

/** When a sale ends or ended. One that was ended before its start keeps its planned times. */
export function realEnd({ startsAt, endsAt, endedAt }: CampaignHeadFragment): string {
  return endedAt !== null && Date.parse(endedAt) > Date.parse(startsAt) ? endedAt : endsAt;
}
