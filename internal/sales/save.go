package sales

import (
	"context"
	"encoding/json"

	"doorbuster/ent"
	"doorbuster/internal/audit"
	"doorbuster/internal/database"
	"doorbuster/internal/webhooks"
)

// save writes the ledger's changes: one statement for each kind of row, or none if there are no such rows.
func (l *ledger) save(ctx context.Context, db *database.DB, tx *ent.Tx) error {
	vouchers, err := l.changedVouchers()
	if err != nil {
		return err
	}
	// Unique indexes are checked row by row, so slots are given up before any is taken.
	var leaving, staying []*ent.Order
	for _, o := range l.changes.orders {
		if o.Slot == nil {
			leaving = append(leaving, o)
		} else {
			staying = append(staying, o)
		}
	}
	w := &writer{ctx: ctx, db: db, tx: tx}
	update(w, voucherCounts, vouchers)
	update(w, orderState, leaving)
	update(w, orderState, staying)
	insert(w, orderTable, l.changes.newOrders)
	update(w, codeOwner, l.changes.codes)
	insert(w, paymentTable, l.changes.newPayments)
	update(w, paymentState, stored(l.changes.payments))
	insert(w, entryTable, l.changes.newEntries)
	update(w, entryState, l.changes.entries)
	update(w, entryPlace, l.changes.ranked)
	if w.err == nil && len(l.changes.events) > 0 {
		w.err = webhooks.Store(ctx, db, tx, l.changes.events)
	}
	if w.err == nil && len(l.changes.audits) > 0 {
		entries := make([]*ent.AuditEntryCreate, len(l.changes.audits))
		for i, a := range l.changes.audits {
			entries[i] = audit.Prepare(tx, a.who, l.now, a.entry)
		}
		w.err = tx.AuditEntry.CreateBulk(entries...).Exec(ctx)
	}
	return w.err
}

// voucherChange is a voucher with the values that are written in another form than it holds them.
type voucherChange struct {
	*ent.Voucher
	taken   int
	revenue json.RawMessage
}

func (l *ledger) changedVouchers() (vouchers []*voucherChange, err error) {
	for _, b := range l.books {
		if !b.changed {
			continue
		}
		b.Revision++
		change := &voucherChange{Voucher: b.Voucher, taken: b.opening - b.Remaining}
		if change.revenue, err = json.Marshal(b.Revenue); err != nil {
			return nil, err
		}
		vouchers = append(vouchers, change)
	}
	return vouchers, nil
}

// stored leaves out repeats, and payments that this transaction inserts, which already have their last state.
func stored(payments []*ent.Payment) (distinct []*ent.Payment) {
	seen := map[int64]bool{0: true}
	for _, p := range payments {
		if !seen[p.ID] {
			seen[p.ID], distinct = true, append(distinct, p)
		}
	}
	return distinct
}

// writer stops at its first error.
type writer struct {
	ctx context.Context
	db  *database.DB
	tx  *ent.Tx
	err error
}

func insert[T any](w *writer, table database.Table[T], rows []T) {
	if w.err == nil {
		_, w.err = table.Insert(w.ctx, w.db, w.tx, rows)
	}
}

func update[T any](w *writer, table database.Table[T], rows []T) {
	if w.err == nil {
		w.err = table.Update(w.ctx, w.db, w.tx, rows)
	}
}
