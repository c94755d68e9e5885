package imports

import (
	"context"
	"database/sql"

	"doorbuster/ent"
	"doorbuster/ent/invite"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/invitations"
	"doorbuster/internal/platform/sheets"
	"doorbuster/internal/store/database"
)

// Buyers adds the buyer IDs in a file to a campaign's invited buyers.
func (s *Service) Buyers(ctx context.Context, who domain.Caller, campaignID int64, in Request) (Result, error) {
	if _, err := database.FindCampaign(ctx, s.DB.Client, campaignID); err != nil {
		return Result{}, err
	}
	return s.runImport(ctx, who, invitationList{s, campaignID}, ent.Upload{CampaignID: campaignID}, in)
}

// invitationList is one campaign's invited buyers.
type invitationList struct {
	*Service
	campaignID int64
}

func (invitationList) headers() sheets.Headers { return sheets.BuyerHeaders() }
func (invitationList) table() stagedTable      { return inviteTable{} }

func (invitationList) parse(cell sheets.Value) (value, *sheets.Problem) {
	id, problem := invitations.ParseID(cell.Text)
	if problem != nil {
		return value{}, &sheets.Problem{Line: cell.Line, Message: problem.Text}
	}
	return value{id, id, cell.Line}, nil
}

func (l invitationList) keyColumns() []database.Column[value] {
	return []database.Column[value]{
		{Name: invite.FieldBuyerID, Cell: func(v value) any { return &v.key }},
		{Name: invite.FieldCampaignID, Cell: func(value) any { return &l.campaignID }},
	}
}

func (l invitationList) findStored(ctx context.Context, values []value) (map[string]storedRow, error) {
	found := map[string]storedRow{}
	return found, database.Probe[value]{
		Table: invite.Table, Keys: l.keyColumns(), Where: "t.buyer_id = %[1]s AND t.campaign_id = %[2]s",
		Select: "t.buyer_id, t.id, t.upload_id, " + stateOfRow,
	}.Each(ctx, l.DB, l.DB.Client, values, func(rows *sql.Rows) error {
		var h storedRow
		err := rows.Scan(&h.text, &h.id, &h.uploadID, &h.state)
		found[h.text] = h
		return err
	})
}

func (l invitationList) insert(ctx context.Context, tx *ent.Tx, uploadID int64, values []value) (int64, error) {
	ids := make([]string, len(values))
	for i, v := range values {
		ids[i] = v.key
	}
	return invitations.Rows(l.campaignID, uploadID).Insert(ctx, l.DB, tx, ids, "ON CONFLICT DO NOTHING")
}

func (l invitationList) activate(ctx context.Context, tx *ent.Tx, _ int) (audit.Entry, error) {
	return invitations.Lock(ctx, l.DB, tx, l.campaignID, "buyers_imported")
}

type inviteTable struct{}

func (inviteTable) rowsOf(ctx context.Context, client *ent.Client, uploadID, afterID int64) ([]int64, error) {
	return client.Invite.Query().Where(invite.UploadID(uploadID), invite.IDGT(afterID)).Order(invite.ByID()).Limit(batchRows).IDs(ctx)
}

func (inviteTable) remove(ctx context.Context, tx *ent.Tx, uploadID int64, ids []int64) error {
	_, err := tx.Invite.Delete().Where(database.In(invite.FieldID, ids), belongsToUpload(uploadID)).Exec(ctx)
	return err
}
