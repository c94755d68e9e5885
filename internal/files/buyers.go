package files

import (
	"context"
	"database/sql"
	"regexp"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/invite"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/sheets"
	"doorbuster/internal/store/database"
)

// ImportBuyers adds the buyer IDs in a file to a campaign's invited buyers.
func (s *Service) ImportBuyers(ctx context.Context, who domain.Caller, campaignID int64, in Import) (Result, error) {
	if _, err := findCampaign(ctx, s.DB.Client, campaignID); err != nil {
		return Result{}, err
	}
	return s.runImport(ctx, who, guestList{s, campaignID}, ent.Upload{CampaignID: campaignID}, in)
}

// guestList is one campaign's invited buyers.
type guestList struct {
	*Service
	campaignID int64
}

func (guestList) headers() sheets.Headers { return sheets.BuyerHeaders() }
func (guestList) table() stagedTable      { return inviteTable{} }

// dressedAddress is how mail programs copy an address, and how people annotate one. No buyer signs in under that.
var dressedAddress = regexp.MustCompile(`<[^<>\s]+@[^<>\s]+>$|^(?i:mailto):|[\s\pZ].*@.*\.\pL|@.*\.\pL+(?:.*[@\s\pZ]|[,;.，；。]$|.*['")）]$)`)

// mayBeDressed spares a million plain addresses that slow pattern.
func mayBeDressed(id string) bool {
	odd := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`<:,;'")`, r) }
	signs := strings.Count(id, "@")
	return signs > 1 || signs == 1 && (strings.HasSuffix(id, ".") || strings.ContainsFunc(id, odd))
}

// wideAddress was typed with a Chinese keyboard's punctuation.
var wideAddress = regexp.MustCompile(`\w＠[\w-]+[.。．]\w|\w@[\w.-]+[。．]\w`)

// inviteeID is domain.BuyerID for what staff type or paste.
func inviteeID(text string) (string, *domain.Error) {
	id, problem := domain.BuyerID(text)
	if problem == nil && mayBeDressed(id) && dressedAddress.MatchString(id) {
		return "", domain.NewError(domain.InvalidInput, "imports.notPlainAddress", "Text", strings.TrimSpace(text))
	}
	if problem == nil && strings.ContainsAny(id, "＠。．") && wideAddress.MatchString(id) {
		return "", domain.NewError(domain.InvalidInput, "imports.fullWidthAddress", "Text", strings.TrimSpace(text))
	}
	return id, problem
}

func (guestList) parse(cell sheets.Value) (value, *sheets.Problem) {
	id, problem := inviteeID(cell.Text)
	if problem != nil {
		return value{}, &sheets.Problem{Line: cell.Line, Message: problem.Text}
	}
	return value{id, id, cell.Line}, nil
}

func (l guestList) keyColumns() []database.Column[value] {
	return []database.Column[value]{
		{Name: invite.FieldBuyerID, Cell: func(v value) any { return &v.key }},
		{Name: invite.FieldCampaignID, Cell: func(value) any { return &l.campaignID }},
	}
}

func (l guestList) holders(ctx context.Context, values []value) (map[string]holder, error) {
	found := map[string]holder{}
	return found, database.Probe[value]{
		Table: invite.Table, Keys: l.keyColumns(), Where: "t.buyer_id = %[1]s AND t.campaign_id = %[2]s",
		Select: "t.buyer_id, t.id, t.upload_id, " + stateOfRow,
	}.Each(ctx, l.DB, l.DB.Client, values, func(rows *sql.Rows) error {
		var h holder
		err := rows.Scan(&h.text, &h.id, &h.uploadID, &h.state)
		found[h.text] = h
		return err
	})
}

func (l guestList) insert(ctx context.Context, tx *ent.Tx, uploadID int64, values []value) (int64, error) {
	return l.rows(uploadID).Insert(ctx, l.DB, tx, values, "ON CONFLICT DO NOTHING")
}

func (l guestList) rows(uploadID int64) database.Table[value] {
	owner := database.Column[value]{Name: invite.FieldUploadID, Cell: func(value) any { return &uploadID }}
	return database.Table[value]{Name: invite.Table, Columns: append(l.keyColumns(), owner)}
}

func (l guestList) switchOn(ctx context.Context, tx *ent.Tx, _ int) (audit.Entry, error) {
	return l.lock(ctx, tx, "buyers_imported")
}

// lock holds the campaign and its vouchers, so that every purchase is decided wholly before or after a change to
// the list. It starts the change's audit entry.
func (l guestList) lock(ctx context.Context, tx *ent.Tx, verb string) (audit.Entry, error) {
	c, _, err := l.DB.LockCampaign(ctx, tx, l.campaignID)
	if err != nil {
		return audit.Entry{}, err
	}
	if c == nil {
		return audit.Entry{}, domain.NoCampaign("campaignId")
	}
	return audit.Entry{Subject: "campaign", Verb: verb, ID: c.ID, Name: c.Name}, nil
}

func findCampaign(ctx context.Context, client *ent.Client, id int64) (*ent.Campaign, error) {
	c, err := client.Campaign.Get(ctx, id)
	if ent.IsNotFound(err) {
		return nil, domain.NoCampaign("campaignId")
	}
	return c, database.Explain(err)
}

type inviteTable struct{}

func (inviteTable) rowsOf(ctx context.Context, client *ent.Client, uploadID, afterID int64) ([]int64, error) {
	return client.Invite.Query().Where(invite.UploadID(uploadID), invite.IDGT(afterID)).Order(invite.ByID()).Limit(batchRows).IDs(ctx)
}

func (inviteTable) remove(ctx context.Context, tx *ent.Tx, uploadID int64, ids []int64) error {
	_, err := tx.Invite.Delete().Where(database.In(invite.FieldID, ids), stillOf(uploadID)).Exec(ctx)
	return err
}
