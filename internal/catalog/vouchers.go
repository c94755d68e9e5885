package catalog

import (
	"context"
	"slices"

	"doorbuster/ent"
	"doorbuster/ent/voucher"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/terms"
)

// CreateVoucher adds a voucher to a campaign. A repeat of the key, which may be nil, gives the first voucher.
func (s *Service) CreateVoucher(
	ctx context.Context, who domain.Caller, campaignID int64, input domain.VoucherInput, key *string,
) (*ent.Voucher, error) {
	saved, err := s.saveOnce(ctx, who, key, []any{"add voucher", campaignID, input}, func(e *edit) error {
		if err := e.lock(ctx, campaignID, domain.NoCampaign("campaignId")); err != nil {
			return err
		}
		plan, err := e.planVouchers(ctx, VoucherEdits{Create: []*domain.VoucherInput{&input}})
		if err != nil {
			return err
		}
		r := newReport()
		plan.create(r.under("input"), &input)
		r.under("campaignId").add(e.checkRoom(plan))
		if err := r.err(); err != nil {
			return err
		}
		return e.saveVouchers(ctx, plan)
	})
	if err == nil && saved.voucher == nil {
		return nil, domain.NoVoucher("idempotencyKey") // What the first request made has been deleted.
	}
	return saved.voucher, err
}

// UpdateVoucher edits a voucher's terms. Orders keep the terms that they were made on.
func (s *Service) UpdateVoucher(ctx context.Context, who domain.Caller, update VoucherUpdate) (*ent.Voucher, error) {
	var saved *ent.Voucher
	err := s.changeVoucher(ctx, who, update.ID, func(e *edit) error {
		plan, err := e.planVouchers(ctx, VoucherEdits{Update: []VoucherUpdate{update}})
		if err != nil {
			return err
		}
		r := newReport()
		plan.update(r, update)
		if err := r.err(); err != nil {
			return err
		}
		if err := e.saveVouchers(ctx, plan); err != nil {
			return err
		}
		saved, err = e.tx.Voucher.Get(ctx, update.ID)
		return err
	})
	if err != nil {
		return nil, err
	}
	return saved, nil
}

// changeVoucher is change for the campaign that a voucher is part of.
func (s *Service) changeVoucher(ctx context.Context, who domain.Caller, id int64, work func(*edit) error) error {
	v, err := s.DB.Voucher.Get(ctx, id)
	if ent.IsNotFound(err) {
		return domain.NoVoucher("id")
	} else if err != nil {
		return database.Explain(err)
	}
	_, err = s.change(ctx, who, v.CampaignID, domain.NoVoucher("id"), work)
	return err
}

type voucherColumn = database.Column[*ent.Voucher]

func column(name string, cell func(*ent.Voucher) any) voucherColumn {
	return voucherColumn{Name: name, Cell: cell}
}

// editableColumns has no stock and no counter: an edit must never write them.
var editableColumns = []voucherColumn{
	column(voucher.FieldTitle, func(v *ent.Voucher) any { return &v.Title }),
	column(voucher.FieldMerchantID, func(v *ent.Voucher) any { return v.MerchantID }),
	column(voucher.FieldMerchantGroupID, func(v *ent.Voucher) any { return v.MerchantGroupID }),
	column(voucher.FieldDescription, func(v *ent.Voucher) any { return &v.Description }),
	column(voucher.FieldPictureID, func(v *ent.Voucher) any { return v.PictureID }),
	column(voucher.FieldPriceMinor, func(v *ent.Voucher) any { return &v.PriceMinor }),
	column(voucher.FieldCurrency, func(v *ent.Voucher) any { return &v.Currency }),
	column(voucher.FieldFaceMinor, func(v *ent.Voucher) any { return v.FaceMinor }),
	column(voucher.FieldFaceCurrency, func(v *ent.Voucher) any { return v.FaceCurrency }),
	column(voucher.FieldPerBuyerLimit, func(v *ent.Voucher) any { return &v.PerBuyerLimit }),
	column(voucher.FieldHoldSeconds, func(v *ent.Voucher) any { return &v.HoldSeconds }),
	column(voucher.FieldValidFrom, func(v *ent.Voucher) any { return v.ValidFrom }),
	column(voucher.FieldValidUntil, func(v *ent.Voucher) any { return v.ValidUntil }),
	column(voucher.FieldTerms, func(v *ent.Voucher) any { return v.Terms }),
}

