package live

import (
	"context"

	"doorbuster/ent"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// WatchVoucher gives a voucher as it is, and again when any server or the clock has changed it. A slow reader gets
// only the latest. The channel closes when ctx ends or the voucher is deleted.
func (s *Service) WatchVoucher(
	ctx context.Context, who domain.Caller, id int64, audience Audience,
) (<-chan *Reading[*ent.Voucher], error) {
	start, err := s.vouchers.current(id)
	if err != nil {
		return nil, err
	}
	// One check is enough: nothing that is published becomes a draft again.
	if start == nil || start.Value.Phase == domain.PhaseDraft && !who.SeesDrafts() {
		return nil, domain.NoVoucher("id")
	}
	return s.vouchers.watch(ctx, id, audience, start), nil
}

func (s *Service) readVouchers(ctx context.Context, ids []int64) (map[int64]*Reading[*ent.Voucher], error) {
	rows, err := s.DB.Voucher.Query().Where(database.In(voucher.FieldID, ids)).All(ctx)
	if err != nil {
		return nil, err
	}
	now := s.Clock.Now()
	found := make(map[int64]*Reading[*ent.Voucher], len(rows))
	for _, v := range rows {
		found[v.ID] = &Reading[*ent.Voucher]{Value: v, sequence: v.Revision, status: string(v.StatusAt(now)), digest: v.Revision}
	}
	return found, nil
}
