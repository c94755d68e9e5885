package catalog

import (
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
)

// Patch is one field of an edit. The zero value keeps what is stored, and one that is Set with no Value clears it.
type Patch[T any] struct {
	Set   bool
	Value *T
}

func (p Patch[T]) optional(target **T) {
	if p.Set {
		*target = p.Value
	}
}

// required applies the patch to a field that cannot be cleared.
func (p Patch[T]) required(r report, field string, target *T) {
	if p.Value != nil {
		*target = *p.Value
	} else if p.Set {
		r.add(domain.Invalid(field, "catalog.cannotBeNull"))
	}
}

// CampaignChanges is an edit to a campaign.
type CampaignChanges struct {
	Name, Description, TimeZone, CheckoutURL Patch[string]
	ExternalID                               Patch[string]
	StartsAt, EndsAt, DrawAt                 Patch[time.Time]
	PictureID                                Patch[int64]
	Allocation                               Patch[domain.Allocation]
	WaitingList, InvitedOnly                 Patch[bool]
	SeriesID                                 Patch[int64]
	PerBuyerLimit                            Patch[int]
}

// applied gives a changed copy of c.
func (changes CampaignChanges) applied(r report, c ent.Campaign) *ent.Campaign {
	changes.Name.required(r, "name", &c.Name)
	changes.Description.required(r, "description", &c.Description)
	changes.StartsAt.required(r, "startsAt", &c.StartsAt)
	changes.EndsAt.required(r, "endsAt", &c.EndsAt)
	changes.TimeZone.required(r, "timeZone", &c.TimeZone)
	changes.Allocation.required(r, "allocation", &c.Allocation)
	if c.Allocation == domain.FirstCome {
		c.DrawAt = nil
	}
	changes.DrawAt.optional(&c.DrawAt)
	changes.WaitingList.required(r, "waitingList", &c.WaitingList)
	changes.InvitedOnly.required(r, "invitedOnly", &c.InvitedOnly)
	changes.PictureID.optional(&c.PictureID)
	changes.CheckoutURL.optional(&c.CheckoutURL)
	changes.ExternalID.optional(&c.ExternalID)
	changes.SeriesID.optional(&c.SeriesID)
	changes.PerBuyerLimit.optional(&c.PerBuyerLimit)
	return &c
}

// VoucherChanges is an edit to a voucher's terms.
type VoucherChanges struct {
	MerchantID, MerchantGroupID Patch[int64]
	PictureID                   Patch[int64]
	Title, Description          Patch[string]
	Price, FaceValue            Patch[domain.Money]
	PerBuyerLimit, HoldSeconds  Patch[int]
	ValidFrom, ValidUntil       Patch[time.Time]
	Terms                       TermsChanges
}

// applied gives a changed copy of v.
func (changes VoucherChanges) applied(r report, v ent.Voucher) *ent.Voucher {
	changes.MerchantID.optional(&v.MerchantID)
	changes.MerchantGroupID.optional(&v.MerchantGroupID)
	changes.PictureID.optional(&v.PictureID)
	changes.Title.required(r, "title", &v.Title)
	changes.Description.required(r, "description", &v.Description)
	price, face := v.Price(), v.FaceValue()
	changes.Price.required(r, "price", &price)
	changes.FaceValue.optional(&face)
	setMoney(r, &v, price, face)
	changes.PerBuyerLimit.required(r, "perBuyerLimit", &v.PerBuyerLimit)
	changes.HoldSeconds.required(r, "holdSeconds", &v.HoldSeconds)
	changes.ValidFrom.optional(&v.ValidFrom)
	changes.ValidUntil.optional(&v.ValidUntil)
	return &v
}

// setMoney lets a voucher keep a currency that has been withdrawn since it was stored.
func setMoney(r report, v *ent.Voucher, price domain.Money, face *domain.Money) {
	stored := []*string{new(v.Currency), v.FaceCurrency}
	minor := func(field string, sum domain.Money) int64 {
		read := sum.Minor
		if slices.ContainsFunc(stored, func(code *string) bool { return code != nil && *code != "" && *code == sum.Currency }) {
			read = sum.MinorInAnyCurrency
		}
		units, problem := read()
		r.under(field).add(problem)
		return units
	}
	v.PriceMinor, v.Currency = minor("price", price), price.Currency
	v.FaceMinor, v.FaceCurrency = nil, nil
	if face != nil {
		v.FaceMinor, v.FaceCurrency = new(minor("faceValue", *face)), &face.Currency
	}
}

// VoucherEdits are changes to a campaign's vouchers that are saved together with it.
type VoucherEdits struct {
	Create []*domain.VoucherInput
	Update []VoucherUpdate
	Delete []int64
}

// VoucherUpdate is one voucher's edit.
type VoucherUpdate struct {
	ID        int64
	Changes   VoucherChanges
	IfVersion *int `json:"-"` // A repeat of a save may name a newer version.
}

// value is a field as the API names it and the audit log shows it.
type value struct {
	field string
	is    any
}

func campaignValues(c *ent.Campaign) []value {
	return []value{
		{"name", c.Name}, {"externalId", c.ExternalID}, {"description", orNil(c.Description)},
		{"startsAt", c.StartsAt}, {"endsAt", c.EndsAt}, {"timeZone", c.TimeZone}, {"picture", c.PictureID},
		{"allocation", c.Allocation}, {"drawAt", c.DrawAt},
		{"waitingList", c.WaitingList}, {"invitedOnly", c.InvitedOnly}, {"checkoutUrl", c.CheckoutURL},
		{"seriesId", c.SeriesID}, {"perBuyerLimit", c.PerBuyerLimit},
	}
}

func voucherValues(v *ent.Voucher, merchants map[int64]string) []value {
	var merchant *string
	if v.MerchantID != nil {
		merchant = new(merchants[*v.MerchantID])
	}
	return append([]value{
		{"title", v.Title}, {"campaignId", v.CampaignID}, {"merchant", merchant}, {"description", orNil(v.Description)},
		{"price", domain.MoneyOf(v.PriceMinor, v.Currency)}, {"faceValue", domain.MoneyOrNil(v.FaceMinor, v.FaceCurrency)},
		{"stock", v.Stock}, {"perBuyerLimit", v.PerBuyerLimit}, {"holdSeconds", v.HoldSeconds},
		{"validFrom", v.ValidFrom}, {"validUntil", v.ValidUntil}, {"codeSource", v.CodeSource},
		{"picture", v.PictureID},
	}, termsValues(v)...)
}

func orNil(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// diff lists the values that differ. Before is nil for what is new, and after for what is deleted.
func diff(before, after []value) (changes audit.Changes) {
	for i := range max(len(before), len(after)) {
		var old, now value
		if before != nil {
			old = before[i]
		}
		if now.field = old.field; after != nil {
			now = after[i]
		}
		changes = changes.With(now.field, old.is, now.is)
	}
	return changes
}
