package graph

import (
	"github.com/99designs/gqlgen/graphql"

	"doorbuster/graph/model"
	"doorbuster/internal/catalog"
)

func patchOf[T any](field graphql.Omittable[*T]) catalog.Patch[T] {
	return catalog.Patch[T]{Set: field.IsSet(), Value: field.Value()}
}

// listPatchOf reads null as the empty list.
func listPatchOf[T any](field graphql.Omittable[[]T]) catalog.Patch[[]T] {
	if !field.IsSet() {
		return catalog.Patch[[]T]{}
	}
	return catalog.Patch[[]T]{Set: true, Value: new(field.Value())}
}

func campaignChanges(c model.CampaignChanges) catalog.CampaignChanges {
	return catalog.CampaignChanges{
		Name: patchOf(c.Name), Description: patchOf(c.Description), CheckoutURL: patchOf(c.CheckoutURL),
		StartsAt: patchOf(c.StartsAt), EndsAt: patchOf(c.EndsAt), TimeZone: patchOf(c.TimeZone),
		Allocation: patchOf(c.Allocation), DrawAt: patchOf(c.DrawAt),
		WaitingList: patchOf(c.WaitingList), InvitedOnly: patchOf(c.InvitedOnly), ExternalID: patchOf(c.ExternalID),
		PictureID: patchOf(c.PictureID),
		SeriesID:  patchOf(c.SeriesID), PerBuyerLimit: patchOf(c.PerBuyerLimit),
	}
}

func voucherUpdate(id int64, c *model.VoucherChanges, ifVersion *int) catalog.VoucherUpdate {
	return catalog.VoucherUpdate{ID: id, IfVersion: ifVersion, Changes: catalog.VoucherChanges{
		MerchantID: patchOf(c.MerchantID), MerchantGroupID: patchOf(c.MerchantGroupID),
		Title: patchOf(c.Title), Description: patchOf(c.Description),
		Price: patchOf(c.Price), FaceValue: patchOf(c.FaceValue), PictureID: patchOf(c.PictureID),
		PerBuyerLimit: patchOf(c.PerBuyerLimit), HoldSeconds: patchOf(c.HoldSeconds),
		ValidFrom: patchOf(c.ValidFrom), ValidUntil: patchOf(c.ValidUntil),
		Terms: catalog.TermsChanges{
			ValidDays: patchOf(c.ValidDays), MinimumSpend: patchOf(c.MinimumSpend), Hours: listPatchOf(c.Hours),
			ReturnWhenLapsed: patchOf(c.ReturnWhenLapsed), BuyerMayReturn: patchOf(c.BuyerMayReturn),
		},
	}}
}

func voucherEdits(given *model.VoucherEdits) (edits catalog.VoucherEdits) {
	if given == nil {
		return edits
	}
	edits.Create, edits.Delete = given.Create, given.Delete
	for _, update := range given.Update {
		edits.Update = append(edits.Update, voucherUpdate(update.ID, update.Changes, update.IfVersion))
	}
	return edits
}
