package invitations

import (
	"context"
	"database/sql"

	"doorbuster/ent"
	"doorbuster/ent/invite"
	"doorbuster/ent/linkreplacement"
	"doorbuster/ent/predicate"
	"doorbuster/internal/store/database"
)

// Link says which of an invited buyer's personal links is in force.
type Link struct {
	// Serial counts how often it has been replaced.
	Serial int
}

var linkProbe = database.Probe[Invitee]{
	Table: invite.Table,
	Select: "t.campaign_id, t.buyer_id, (SELECT coalesce(max(r.serial), 0) FROM link_replacements AS r " +
		"WHERE r.buyer_id = t.buyer_id AND r.campaign_id = t.campaign_id) AS serial",
	Where: "t.buyer_id = %[1]s AND t.campaign_id = %[2]s AND " + isActive("t"),
	Keys: []database.Column[Invitee]{
		{Cell: func(i Invitee) any { return &i.BuyerID }},
		{Cell: func(i Invitee) any { return &i.CampaignID }},
	},
}

// Links reads the links of those invitees who are on their campaign's list.
func Links(ctx context.Context, db *database.DB, client *ent.Client, invitees []Invitee) (map[Invitee]*Link, error) {
	links := make(map[Invitee]*Link, len(invitees))
	return links, linkProbe.Each(ctx, db, client, invitees, func(rows *sql.Rows) error {
		var found Invitee
		link := &Link{}
		err := rows.Scan(&found.CampaignID, &found.BuyerID, &link.Serial)
		links[found] = link
		return err
	})
}

// ReplacedLinks gives the serial in force for each of a campaign's buyers whose link has been replaced.
func ReplacedLinks(ctx context.Context, client *ent.Client, campaignID int64) (map[string]int, error) {
	rows, err := client.LinkReplacement.Query().Where(linkreplacement.CampaignID(campaignID)).All(ctx)
	serials := make(map[string]int, len(rows))
	for _, r := range rows {
		serials[r.BuyerID] = max(serials[r.BuyerID], r.Serial)
	}
	return serials, err
}

// OnAnyList matches the invitations that count. Naming every campaign lets a buyer's be found by their index, which
// starts with the campaign.
func OnAnyList() predicate.Invite {
	return database.Literal("invites.campaign_id IN (SELECT id FROM campaigns) AND " + isActive(invite.Table))
}
