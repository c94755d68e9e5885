package catalog

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/carryover"
	"doorbuster/ent/schedule"
	"doorbuster/ent/wavevoucher"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// In gives a Service whose edits are part of the caller's transaction. It tells onChange before that commits.
func (s *Service) In(tx *ent.Tx, onChange func(voucherIDs ...int64)) *Service {
	joined := New(s.Config)
	joined.OnChange = onChange
	joined.begin = func(_ context.Context, work func(*ent.Tx) error) error { return work(tx) }
	return joined
}

// Contents is a campaign with all its vouchers, oldest first.
type Contents struct {
	*ent.Campaign
	Vouchers []*ent.Voucher
}

// Stamp changes with every edit to the campaign or a voucher, and never with a sale.
func (c Contents) Stamp() string {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, c.ID, c.Version)
	for _, v := range c.Vouchers {
		_, _ = fmt.Fprintln(sum, v.ID, v.Version, v.InitialStock())
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// HasBuyers reports whether anyone has ordered or queued.
func (c Contents) HasBuyers() bool {
	return slices.ContainsFunc(c.Vouchers, func(v *ent.Voucher) bool { return v.Orders() > 0 || v.Entered > 0 })
}

// AsWave gives an unsaved copy with every date moved to a new start. Its rows still have their originals' IDs.
func (c Contents) AsWave(seriesID int64, startsAt time.Time) (Contents, error) {
	wave := Contents{Campaign: new(*c.Campaign)}
	wave.SeriesID, wave.ExternalID = &seriesID, nil
	for _, original := range c.Vouchers {
		v := *original
		v.Stock = original.InitialStock()
		wave.Vouchers = append(wave.Vouchers, &v)
	}
	if problem := moveDates(wave.Campaign, wave.Vouchers, startsAt); problem != nil {
		return Contents{}, problem
	}
	return wave, nil
}

// PublishWave stores what AsWave gave as a new, public campaign.
func (s *Service) PublishWave(ctx context.Context, who domain.Caller, wave Contents) (*ent.Campaign, error) {
	return s.transact(ctx, who, func(e *edit) error {
		e.vouchers = wave.Vouchers
		plan, err := e.planVouchers(ctx, VoucherEdits{})
		if err != nil {
			return err
		}
		plan.creates, e.vouchers = wave.Vouchers, nil
		notes := audit.Changes{}.With("copyOf", nil, wave.ID)
		if err := e.insertCampaign(ctx, newReport(), wave.Campaign, plan, "duplicated", notes); err != nil {
			return err
		}
		e.vouchers = e.created
		next := *e.campaign
		next.Phase, next.PublishedAt, next.Seed = domain.PhasePublished, new(e.now), make([]byte, seedBytes)
		_, _ = rand.Read(next.Seed) // It cannot fail.
		e.auditCampaign("published", audit.Changes{}.With("status", domain.CampaignDraft, next.StatusAt(e.now)).
			With("drawCommitment", nil, Commitment(&next)))
		if err := e.saveCampaign(ctx, &next); err != nil {
			return err
		}
		return e.noteOrigins(ctx, plan)
	})
}

// noteOrigins links the vouchers that a plan has just made to those that they are copies of.
func (e *edit) noteOrigins(ctx context.Context, plan *voucherPlan) error {
	return e.tx.WaveVoucher.MapCreateBulk(e.created, func(row *ent.WaveVoucherCreate, i int) {
		row.SetVoucherID(e.created[i].ID).SetTemplateVoucherID(plan.creates[i].ID)
	}).Exec(ctx)
}

// Recopied is what RecopyWave did.
type Recopied struct {
	// Done is false if the wave had opened, or was no longer at the stamp.
	Done bool
	// StockChanges says, by voucher, how far the first stock must rise or fall. That is for package sales to do.
	StockChanges map[int64]int
}

// RecopyWave makes a wave that has not opened match what AsWave gave, and keeps its IDs and its draw's seed.
func (s *Service) RecopyWave(
	ctx context.Context, who domain.Caller, id int64, ifStamp string, wanted Contents,
) (result Recopied, err error) {
	_, err = s.change(ctx, who, id, domain.NoCampaign("id"), func(e *edit) error {
		old := e.campaign
		if !old.StartsAt.After(e.now) || (Contents{old, e.vouchers}).Stamp() != ifStamp {
			return nil
		}
		plan, stockChanges, err := e.planRecopy(ctx, wanted)
		if err != nil {
			return err
		}
		result = Recopied{Done: true, StockChanges: stockChanges}
		next := *wanted.Campaign
		next.ID, next.ExternalID, next.Version, next.CreatedAt = old.ID, old.ExternalID, old.Version, old.CreatedAt
		next.Phase, next.Seed, next.PublishedAt, next.EndedEarlyAt = old.Phase, old.Seed, old.PublishedAt, old.EndedEarlyAt
		if err := e.saveCampaign(ctx, &next); err != nil {
			return err
		}
		if changes := diff(campaignValues(old), campaignValues(&next)); len(changes) > 0 {
			e.auditCampaign("updated", changes)
		}
		if err := e.saveVouchers(ctx, plan); err != nil {
			return err
		}
		return e.noteOrigins(ctx, plan)
	})
	return result, err
}

// planRecopy pairs the locked vouchers with the wanted ones, which are copies of the template's or of themselves.
func (e *edit) planRecopy(ctx context.Context, wanted Contents) (*voucherPlan, map[int64]int, error) {
	own := e.vouchers
	e.vouchers = slices.Concat(own, wanted.Vouchers) // The plan then holds the merchants of both.
	plan, err := e.planVouchers(ctx, VoucherEdits{})
	if e.vouchers = own; err != nil {
		return nil, nil, err
	}
	plan.creates = slices.Clone(wanted.Vouchers)
	ids := make([]int64, len(own))
	for i, v := range own {
		ids[i] = v.ID
	}
	origins, err := e.tx.WaveVoucher.Query().Where(database.In(wavevoucher.FieldVoucherID, ids)).All(ctx)
	if err != nil {
		return nil, nil, err
	}
	originOf, stockChanges := map[int64]int64{}, map[int64]int{}
	for _, origin := range origins {
		originOf[origin.VoucherID] = origin.TemplateVoucherID
	}
	for _, old := range own {
		i := slices.IndexFunc(plan.creates, func(v *ent.Voucher) bool { return v.ID == old.ID || v.ID == originOf[old.ID] })
		if i < 0 {
			if old.Orders() == 0 && old.Entered == 0 {
				plan.deletes = append(plan.deletes, old)
			}
			continue
		}
		next := *plan.creates[i]
		plan.creates = slices.Delete(plan.creates, i, i+1)
		if change := next.Stock - old.InitialStock(); change != 0 {
			stockChanges[old.ID] = change
		}
		next.ID, next.CampaignID, next.Stock = old.ID, old.CampaignID, old.Stock
		if old.Orders() > 0 { // Staff can grant a voucher before its sale opens.
			next.PerBuyerLimit = max(next.PerBuyerLimit, old.PerBuyerLimit)
		}
		if changes := diff(plan.values(old), plan.values(&next)); len(changes) > 0 {
			plan.updates = append(plan.updates, plannedUpdate{&next, changes})
		}
	}
	return plan, stockChanges, nil
}

// WithdrawWave deletes a wave's campaign. One that has buyers is ended instead, and is kept.
func (s *Service) WithdrawWave(ctx context.Context, who domain.Caller, id int64) error {
	_, err := s.change(ctx, who, id, domain.NoCampaign("id"), func(e *edit) error {
		if !(Contents{e.campaign, e.vouchers}).HasBuyers() {
			return e.deleteCampaign(ctx)
		}
		if e.status() == domain.CampaignEnded {
			return nil
		}
		next := *e.campaign
		next.Phase, next.EndedEarlyAt = domain.PhaseEnded, new(e.now)
		e.auditCampaign("ended", audit.Changes{}.With("status", e.status(), domain.CampaignEnded))
		return e.saveCampaign(ctx, &next)
	})
	return err
}

// refuseIfTemplate gives the refusal if a schedule copies the campaign.
func (e *edit) refuseIfTemplate(ctx context.Context, refusal *domain.Error) error {
	copied, err := e.tx.Schedule.Query().Where(schedule.TemplateID(e.campaign.ID)).Exist(ctx)
	if err == nil && copied {
		return refusal
	}
	return err
}

// keepImportsOutOfTemplate refuses new vouchers with imported codes, which a wave would have none of.
func (e *edit) keepImportsOutOfTemplate(ctx context.Context, added []*ent.Voucher) error {
	for _, v := range added {
		if v.CodeSource == domain.Imported {
			return e.refuseIfTemplate(ctx, domain.NewError(domain.InvalidInput, "series.importedCodes", "Title", v.Title))
		}
	}
	return nil
}

// keepCarriedUnits refuses to delete vouchers whose units have moved on, since they are the record of where from.
func (e *edit) keepCarriedUnits(ctx context.Context, voucherIDs []int64) error {
	carried, err := e.tx.CarryOver.Query().Where(database.In(carryover.FieldSourceID, voucherIDs)).Exist(ctx)
	if err == nil && carried {
		return domain.NewError(domain.InvalidState, "series.unitsWereCarried").At("id")
	}
	return err
}

// CheckZone refuses a time zone that a campaign could not have. Its error names the field timeZone.
func CheckZone(name string) *domain.Error { return checkZone(name) }
