package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/predicate"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
)

// campaignIs is Campaign.StatusAt as a condition.
func campaignIs(now time.Time, status domain.CampaignStatus) predicate.Campaign {
	open := campaign.And(campaign.PhaseEQ(domain.PhasePublished), campaign.EndsAtGT(now))
	switch status {
	case domain.CampaignDraft:
		return campaign.PhaseEQ(domain.PhaseDraft)
	case domain.CampaignScheduled:
		return campaign.And(open, campaign.StartsAtGT(now))
	case domain.CampaignLive:
		return campaign.And(open, campaign.StartsAtLTE(now))
	case domain.CampaignPaused:
		return campaign.And(campaign.PhaseEQ(domain.PhasePaused), campaign.EndsAtGT(now))
	}
	return campaign.Or(campaign.PhaseEQ(domain.PhaseEnded),
		campaign.And(campaign.PhaseNEQ(domain.PhaseDraft), campaign.EndsAtLTE(now)))
}

// voucherIs is Voucher.StatusAt as a condition.
func voucherIs(now time.Time, status domain.VoucherStatus) predicate.Voucher {
	inTime := voucher.And(voucher.EndsAtGT(now), voucher.Or(voucher.ValidUntilIsNil(), voucher.ValidUntilGT(now)))
	open := voucher.And(voucher.PhaseEQ(domain.PhasePublished), inTime)
	offered := voucher.Or(
		voucher.And(voucher.DrawAtNotNil(), voucher.DrawAtGT(now)),
		voucher.And(voucher.RemainingGT(0), voucher.Waiting(0)))
	switch status {
	case domain.VoucherDraft:
		return voucher.PhaseEQ(domain.PhaseDraft)
	case domain.VoucherScheduled:
		return voucher.And(open, voucher.StartsAtGT(now))
	case domain.VoucherOnSale:
		return voucher.And(open, voucher.StartsAtLTE(now), offered)
	case domain.VoucherSoldOut:
		return voucher.And(open, voucher.StartsAtLTE(now), voucher.Not(offered))
	case domain.VoucherPaused:
		return voucher.And(voucher.PhaseEQ(domain.PhasePaused), inTime)
	}
	return voucher.Or(voucher.PhaseEQ(domain.PhaseEnded),
		voucher.And(voucher.PhaseNEQ(domain.PhaseDraft), voucher.Not(inTime)))
}

// Visible reports whether something in this phase exists for the caller.
func Visible(who domain.Caller, phase domain.Phase) bool {
	return phase != domain.PhaseDraft || who.SeesDrafts()
}

// Commitment is the SHA-256 of a published draw's seed, in hex.
func Commitment(c *ent.Campaign) *string {
	if c.Allocation != domain.Draw || len(c.Seed) == 0 {
		return nil
	}
	sum := sha256.Sum256(c.Seed)
	return new(hex.EncodeToString(sum[:]))
}

// DrawDue reports whether a published draw's time has come.
func DrawDue(now time.Time, c *ent.Campaign) bool {
	return c.Phase != domain.PhaseDraft && c.DrawAt != nil && !now.Before(*c.DrawAt)
}

// RevealedSeed is the seed in hex, once the draw is over for every one of the campaign's vouchers.
// One whose validity has run out has no draw to wait for.
func RevealedSeed(now time.Time, c *ent.Campaign, vouchers []*ent.Voucher) *string {
	if !DrawDue(now, c) || slices.ContainsFunc(vouchers, func(v *ent.Voucher) bool { return !v.Drawn && !v.LapsedAt(now) }) {
		return nil
	}
	return new(hex.EncodeToString(c.Seed))
}
