package sales

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/webhooks"
)

// ExtendValidity makes one order, or all of a voucher's unused ones, valid until a later time. It counts those changed.
func (s *Service) ExtendValidity(
	ctx context.Context, who domain.Caller, orderID, voucherID *int64, until time.Time,
) (int, error) {
	until = domain.Instant(until)
	switch {
	case (orderID == nil) == (voucherID == nil):
		return 0, domain.Invalid("orderId", "terms.extendOrderOrVoucher")
	case !until.After(s.Clock.Now()):
		return 0, domain.Invalid("validUntil", "terms.extendIntoPast")
	case orderID != nil:
		return s.extendOrder(who, *orderID, until)
	}
	// A caller who stops waiting must not leave half of the buyers with the old date.
	return s.extendVoucher(context.WithoutCancel(ctx), who, *voucherID, until)
}

func (s *Service) extendOrder(who domain.Caller, orderID int64, until time.Time) (int, error) {
	changed := 0
	_, err := s.amend(who, &amendment{orderID: orderID, rule: func(vs *voucherState, o *ent.Order) error {
		changed = 0
		switch {
		case o.Status.HasCode() && o.ValidUntil != nil && o.ValidUntil.Equal(until):
			return nil
		case o.Status != domain.Confirmed:
			return wrongState("terms.extendNeedsUnused")
		case o.ValidUntil == nil:
			return wrongState("terms.extendEndless")
		case o.ValidUntil.After(until):
			return domain.Invalid("validUntil", "terms.extendWouldShorten", "Time", o.ValidUntil.UTC().Format(time.RFC3339))
		}
		vs.audit(who, audit.Entry{Subject: "order", Verb: "extended", ID: o.ID, Name: o.Title,
			Changes: audit.Changes{}.With("validUntil", o.ValidUntil, until)})
		vs.extend(o, until)
		changed = 1
		return nil
	}})
	if err != nil {
		return 0, err
	}
	return changed, nil
}

// extendVoucher works in chunks, so that a sale goes on beside it. If one fails, a repeat does the rest.
func (s *Service) extendVoucher(ctx context.Context, who domain.Caller, voucherID int64, until time.Time) (int, error) {
	changed := 0
	// Pending orders go first, or one that is paid meanwhile could be missed by both passes.
	for _, status := range []domain.OrderStatus{domain.Pending, domain.Confirmed} {
		for afterID, more := int64(0), true; more; {
			var chunk []*ent.Order
			chunkCtx, cancel := context.WithTimeout(ctx, chunkTimeout)
			err := s.transactOnVoucher(chunkCtx, voucherID, 0, func(tx *ent.Tx, vs *voucherState) (err error) {
				chunk, err = tx.Order.Query().
					Where(order.VoucherID(vs.ID), order.StatusEQ(status), order.IDGT(afterID), inListIndex).
					Where(order.ValidUntilLT(until)).Order(order.ByID()).Limit(chunkRows).All(chunkCtx)
				if err != nil || len(chunk) == 0 {
					return err
				}
				if changed == 0 {
					vs.audit(who, audit.Entry{Subject: "voucher", Verb: "orders_extended", ID: vs.ID,
						CampaignID: vs.CampaignID, Name: vs.Title, Changes: audit.Changes{}.With("validUntil", nil, until)})
				}
				return vs.extendAll(chunkCtx, tx, chunk, until)
			})
			cancel()
			if err != nil {
				return changed, err
			}
			changed += len(chunk)
			if more = len(chunk) == chunkRows; more {
				afterID = chunk[chunkRows-1].ID
			}
		}
	}
	return changed, nil
}

// inListIndex repeats the condition of the index on voucher, status and ID, without which no planner uses that.
func inListIndex(s *entsql.Selector) { s.Where(entsql.ExprP(order.FieldVersion + " > 0")) }

func (vs *voucherState) extendAll(ctx context.Context, tx *ent.Tx, orders []*ent.Order, until time.Time) error {
	if vs.hasReceivers {
		if err := vs.readPayments(ctx, tx.Client(), idsOf(orders)); err != nil {
			return err
		}
	}
	for _, o := range orders {
		vs.extend(o, until)
	}
	return nil
}

func (vs *voucherState) extend(o *ent.Order, until time.Time) {
	o.ValidUntil = &until
	vs.scheduleLapse(o)
	if vs.ExtendedUntil == nil || until.After(*vs.ExtendedUntil) {
		vs.ExtendedUntil, vs.changed = &until, true
	}
	vs.markChanged(o)
	vs.addEvent(webhooks.OrderExtended, o)
}
