package imports

import (
	"cmp"
	"context"
	"slices"

	"doorbuster/ent"
	"doorbuster/ent/poolcode"
	"doorbuster/ent/predicate"
	"doorbuster/ent/upload"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// UnsoldRanges matches a voucher's imported codes that no order has taken. There is a predicate for each import,
// oldest first, and each is one range of an index in order of ID.
func UnsoldRanges(ctx context.Context, client *ent.Client, voucherID int64) ([]predicate.PoolCode, error) {
	v, err := database.FindVoucher(ctx, client, voucherID)
	if err != nil {
		return nil, err
	}
	if v.CodeSource != domain.Imported {
		return nil, domain.NewError(domain.InvalidState, "imports.noUnsoldCodes").At("voucherId")
	}
	uploadIDs, err := client.Upload.Query().
		Where(upload.VoucherID(voucherID), upload.StateEQ(upload.StateActive)).Order(upload.ByID()).IDs(ctx)
	ranges := make([]predicate.PoolCode, len(uploadIDs))
	for i, id := range uploadIDs {
		ranges[i] = poolcode.And(poolcode.UploadID(id), unused)
	}
	return ranges, database.Explain(err)
}

// Unsold gives a page of a voucher's imported codes that no order has taken, by ID.
func (s *Service) Unsold(ctx context.Context, voucherID int64, page domain.PageRequest) (domain.Page[*ent.PoolCode], error) {
	ranges, err := UnsoldRanges(ctx, s.DB.Client, voucherID)
	if err != nil {
		return domain.Page[*ent.PoolCode]{}, err
	}
	var rows []*ent.PoolCode
	for _, where := range ranges {
		found, err := s.DB.PoolCode.Query().
			Where(where, poolcode.IDGT(page.After)).Order(poolcode.ByID()).Limit(page.First + 1).All(ctx)
		if err != nil {
			return domain.Page[*ent.PoolCode]{}, database.Explain(err)
		}
		rows = append(rows, found...)
	}
	// Imports that ran at the same time have interleaved IDs.
	slices.SortFunc(rows, func(a, b *ent.PoolCode) int { return cmp.Compare(a.ID, b.ID) })
	return domain.PageOf(rows, page), nil
}

// CountUnsold includes the codes that are kept for unpaid orders: an order takes its code only when it is confirmed.
func (s *Service) CountUnsold(ctx context.Context, voucherID int64) (*int, error) {
	v, err := database.FindVoucher(ctx, s.DB.Client, voucherID)
	if err != nil {
		return nil, err
	}
	return new(v.Remaining + v.Pending), nil
}
