package series

import (
	"context"
	"errors"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/carryover"
	"doorbuster/ent/predicate"
	"doorbuster/ent/voucher"
	"doorbuster/ent/wavevoucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// carriesOver is true of the vouchers of waves whose schedule carries units over. A wave that is over but is not yet
// marked as opened may turn out to have been missed, and then has no units to give.
const carriesOver = `campaign_id IN (SELECT w.campaign_id FROM schedules AS s JOIN waves AS w ON w.series_id = s.series_id
	JOIN campaigns AS c ON c.id = w.campaign_id AND c.series_id = s.series_id WHERE s.carry_over`

// carryOverNow spares staff the wait for the next pass, which does whatever this fails to.
func (s *Service) carryOverNow(ctx context.Context) {
	if err := s.carryOver(ctx); err != nil {
		s.Wake()
	}
}

// carryOver moves the free units of ended waves on, and first those that were in a wave which has been deleted.
func (s *Service) carryOver(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	var owed []int64
	err := s.DB.CarryOver.Query().Where(carryover.TargetIDIsNil()).Unique(true).Select(carryover.FieldSourceID).Scan(ctx, &owed)
	for _, id := range owed {
		err = errors.Join(err, s.Sales.UndoCarryOver(ctx, scheduler, id))
	}
	moves, failure := s.dueMoves(ctx, s.Clock.Now())
	for _, m := range moves {
		err = errors.Join(err, s.Sales.CarryOver(ctx, scheduler, m.fromID, m.toID))
	}
	return errors.Join(err, failure)
}

type move struct{ fromID, toID int64 }

// dueMoves pairs each voucher that has units to give with its copy in the earliest wave that has not ended.
func (s *Service) dueMoves(ctx context.Context, now time.Time) (moves []move, err error) {
	ended := voucher.Or(voucher.PhaseEQ(domain.PhaseEnded), voucher.EndsAtLTE(now))
	open, err := s.copies(ctx, voucher.Not(ended), database.Literal(carriesOver+")"),
		voucher.Or(voucher.ValidUntilIsNil(), voucher.ValidUntilGT(now)))
	if err != nil || len(open) == 0 {
		return nil, err
	}
	type line struct{ seriesID, templateVoucherID int64 }
	lineOf := func(c *ent.WaveVoucher) line { return line{c.Edges.Voucher.SeriesID, c.TemplateVoucherID} }
	earliest := map[line]*ent.Voucher{}
	for _, c := range open {
		if first := earliest[lineOf(c)]; first == nil || c.Edges.Voucher.StartsAt.Before(first.StartsAt) {
			earliest[lineOf(c)] = c.Edges.Voucher
		}
	}
	unsold, err := s.copies(ctx, ended, voucher.RemainingGT(0), database.Literal(carriesOver+" AND w.state = 'OPENED')"))
	for _, c := range unsold {
		if to := earliest[lineOf(c)]; to != nil && to.Stock < domain.MaxStockUnits {
			moves = append(moves, move{c.VoucherID, to.ID})
		}
	}
	return moves, err
}

// copies reads the waves' vouchers that meet some conditions, with what each is a copy of.
func (s *Service) copies(ctx context.Context, where ...predicate.Voucher) ([]*ent.WaveVoucher, error) {
	all, err := s.DB.WaveVoucher.Query().Where(wavevoucher.HasVoucherWith(where...)).WithVoucher().Order(wavevoucher.ByID()).All(ctx)
	return slices.DeleteFunc(all, func(c *ent.WaveVoucher) bool { return c.Edges.Voucher == nil }), err // Deleted just now.
}
