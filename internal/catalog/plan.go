package catalog

import (
	"context"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/merchant"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/pictures"
	"doorbuster/internal/store/database"
	"doorbuster/internal/terms"
)

// voucherPlan checks changes to a campaign's vouchers and gathers them, so that nothing is written until all are good.
type voucherPlan struct {
	locked []*ent.Voucher
	// campaign is as it will be stored.
	campaign *ent.Campaign
	now      time.Time
	// merchants has the name of each merchant that the vouchers or the changes name, if it exists.
	merchants map[int64]string
	// groups is the same for groups of merchants.
	groups map[int64]string
	named  map[int64]bool
	// pictures are those that the changes name, if they exist.
	pictures pictures.Set

	creates []*ent.Voucher
	updates []plannedUpdate
	deletes []*ent.Voucher
}

type plannedUpdate struct {
	voucher *ent.Voucher
	changes audit.Changes
}

// planVouchers starts an empty plan that can take the edits.
func (e *edit) planVouchers(ctx context.Context, edits VoucherEdits) (*voucherPlan, error) {
	plan := &voucherPlan{locked: e.vouchers, merchants: map[int64]string{}, named: map[int64]bool{}}
	plan.campaign, plan.now = e.campaign, e.now
	if err := plan.findPictures(ctx, e.tx, edits); err != nil {
		return nil, err
	}
	if err := e.lockGroups(ctx, plan, edits); err != nil {
		return nil, err
	}
	var ids []int64
	want := func(id *int64) {
		if id != nil {
			ids = append(ids, *id)
		}
	}
	for _, v := range e.vouchers {
		want(v.MerchantID)
	}
	for _, input := range edits.Create {
		want(input.MerchantID)
	}
	for _, update := range edits.Update {
		want(update.Changes.MerchantID.Value)
	}
	if len(ids) == 0 {
		return plan, nil
	}
	// The lock keeps a merchant from being deleted before the vouchers that name it are stored.
	query := e.tx.Merchant.Query().Where(database.In(merchant.FieldID, ids)).Order(merchant.ByID())
	query.Modify(e.db.Lock)
	merchants, err := query.All(ctx)
	for _, m := range merchants {
		plan.merchants[m.ID] = m.Name
	}
	return plan, err
}

func (p *voucherPlan) isEmpty() bool { return len(p.creates)+len(p.updates)+len(p.deletes) == 0 }

func (p *voucherPlan) create(r report, input *domain.VoucherInput) {
	v := &ent.Voucher{
		MerchantID: input.MerchantID, Title: input.Title, Description: input.Description, Stock: input.Stock,
		PerBuyerLimit: input.PerBuyerLimit, HoldSeconds: input.HoldSeconds,
		ValidFrom: input.ValidFrom, ValidUntil: input.ValidUntil, CodeSource: input.CodeSource,
		MerchantGroupID: input.MerchantGroupID,
		PictureID:       input.PictureID,
	}
	checkVoucher(r, v, p.merchants)
	r.add(p.checkGroup(v))
	r.add(p.pictures.Check("pictureId", input.PictureID))
	setMoney(r, v, input.Price, input.FaceValue)
	p.setUseTerms(r, v, termsOfInput(input))
	r.add(domain.CheckEnum("codeSource", v.CodeSource))
	r.add(checkFirstStock(v.CodeSource, v.Stock))
	p.creates = append(p.creates, v)
}

func (p *voucherPlan) update(r report, update VoucherUpdate) {
	old := p.claim(r, "id", update.ID)
	if old == nil {
		return
	}
	if stale := checkVersion(update.IfVersion, old.Version); stale != nil {
		r.add(stale)
		return
	}
	r = r.under("changes")
	next := update.Changes.applied(r, *old)
	r.add(p.pictures.Check("pictureId", update.Changes.PictureID.Value))
	checkVoucher(r, next, p.merchants)
	r.add(p.checkGroup(next))
	p.setUseTerms(r, next, update.Changes.Terms.appliedTo(r, terms.Read(old.Terms)))
	if next.PerBuyerLimit >= 1 && next.PerBuyerLimit < old.PerBuyerLimit && old.Orders() > 0 {
		r.add(domain.NewError(domain.InvalidState, "catalog.limitCannotFall", "Limit", old.PerBuyerLimit).At("perBuyerLimit"))
	}
	if changes := diff(p.values(old), p.values(next)); len(changes) > 0 {
		p.updates = append(p.updates, plannedUpdate{next, changes})
	}
}

func (p *voucherPlan) delete(r report, field string, id int64) {
	switch v := p.claim(r, field, id); {
	case v == nil:
	case v.Orders() > 0:
		r.add(domain.NewError(domain.InvalidState, "catalog.voucherHasOrders").At(field))
	default:
		p.deletes = append(p.deletes, v)
	}
}

// claim finds one of the campaign's vouchers that the plan has not yet named.
func (p *voucherPlan) claim(r report, field string, id int64) *ent.Voucher {
	i := slices.IndexFunc(p.locked, func(v *ent.Voucher) bool { return v.ID == id })
	switch {
	case i < 0:
		r.add(domain.NoVoucher(field))
		return nil
	case p.named[id]:
		r.add(domain.Invalid(field, "catalog.voucherNamedTwice"))
		return nil
	}
	p.named[id] = true
	return p.locked[i]
}

// checkRoom refuses new vouchers that the campaign cannot take.
func (e *edit) checkRoom(p *voucherPlan) *domain.Error {
	switch n := len(e.vouchers) + len(p.creates) - len(p.deletes); {
	case len(p.creates) > 0 && e.status() == domain.CampaignEnded:
		return hasEnded()
	case n > MaxVouchers:
		return tooManyVouchers(n)
	}
	return nil
}
