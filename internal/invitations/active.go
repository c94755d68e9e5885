package invitations

import (
	"context"
	"database/sql"

	"doorbuster/ent"
	"doorbuster/ent/invite"
	"doorbuster/internal/store/database"
)

// isActive is the SQL for "this invitation counts", given the name or alias of the invites table. The rows of an
// import that is unfinished or has failed do not count.
//
// IS TRUE keeps a planner from making this a join, which would draw it away from the index in buyer order.
func isActive(table string) string {
	return "(EXISTS (SELECT 1 FROM uploads AS u WHERE u.id = " + table + ".upload_id AND u.state = 'ACTIVE') IS TRUE)"
}

// An Invitee is a buyer who may be on a campaign's list.
type Invitee struct {
	CampaignID int64
	BuyerID    string
}

var listedProbe = database.Probe[Invitee]{
	Table:  invite.Table,
	Select: "t.campaign_id, t.buyer_id",
	Where:  "t.buyer_id = %[1]s AND t.campaign_id = %[2]s AND " + isActive("t"),
	Keys: []database.Column[Invitee]{
		{Name: invite.FieldBuyerID, Cell: func(i Invitee) any { return &i.BuyerID }},
		{Name: invite.FieldCampaignID, Cell: func(i Invitee) any { return &i.CampaignID }},
	},
}

// Listed reports which of the invitees are on their campaign's list. The client may be a transaction's.
func Listed(ctx context.Context, db *database.DB, client *ent.Client, invitees []Invitee) (map[Invitee]bool, error) {
	listed := make(map[Invitee]bool, len(invitees))
	return listed, listedProbe.Each(ctx, db, client, invitees, func(rows *sql.Rows) error {
		var found Invitee
		err := rows.Scan(&found.CampaignID, &found.BuyerID)
		listed[found] = true
		return err
	})
}
