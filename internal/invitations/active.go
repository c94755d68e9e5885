package invitations

import (
	"context"
	"database/sql"
	"slices"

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
	// ByMailbox makes BuyerID a mailbox, which is invited if any of its addresses is.
	ByMailbox bool
}

func listedProbe(column string) database.Probe[Invitee] {
	return database.Probe[Invitee]{
		Table:  invite.Table,
		Select: "t.campaign_id, t." + column,
		Where:  "t." + column + " = %[1]s AND t.campaign_id = %[2]s AND " + isActive("t"),
		Keys: []database.Column[Invitee]{
			{Cell: func(i Invitee) any { return &i.BuyerID }},
			{Cell: func(i Invitee) any { return &i.CampaignID }},
		},
	}
}

var byAddress, byMailbox = listedProbe(invite.FieldBuyerID), listedProbe(invite.FieldMailbox)

// Listed reports which of the invitees are on their campaign's list. The client may be a transaction's.
func Listed(ctx context.Context, db *database.DB, client *ent.Client, invitees []Invitee) (map[Invitee]bool, error) {
	listed := make(map[Invitee]bool, len(invitees))
	err := byAddress.Each(ctx, db, client, invitees, func(rows *sql.Rows) error {
		var found Invitee
		err := rows.Scan(&found.CampaignID, &found.BuyerID)
		listed[found] = true
		found.ByMailbox = true
		listed[found] = true
		return err
	})
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(invitees), func(i Invitee) bool { return !i.ByMailbox || listed[i] })
	return listed, byMailbox.Each(ctx, db, client, missing, func(rows *sql.Rows) error {
		found := Invitee{ByMailbox: true}
		err := rows.Scan(&found.CampaignID, &found.BuyerID)
		listed[found] = true
		return err
	})
}