// saveVouchers carries out a plan, in the same few statements for any number of vouchers.
func (e *edit) saveVouchers(ctx context.Context, plan *voucherPlan) (err error) {
	if err := e.keepImportsOutOfTemplate(ctx, plan.creates); err != nil {
		return err
	}
	if err := e.updateVouchers(ctx, plan); err != nil {
		return err
	}
	if err := e.deleteVouchers(ctx, plan); err != nil {
		return err
	}
	e.created, err = e.insertVouchers(ctx, plan)
	return err
}

func (e *edit) updateVouchers(ctx context.Context, plan *voucherPlan) error {
	if len(plan.updates) == 0 {
		return nil
	}
	var rows []*ent.Voucher
	var ids []int64
	for _, update := range plan.updates {
		rows, ids = append(rows, update.voucher), append(ids, update.voucher.ID)
		e.noteVoucher("updated", update.voucher, update.changes)
	}
	table := database.Table[*ent.Voucher]{Name: voucher.Table, Columns: slices.Concat(
		[]voucherColumn{column(voucher.FieldID, func(v *ent.Voucher) any { return &v.ID })}, editableColumns)}
	if err := table.Update(ctx, e.db, e.tx, rows); err != nil {
		return err
	}
	return e.tx.Voucher.Update().Where(database.In(voucher.FieldID, ids)).AddVersion(1).AddRevision(1).Exec(ctx)
}

func (e *edit) insertVouchers(ctx context.Context, plan *voucherPlan) ([]*ent.Voucher, error) {
	if len(plan.creates) == 0 {
		return nil, nil
	}
	for _, v := range plan.creates {
		v.Terms = terms.Read(v.Terms).Stored(e.campaign.TimeZone) // A copy may be in another zone than its original.
	}
	// Entries closed before this voucher existed, and the seed may be public already.
	c, drawn := e.campaign, DrawDue(e.now, e.campaign)
	every := func(name string, cell any) voucherColumn { return column(name, func(*ent.Voucher) any { return cell }) }
	table := database.Table[*ent.Voucher]{Name: voucher.Table, Columns: slices.Concat(editableColumns, []voucherColumn{
		column(voucher.FieldCodeSource, func(v *ent.Voucher) any { return (*string)(&v.CodeSource) }),
		column(voucher.FieldStock, func(v *ent.Voucher) any { return &v.Stock }),
		column(voucher.FieldRemaining, func(v *ent.Voucher) any { return &v.Stock }),
		column(voucher.FieldPublishedStock, func(v *ent.Voucher) any {
			if c.Phase == domain.PhaseDraft {
				return (*int)(nil)
			}
			return &v.Stock
		}),
		every(voucher.FieldCampaignID, &c.ID),
		every(voucher.FieldPhase, new(string(c.Phase))),
		every(voucher.FieldStartsAt, &c.StartsAt),
		every(voucher.FieldEndsAt, &c.EndsAt),
		every(voucher.FieldAllocation, new(string(c.Allocation))),
		every(voucher.FieldDrawAt, c.DrawAt),
		every(voucher.FieldSeed, &c.Seed),
		every(voucher.FieldWaitingList, &c.WaitingList),
		every(voucher.FieldInvitedOnly, &c.InvitedOnly),
		every(voucher.FieldDrawn, &drawn),
	})}
	if _, err := table.Insert(ctx, e.db, e.tx, plan.creates); err != nil {
		return nil, err
	}
	var newest int64
	if n := len(e.vouchers); n > 0 {
		newest = e.vouchers[n-1].ID
	}
	created, err := e.tx.Voucher.Query().Where(voucher.CampaignID(c.ID), voucher.IDGT(newest)).Order(voucher.ByID()).All(ctx)
	for _, v := range created {
		e.noteVoucher("created", v, diff(nil, plan.values(v)))
	}
	return created, err
}

func (e *edit) noteVoucher(verb string, v *ent.Voucher, changes audit.Changes) {
	e.entries = append(e.entries, audit.Entry{
		Subject: "voucher", Verb: verb, ID: v.ID, CampaignID: v.CampaignID, Name: v.Title, Changes: changes,
	})
	if !slices.Contains(e.touched, v.ID) {
		e.touched = append(e.touched, v.ID)
	}
}
