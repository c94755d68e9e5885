package catalog

import (
	"context"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// CreateCampaign makes a draft with its vouchers.
func (s *Service) CreateCampaign(ctx context.Context, who domain.Caller, input domain.CampaignInput) (*ent.Campaign, error) {
	r := newReport().under("input")
	draft := &ent.Campaign{
		ExternalID: input.ExternalID, Name: input.Name, Description: input.Description, TimeZone: input.TimeZone,
		StartsAt: domain.Instant(input.StartsAt), EndsAt: domain.Instant(input.EndsAt), Allocation: input.Allocation, DrawAt: input.DrawAt,
		WaitingList: input.WaitingList, InvitedOnly: input.InvitedOnly, CheckoutURL: input.CheckoutURL,
	}
	checkCampaign(r, draft)
	if n := len(input.Vouchers); n > MaxVouchers {
		r.under("vouchers").add(tooManyVouchers(n))
		return nil, r.err()
	}
	return s.transact(ctx, who, func(e *edit) error {
		plan, err := e.planVouchers(ctx, VoucherEdits{Create: input.Vouchers})
		if err != nil {
			return err
		}
		for i, wanted := range input.Vouchers {
			plan.create(r.under("vouchers", strconv.Itoa(i)), wanted)
		}
		return e.insertCampaign(ctx, r, draft, plan, "created", nil)
	})
}

// Duplicate copies a campaign and its vouchers into a new draft. Given a start, every date moves by the same step.
// Invited buyers and imported codes stay with the original.
func (s *Service) Duplicate(ctx context.Context, who domain.Caller, id int64, startsAt *time.Time, externalID *string) (*ent.Campaign, error) {
	return s.change(ctx, who, id, domain.NoCampaign("id"), func(e *edit) error {
		r, draft := newReport(), *e.campaign
		var move shift
		if startsAt != nil {
			move.micros = startsAt.UnixMicro() - draft.StartsAt.UnixMicro()
		}
		draft.ExternalID = externalID
		draft.StartsAt, draft.EndsAt, draft.DrawAt = *move.of(&draft.StartsAt), *move.of(&draft.EndsAt), move.of(draft.DrawAt)
		checkCampaign(r, &draft)

		plan, err := e.planVouchers(ctx, VoucherEdits{})
		if err != nil {
			return err
		}
		for _, original := range e.vouchers {
			v := *original
			v.ValidFrom, v.ValidUntil = move.of(v.ValidFrom), move.of(v.ValidUntil)
			if v.CodeSource == domain.Imported {
				v.Stock = 0
			}
			plan.creates = append(plan.creates, &v)
		}
		r.under("startsAt").add(move.problem)
		e.vouchers = nil
		return e.insertCampaign(ctx, r, &draft, plan, "duplicated", audit.Changes{}.With("copyOf", nil, id))
	})
}

// shift moves dates. It counts microseconds, since a time.Duration spans only 292 years.
type shift struct {
	micros  int64
	problem *domain.Error
}

func (s *shift) of(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	moved := time.UnixMicro(t.UnixMicro() + s.micros).UTC()
	if _, problem := domain.ParseTime(moved.Format(time.RFC3339Nano)); problem != nil {
		s.problem = domain.NewError(domain.InvalidInput, "catalog.dateMovedTooFar", "Year", moved.Year())
	}
	return &moved
}

// insertCampaign stores a draft and its vouchers, unless r has problems.
func (e *edit) insertCampaign(ctx context.Context, r report, c *ent.Campaign, plan *voucherPlan, verb string, notes audit.Changes) (err error) {
	taken := domain.NewError(domain.AlreadyExists, "catalog.externalIDTaken").At("externalId")
	if c.ExternalID != nil && domain.CheckText("", *c.ExternalID, 1, domain.MaxReferenceChars) == nil {
		if exists, err := e.tx.Campaign.Query().Where(campaign.ExternalID(*c.ExternalID)).Exist(ctx); err != nil {
			return err
		} else if exists {
			r.add(taken)
		}
	}
	if err := r.err(); err != nil {
		return err
	}
	e.campaign, err = e.tx.Campaign.Create().
		SetNillableExternalID(c.ExternalID).SetName(c.Name).SetSearchName(fold(c.Name)).SetDescription(c.Description).
		SetTimeZone(c.TimeZone).SetNillableCheckoutURL(c.CheckoutURL).SetCreatedAt(e.now).
		SetPhase(domain.PhaseDraft).SetStartsAt(c.StartsAt).SetEndsAt(c.EndsAt).SetAllocation(c.Allocation).SetNillableDrawAt(c.DrawAt).
		SetWaitingList(c.WaitingList).SetInvitedOnly(c.InvitedOnly).Save(ctx)
	if database.IsDuplicate(err) {
		return taken.At(r.path...)
	} else if err != nil {
		return err
	}
	if _, err := e.saveVouchers(ctx, plan); err != nil {
		return err
	}
	e.auditCampaign(verb, append(notes, diff(nil, campaignValues(e.campaign))...))
	return nil
}

func (e *edit) auditCampaign(verb string, changes audit.Changes) {
	e.entries = append(e.entries, audit.Entry{Subject: "campaign", Verb: verb, ID: e.campaign.ID, Name: e.campaign.Name, Changes: changes})
}

// fold is what a search compares: it ignores case and width.
func fold(text string) string { return strings.ToLower(norm.NFKC.String(text)) }
