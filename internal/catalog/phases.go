package catalog

import (
	"context"
	"crypto/rand"
	"slices"

	"doorbuster/ent"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
)

const seedBytes = 32

// Publish makes a draft public.
func (s *Service) Publish(ctx context.Context, who domain.Caller, id int64) (*ent.Campaign, error) {
	return s.changePhase(ctx, who, id, "published", domain.PhasePublished, domain.CampaignDraft)
}

// Pause stops a sale. It waits for the batches under way, so none makes an order after it has returned.
func (s *Service) Pause(ctx context.Context, who domain.Caller, id int64) (*ent.Campaign, error) {
	return s.changePhase(ctx, who, id, "paused", domain.PhasePaused, domain.CampaignScheduled, domain.CampaignLive)
}

// Resume lets a paused sale go on.
func (s *Service) Resume(ctx context.Context, who domain.Caller, id int64) (*ent.Campaign, error) {
	return s.changePhase(ctx, who, id, "resumed", domain.PhasePublished, domain.CampaignPaused)
}

// End ends a sale for good.
func (s *Service) End(ctx context.Context, who domain.Caller, id int64) (*ent.Campaign, error) {
	return s.changePhase(ctx, who, id, "ended", domain.PhaseEnded, domain.CampaignScheduled, domain.CampaignLive,
		domain.CampaignPaused)
}

func (s *Service) changePhase(
	ctx context.Context, who domain.Caller, id int64, verb string, to domain.Phase, from ...domain.CampaignStatus,
) (*ent.Campaign, error) {
	return s.change(ctx, who, id, domain.NoCampaign("id"), func(e *edit) error {
		before, next := e.status(), *e.campaign
		if !slices.Contains(from, before) {
			return wrongStatus(before).At("id")
		}
		next.Phase = to
		if to == domain.PhaseEnded {
			next.EndedEarlyAt = new(e.now)
		}
		if before == domain.CampaignDraft {
			if err := e.checkValidity(); err != nil {
				return err
			}
			next.PublishedAt = new(e.now)
			// Every campaign gets a seed, so that one which becomes a draw, or becomes one again, has only ever had one.
			next.Seed = make([]byte, seedBytes)
			_, _ = rand.Read(next.Seed) // It cannot fail.
		}
		changes := audit.Changes{}.With("status", before, next.StatusAt(e.now)).
			With("drawCommitment", Commitment(e.campaign), Commitment(&next))
		e.auditCampaign(verb, changes)
		return e.saveCampaign(ctx, &next)
	})
}

// checkValidity refuses to publish a voucher that could never be sold, because its codes run out first.
func (e *edit) checkValidity() error {
	r := newReport()
	for _, v := range e.vouchers {
		if v.LapsedAt(e.now) || v.LapsedAt(v.StartsAt) || v.DrawAt != nil && v.LapsedAt(*v.DrawAt) {
			r.add(domain.NewError(domain.InvalidState, "catalog.validityOverBeforeSale", "Title", v.Title).At("id"))
		}
	}
	return r.err()
}

func wrongStatus(status domain.CampaignStatus) *domain.Error {
	switch status {
	case domain.CampaignDraft:
		return domain.NewError(domain.InvalidState, "catalog.campaignIsDraft")
	case domain.CampaignPaused:
		return domain.NewError(domain.InvalidState, "catalog.campaignIsPaused")
	case domain.CampaignEnded:
		return hasEnded()
	}
	return domain.NewError(domain.InvalidState, "catalog.campaignIsPublished")
}
