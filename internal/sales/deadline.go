package sales

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/order"
)

// deadline is a column of orders that says when background work is due on one, and is NULL if none is.
type deadline struct {
	column string
	of     func(*ent.Order) *time.Time
}

// overdue reads one chunk of a voucher's orders whose deadline has come. next is the voucher's note of the earliest
// deadline, which it moves on past the chunk.
func (d deadline) overdue(ctx context.Context, tx *ent.Tx, vs *voucherState, next **time.Time) ([]*ent.Order, error) {
	if !hasCome(*next, vs.now) {
		return nil, nil
	}
	// Starting from next skips what earlier chunks and other changes left dead in the index.
	waiting := tx.Order.Query().Where(order.VoucherID(vs.ID), entsql.FieldGTE(d.column, **next)).Order(ent.Asc(d.column))
	due, err := waiting.Clone().Where(entsql.FieldLTE(d.column, vs.now)).Limit(chunkRows).All(ctx)
	if err != nil {
		return nil, err
	}
	vs.changed = true
	if len(due) == chunkRows {
		*next = d.of(due[chunkRows-1])
	} else if first, err := waiting.Where(entsql.FieldGT(d.column, vs.now)).First(ctx); err == nil {
		*next = d.of(first)
	} else if ent.IsNotFound(err) {
		*next = nil
	} else {
		return nil, err
	}
	return due, nil
}

func hasCome(at *time.Time, now time.Time) bool { return at != nil && !at.After(now) }

func idsOf(orders []*ent.Order) []int64 {
	ids := make([]int64, len(orders))
	for i, o := range orders {
		ids[i] = o.ID
	}
	return ids
}
