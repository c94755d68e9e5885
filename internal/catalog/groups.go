package catalog

import (
	"context"

	"doorbuster/ent"
	"doorbuster/ent/merchantgroup"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// lockGroups reads the names of the groups that the vouchers or the edits name. The lock keeps a group from being
// deleted before the vouchers are stored.
func (e *edit) lockGroups(ctx context.Context, plan *voucherPlan, edits VoucherEdits) error {
	var ids []int64
	want := func(id *int64) {
		if id != nil {
			ids = append(ids, *id)
		}
	}
	for _, v := range e.vouchers {
		want(v.MerchantGroupID)
	}
	for _, input := range edits.Create {
		want(input.MerchantGroupID)
	}
	for _, update := range edits.Update {
		want(update.Changes.MerchantGroupID.Value)
	}
	if len(ids) == 0 {
		return nil
	}
	query := e.tx.MerchantGroup.Query().Where(database.In(merchantgroup.FieldID, ids)).Order(merchantgroup.ByID())
	query.Modify(e.db.Lock)
	groups, err := query.All(ctx)
	plan.groups = make(map[int64]string, len(groups))
	for _, g := range groups {
		plan.groups[g.ID] = g.Name
	}
	return err
}

func (p *voucherPlan) checkGroup(v *ent.Voucher) *domain.Error {
	switch {
	case v.MerchantGroupID == nil:
		return nil
	case v.MerchantID != nil:
		return domain.Invalid("merchantGroupId", "merchants.merchantAndGroup")
	case p.groups[*v.MerchantGroupID] == "":
		return domain.Missing("merchantGroupId", "merchants.noGroup")
	}
	return nil
}

// values lists a voucher's fields for the audit log.
func (p *voucherPlan) values(v *ent.Voucher) []value {
	var group *string
	if v.MerchantGroupID != nil {
		group = new(p.groups[*v.MerchantGroupID])
	}
	return append(voucherValues(v, p.merchants), value{"merchantGroup", group})
}
