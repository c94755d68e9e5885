import type { MyEntryFragment, OfferFragment, SaleCampaignFragment } from './operations.generated';

export type Phase = 'draft' | 'upcoming' | 'entering' | 'drawing' | 'selling' | 'paused' | 'ended';

/** The sale's window. Vouchers carry it too, and theirs is the one that is kept up to date. */
export function windowOf(campaign: SaleCampaignFragment): { startsAt: string; endsAt: string } {
  return campaign.vouchers[0] ?? campaign;
}

/** Where the sale stands at `now`. The clock opens and closes it, so that nobody has to ask the server when. */
export function phaseOf(campaign: SaleCampaignFragment, now: number): Phase {
  // A voucher whose validity is over ends by itself, while the others sell on.
  const { status } = campaign.vouchers.find((voucher) => !hasEnded(voucher)) ?? campaign.vouchers[0] ?? campaign;
  const { startsAt, endsAt } = windowOf(campaign);
  if (status === 'DRAFT') return 'draft';
  if (status === 'ENDED' || now >= Date.parse(endsAt)) return 'ended';
  if (status === 'PAUSED') return 'paused';
  if (now < Date.parse(startsAt)) return 'upcoming';
  if (!campaign.drawAt || campaign.drawSeed) return 'selling';
  // No subscription carries `drawAt`, so a draw that was brought forward shows as a voucher that takes no more entries.
  const closed = campaign.vouchers.length > 0 && campaign.vouchers.every(hasClosedDraw);
  return closed || now >= Date.parse(campaign.drawAt) ? 'drawing' : 'entering';
}

function hasEnded({ status }: OfferFragment): boolean {
  return status === 'ENDED';
}

function hasClosedDraw({ status, openQueue }: OfferFragment): boolean {
  return status !== 'SCHEDULED' && openQueue !== 'DRAW';
}

export function isSoldOut(voucher: OfferFragment): boolean {
  return voucher.status === 'SOLD_OUT' || voucher.remaining === 0;
}

/** Whether an open sale has nothing left. The page then stops asking about it. */
export function isAllGone({ vouchers }: SaleCampaignFragment, phase: Phase): boolean {
  return phase === 'selling' && vouchers.length > 0 && vouchers.every((voucher) => isSoldOut(voucher) || hasEnded(voucher));
}

export type Step =
  Exclude<Phase, 'entering' | 'selling'> | 'buy' | 'enterDraw' | 'leaveDraw' | 'joinList' | 'leaveList' | 'atLimit' | 'soldOut';

/** What a voucher's button offers a buyer who is `allowed` so many more. It is a guess to spare them a refusal: the server decides. */
export function nextStep(
  campaign: SaleCampaignFragment,
  phase: Phase,
  voucher: OfferFragment,
  allowed: number,
  entry: MyEntryFragment | null | undefined,
): Step {
  if (hasEnded(voucher)) return 'ended';
  if (phase === 'ended' || phase === 'drawing') return phase;
  if (entry?.status === 'WAITING') return entry.position === null ? 'leaveDraw' : 'leaveList';
  if (phase === 'entering') return allowed > 0 ? 'enterDraw' : 'atLimit';
  if (phase !== 'selling') return phase;

  if (allowed === 0) return 'atLimit';
  if (!isSoldOut(voucher)) return 'buy';
  return campaign.waitingList || voucher.openQueue === 'WAITING_LIST' ? 'joinList' : 'soldOut';
}
