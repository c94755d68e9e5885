package sales

import (
	"context"
	"fmt"

	"doorbuster/ent"
	"doorbuster/ent/poolcode"
	"doorbuster/ent/stockadjustment"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// maxWithdrawnCodes keeps the transaction that deletes imported codes short.
const maxWithdrawnCodes = 50_000

// AdjustStock adds or withdraws unsold units. A repeat of the key changes nothing.
func (s *Service) AdjustStock(ctx context.Context, who domain.Caller, voucherID int64, delta int, key string) (*ent.Voucher, error) {
	var problems domain.Problems
	problems.Add(domain.CheckRange("delta", delta, -domain.MaxStockUnits, domain.MaxStockUnits))
	if problems.Add(domain.CheckText("idempotencyKey", key, 1, domain.MaxKeyChars)); len(problems) > 0 {
		return nil, problems
	}
	var adjusted *ent.Voucher
	err := s.alone(ctx, voucherID, 0, func(tx *ent.Tx, b *book) error {
		adjusted = b.Voucher
		first, err := tx.StockAdjustment.Query().Where(stockadjustment.VoucherID(b.ID), stockadjustment.IdempotencyKey(key)).Only(ctx)
		if err == nil && first.Delta != delta {
			return domain.Invalid("idempotencyKey", "sales.keyUsedForOtherChange", "Delta", first.Delta)
		} else if !ent.IsNotFound(err) {
			return err
		}
		if err := b.adjust(who, delta); err != nil {
			return err
		}
		if b.CodeSource == domain.Imported && delta < 0 {
			if err := withdrawCodes(ctx, tx, b.ID, -delta); err != nil {
				return err
			}
		}
		return tx.StockAdjustment.Create().SetVoucherID(b.ID).SetIdempotencyKey(key).SetDelta(delta).Exec(ctx)
	})
	if err != nil {
		return nil, err
	}
	return adjusted, nil
}

func (b *book) adjust(who domain.Caller, delta int) error {
	switch imported := b.CodeSource == domain.Imported; {
	case imported && delta > 0:
		return domain.Invalid("delta", "sales.stockIsImported")
	case b.Remaining+delta < 0:
		return domain.Invalid("delta", "sales.tooFewUnsold", "Remaining", b.Remaining)
	case imported && -delta > maxWithdrawnCodes:
		return domain.Invalid("delta", "sales.tooManyWithdrawn", "Max", maxWithdrawnCodes)
	}
	if err := b.restock(delta, "delta"); err != nil {
		return err
	}
	b.audit(who, audit.Entry{Subject: "voucher", Verb: "stock_adjusted", ID: b.ID, Name: b.Title,
		Changes: audit.Changes{}.With("stock", b.Stock-delta, b.Stock).With("remaining", b.Remaining-delta, b.Remaining)})
	if delta < 0 && b.Remaining == 0 && b.Orders() > 0 {
		b.runOut()
	}
	return nil
}

func (b *book) restock(delta int, field string) error {
	if b.Stock+delta > domain.MaxStockUnits {
		return domain.Invalid(field, "sales.tooMuchStock", "Max", domain.MaxStockUnits)
	}
	b.Stock, b.Remaining, b.changed = b.Stock+delta, b.Remaining+delta, true
	return nil
}

func withdrawCodes(ctx context.Context, tx *ent.Tx, voucherID int64, n int) error {
	query, err := unusedCodes(ctx, tx.Client(), voucherID, n)
	if err != nil {
		return err
	}
	ids, err := query.IDs(ctx)
	if err != nil {
		return err
	}
	deleted, err := tx.PoolCode.Delete().Where(database.In(poolcode.FieldID, ids)).Exec(ctx)
	if err == nil && deleted != n {
		return fmt.Errorf("voucher %d has %d unused codes for %d units: run doorbuster verify", voucherID, deleted, n)
	}
	return err
}

// AddImportedUnits adds a unit for each code that tx switches on. The caller has locked the voucher, and calls Changed.
func (s *Service) AddImportedUnits(ctx context.Context, tx *ent.Tx, locked *ent.Voucher, n int) error {
	l := newLedger(s.Clock.Now(), []*ent.Voucher{locked}, 0)
	if err := l.books[locked.ID].restock(n, "file"); err != nil {
		return err
	}
	return l.save(ctx, s.DB, tx)
}
