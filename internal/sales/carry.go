package sales

import (
	"context"

	"doorbuster/ent"
	"doorbuster/ent/carryover"
	"doorbuster/ent/voucher"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/webhooks"
)

// carriedData is the body of the event for a carry-over.
type carriedData struct {
	SeriesID      int64 `json:"seriesId,string"`
	FromVoucherID int64 `json:"fromVoucherId,string"`
	ToVoucherID   int64 `json:"toVoucherId,string"`
	Units         int   `json:"units"`
}

// CarryOver moves the free units of a voucher whose campaign has ended to one that can still sell them, in one
// transaction. It does nothing if, with both rows locked, that is no longer how they stand.
func (s *Service) CarryOver(ctx context.Context, who domain.Caller, fromID, toID int64) error {
	return s.transact(ctx, work{begin: s.DB.TxWithBriefLockWait, lock: s.DB.Lock, voucherIDs: []int64{fromID, toID},
		decide: func(tx *ent.Tx, l *ledger) error {
			from, to := l.vouchers[fromID], l.vouchers[toID]
			if from == nil || to == nil || to.SaleAt(l.now) == domain.CampaignEnded ||
				domain.StatusAt(l.now, from.Phase, from.StartsAt, from.EndsAt) != domain.CampaignEnded {
				return nil
			}
			units := min(from.Remaining, domain.MaxStockUnits-to.Stock)
			if units == 0 {
				return nil
			}
			from.shiftStock(who, -units, "carried_out", audit.Changes{}.With("toVoucherId", nil, toID))
			to.shiftStock(who, units, "carried_in", audit.Changes{}.With("fromVoucherId", nil, fromID))
			if l.hasReceivers {
				l.changes.events = append(l.changes.events, webhooks.Event{
					Type: webhooks.WaveCarriedOver, At: l.now, Data: carriedData{to.SeriesID, fromID, toID, units},
				})
			}
			return tx.CarryOver.Create().SetSourceID(fromID).SetTargetID(toID).SetUnits(units).SetAt(l.now).Exec(ctx)
		}})
}

// UndoCarryOver gives a voucher back the units that it passed to vouchers which have since been deleted.
func (s *Service) UndoCarryOver(ctx context.Context, who domain.Caller, voucherID int64) error {
	return s.transactOnVoucher(ctx, voucherID, 0, func(tx *ent.Tx, vs *voucherState) error {
		moves, err := tx.CarryOver.Query().Where(carryover.SourceID(vs.ID), carryover.TargetIDIsNil()).All(ctx)
		if err != nil || len(moves) == 0 {
			return err
		}
		units, ids := 0, make([]int64, len(moves))
		for i, move := range moves {
			units, ids[i] = units+move.Units, move.ID
		}
		vs.shiftStock(who, units, "carried_back", nil)
		_, err = tx.CarryOver.Delete().Where(database.In(carryover.FieldID, ids)).Exec(ctx)
		return err
	})
}

// ReleaseCarriedUnits takes from a withdrawn wave the units that were carried into it, as far as they are free, and
// leaves them for UndoCarryOver, as deleting it would. The caller has locked its vouchers, and calls Changed.
func (s *Service) ReleaseCarriedUnits(ctx context.Context, tx *ent.Tx, who domain.Caller, campaignID int64) error {
	vouchers, err := tx.Voucher.Query().Where(voucher.CampaignID(campaignID)).All(ctx)
	if err != nil || len(vouchers) == 0 {
		return err
	}
	moves, err := tx.CarryOver.Query().Where(carryover.HasTargetWith(voucher.CampaignID(campaignID))).
		Order(carryover.ByID()).All(ctx)
	if err != nil {
		return err
	}
	l := newLedger(s.Clock.Now(), vouchers, 0)
	for _, move := range moves {
		vs := l.vouchers[*move.TargetID]
		units := min(move.Units, vs.Remaining)
		if units == 0 {
			continue
		}
		vs.shiftStock(who, -units, "carried_out", audit.Changes{}.With("toVoucherId", nil, move.SourceID))
		if units == move.Units {
			err = tx.CarryOver.DeleteOneID(move.ID).Exec(ctx)
		} else {
			err = tx.CarryOver.UpdateOneID(move.ID).AddUnits(-units).Exec(ctx)
		}
		if err != nil {
			return err
		}
		if err := tx.CarryOver.Create().SetSourceID(move.SourceID).SetUnits(units).SetAt(move.At).Exec(ctx); err != nil {
			return err
		}
	}
	return l.save(ctx, s.DB, tx)
}

// ChangeFirstStock makes a wave's voucher follow a change to its template's stock, as far as it has free units.
// The caller has locked the voucher, and calls Changed.
func (s *Service) ChangeFirstStock(ctx context.Context, tx *ent.Tx, who domain.Caller, voucherID int64, delta int) error {
	v, err := tx.Voucher.Get(ctx, voucherID)
	if err != nil {
		return err
	}
	delta = min(max(delta, -v.Remaining), domain.MaxStockUnits-v.Stock)
	l := newLedger(s.Clock.Now(), []*ent.Voucher{v}, 0)
	l.vouchers[v.ID].shiftStock(who, delta, "stock_adjusted", nil)
	if err := l.save(ctx, s.DB, tx); err != nil {
		return err
	}
	return tx.Voucher.Update().Where(voucher.ID(v.ID)).AddPublishedStock(delta).Exec(ctx)
}

// shiftStock adds or takes free units, and audits it. The caller has checked that the result is in range.
func (vs *voucherState) shiftStock(who domain.Caller, delta int, verb string, notes audit.Changes) {
	vs.audit(who, audit.Entry{Subject: "voucher", Verb: verb, ID: vs.ID, CampaignID: vs.CampaignID, Name: vs.Title,
		Changes: notes.With("stock", vs.Stock, vs.Stock+delta).With("remaining", vs.Remaining, vs.Remaining+delta)})
	vs.Stock, vs.Remaining, vs.changed = vs.Stock+delta, vs.Remaining+delta, true
}
