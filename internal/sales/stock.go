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
func (s *Service) AdjustStock(
	ctx context.Context, who domain.Caller, voucherID int64, delta int, key string,
) (*ent.Voucher, error) {
	var problems domain.Problems
	problems.Add(domain.CheckRange("delta", delta, -domain.MaxStockUnits, domain.MaxStockUnits))
	problems.Add(domain.CheckText("idempotencyKey", key, 1, domain.MaxKeyChars))
	if len(problems) > 0 {
		return nil, problems
	}
	var adjusted *ent.Voucher
	err := s.transactOnVoucher(ctx, voucherID, 0, func(tx *ent.Tx, vs *voucherState) error {
		adjusted = vs.Voucher
		first, err := tx.StockAdjustment.Query().
			Where(stockadjustment.VoucherID(vs.ID), stockadjustment.IdempotencyKey(key)).Only(ctx)
		if err == nil && first.Delta != delta {
			return domain.Invalid("idempotencyKey", "sales.keyUsedForOtherChange", "Delta", first.Delta)
		} else if !ent.IsNotFound(err) {
			return err
		}
		if err := vs.adjust(who, delta); err != nil {
			return err
		}
		if vs.CodeSource == domain.Imported && delta < 0 {
			if err := withdrawCodes(ctx, tx, vs.ID, -delta); err != nil {
				return err
			}
		}
		return tx.StockAdjustment.Create().SetVoucherID(vs.ID).SetIdempotencyKey(key).SetDelta(delta).Exec(ctx)
	})
	if err != nil {
		return nil, err
	}
	return adjusted, nil
}

func (vs *voucherState) adjust(who domain.Caller, delta int) error {
	switch imported := vs.CodeSource == domain.Imported; {
	case imported && delta > 0:
		return domain.Invalid("delta", "sales.stockIsImported")
	case vs.Remaining+delta < 0:
		return domain.Invalid("delta", "sales.tooFewUnsold", "Remaining", vs.Remaining)
	case imported && -delta > maxWithdrawnCodes:
		return domain.Invalid("delta", "sales.tooManyWithdrawn", "Max", maxWithdrawnCodes)
	}
	if err := vs.restock(delta, "delta"); err != nil {
		return err
	}
	vs.audit(who, audit.Entry{Subject: "voucher", Verb: "stock_adjusted",
		ID: vs.ID, CampaignID: vs.CampaignID, Name: vs.Title,
		Changes: audit.Changes{}.With("stock", vs.Stock-delta, vs.Stock).With("remaining", vs.Remaining-delta, vs.Remaining)})
	if delta < 0 && vs.Remaining == 0 && vs.Orders() > 0 && vs.SaleAt(vs.now) != domain.CampaignEnded {
		vs.markSoldOut()
	}
	return nil
}

func (vs *voucherState) restock(delta int, field string) error {
	if vs.Stock+delta > domain.MaxStockUnits {
		return domain.Invalid(field, "sales.tooMuchStock", "Max", domain.MaxStockUnits)
	}
	vs.Stock, vs.Remaining, vs.changed = vs.Stock+delta, vs.Remaining+delta, true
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
	if err := l.vouchers[locked.ID].restock(n, "file"); err != nil {
		return err
	}
	return l.save(ctx, s.DB, tx)
}
