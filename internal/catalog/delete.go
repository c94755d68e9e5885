package catalog

import (
	"context"
	"slices"

	"doorbuster/ent"
	"doorbuster/ent/entry"
	"doorbuster/ent/tally"
	"doorbuster/ent/upload"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// clearChunkRows keeps each transaction short enough for sales to go on between them.
const clearChunkRows = 2000

// DeleteCampaign deletes a campaign that has no orders.
func (s *Service) DeleteCampaign(ctx context.Context, who domain.Caller, id int64) error {
	_, err := s.change(ctx, who, id, domain.NoCampaign("id"), func(e *edit) error {
		if slices.ContainsFunc(e.vouchers, func(v *ent.Voucher) bool { return v.Orders() > 0 }) {
			return domain.NewError(domain.InvalidState, "catalog.campaignHasOrders").At("id")
		}
		return e.deleteCampaign(ctx)
	})
	if err == nil {
		s.clearTallies(ctx, id)
	}
	return err
}

func (e *edit) deleteCampaign(ctx context.Context) error {
	id := e.campaign.ID
	if err := e.refuseIfTemplate(ctx, domain.NewError(domain.InvalidState, "series.isTemplate").At("id")); err != nil {
		return err
	}
	plan, err := e.planVouchers(ctx, VoucherEdits{})
	if err != nil {
		return err
	}
	plan.deletes = e.vouchers
	if err := e.deleteVouchers(ctx, plan); err != nil {
		return err
	}
	if err := e.tx.Upload.Update().Where(upload.CampaignID(id)).SetState(upload.StateAbandoned).Exec(ctx); err != nil {
		return err
	}
	e.auditCampaign("deleted", diff(campaignValues(e.campaign), nil))
	return e.tx.Campaign.DeleteOneID(id).Exec(ctx)
}

// DeleteVoucher deletes a voucher that has no orders.
func (s *Service) DeleteVoucher(ctx context.Context, who domain.Caller, id int64) error {
	return s.changeVoucher(ctx, who, id, func(e *edit) error {
		plan, err := e.planVouchers(ctx, VoucherEdits{})
		if err != nil {
			return err
		}
		r := newReport()
		plan.delete(r, "id", id)
		if err := r.err(); err != nil {
			return err
		}
		return e.deleteVouchers(ctx, plan)
	})
}

func (e *edit) deleteVouchers(ctx context.Context, plan *voucherPlan) error {
	if len(plan.deletes) == 0 {
		return nil
	}
	var ids []int64
	for _, v := range plan.deletes {
		ids = append(ids, v.ID)
		e.noteVoucher("deleted", v, diff(plan.values(v), nil))
	}
	if err := e.keepCarriedUnits(ctx, ids); err != nil {
		return err
	}
	e.removed = plan.deletes
	// An upload may have a million codes. They stop counting now, and are swept away later.
	if err := e.tx.Upload.Update().Where(database.In(upload.FieldVoucherID, ids)).SetState(upload.StateAbandoned).Exec(ctx); err != nil {
		return err
	}
	_, err := e.tx.Voucher.Delete().Where(database.In(voucher.FieldID, ids)).Exec(ctx)
	return err
}

// entryIndexes are the conditions of the partial indexes that, between them, find all of a voucher's entries.
var entryIndexes = []string{"place IS NOT NULL", "place IS NULL AND ticket IS NOT NULL", "left_at IS NOT NULL"}

func (s *Service) clearEntries(ctx context.Context, deleted []*ent.Voucher) {
	for _, v := range deleted {
		if v.Entered == 0 {
			continue
		}
		for _, indexed := range entryIndexes {
			s.clear(ctx, entry.Table, func(ctx context.Context, tx *ent.Tx) (int, error) {
				ids, err := tx.Entry.Query().Where(entry.VoucherID(v.ID), database.Literal(indexed)).Limit(clearChunkRows).
					IDs(ctx)
				if err != nil {
					return 0, err
				}
				return tx.Entry.Delete().Where(database.In(entry.FieldID, ids)).Exec(ctx)
			})
		}
	}
}

func (s *Service) clearTallies(ctx context.Context, campaignID int64) {
	s.clear(ctx, tally.Table, func(ctx context.Context, tx *ent.Tx) (int, error) {
		ids, err := tx.Tally.Query().Where(tally.CampaignID(campaignID)).Limit(clearChunkRows).IDs(ctx)
		if err != nil {
			return 0, err
		}
		return tx.Tally.Delete().Where(database.In(tally.FieldID, ids)).Exec(ctx)
	})
}

// clear repeats chunk until it comes up short. The deletion that it follows has committed, so a failure is only
// logged: IDs are never used again, and the rows that are left belong to nothing.
func (s *Service) clear(ctx context.Context, table string, chunk func(context.Context, *ent.Tx) (int, error)) {
	ctx = context.WithoutCancel(ctx)
	for n := clearChunkRows; n == clearChunkRows; {
		err := s.DB.Tx(ctx, func(tx *ent.Tx) (err error) {
			n, err = chunk(ctx, tx)
			return err
		})
		if err != nil {
			s.Log.WarnContext(ctx, "rows of a deleted campaign or voucher were left behind", "table", table, "error", err)
			return
		}
	}
}
