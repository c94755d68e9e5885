package invitations

import (
	"context"

	"doorbuster/ent"
	"doorbuster/ent/auditentry"
	"doorbuster/ent/invite"
	"doorbuster/internal/store/database"
)

// Revision changes whenever a campaign's list does. It is 0 for a list that was never touched.
func Revision(ctx context.Context, client *ent.Client, campaignID int64) (int64, error) {
	id, err := client.AuditEntry.Query().
		Where(auditentry.CampaignID(campaignID),
			auditentry.ActionIn("campaign.buyers_invited", "campaign.buyers_removed", "campaign.buyers_imported")).
		Order(ent.Desc(auditentry.FieldID)).FirstID(ctx)
	return id, ent.MaskNotFound(err)
}

// Mirror makes one campaign's list match another's, for up to MaxIDs buyers whose IDs sort after the one given.
// It gives the ID to go on after, or nil at the end of the list.
func Mirror(ctx context.Context, db *database.DB, tx *ent.Tx, fromID, toID int64, after string) (*string, error) {
	ids, err := tx.Invite.Query().Where(invitedTo(fromID), invite.BuyerIDGT(after)).
		Order(invite.ByBuyerID()).Limit(MaxIDs).Select(invite.FieldBuyerID).Strings(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := Lock(ctx, db, tx, toID, ""); err != nil {
		return nil, err
	}
	var next *string
	others := tx.Invite.Delete().Where(invitedTo(toID), invite.BuyerIDGT(after), invite.BuyerIDNotIn(ids...))
	if len(ids) == MaxIDs {
		next = &ids[MaxIDs-1]
		others.Where(invite.BuyerIDLTE(*next))
	}
	if _, err := others.Exec(ctx); err != nil || len(ids) == 0 {
		return nil, err
	}
	uploadID, err := activeUpload(ctx, tx, toID)
	if err != nil {
		return nil, err
	}
	_, err = Rows(toID, uploadID).Insert(ctx, db, tx, ids,
		"ON CONFLICT (campaign_id, buyer_id) DO UPDATE SET upload_id = excluded.upload_id", "WHERE NOT "+isActive(invite.Table))
	return next, err
}
