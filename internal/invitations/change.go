package invitations

import (
	"context"
	"slices"
	"strconv"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/invite"
	"doorbuster/ent/upload"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// MaxIDs is how many buyers one call adds or removes.
const MaxIDs = 1000

// Add puts buyers on a campaign's list, and counts those who were not on it.
func (s *Service) Add(ctx context.Context, who domain.Caller, campaignID int64, buyerIDs []string) (int, error) {
	ids, err := parseIDs(buyerIDs, ParseID)
	if err != nil {
		return 0, err
	}
	return s.change(ctx, who, campaignID, "buyers_invited", "added", func(tx *ent.Tx) (int, error) {
		uploadID, err := activeUpload(ctx, tx, campaignID)
		if err != nil {
			return 0, err
		}
		// A row that an unfinished import holds is taken over, so that it counts whatever becomes of the import.
		added, err := Rows(campaignID, uploadID).Insert(ctx, s.db, tx, ids,
			"ON CONFLICT (campaign_id, buyer_id) DO UPDATE SET upload_id = excluded.upload_id",
			"WHERE NOT "+isActive(invite.Table))
		return int(added), err
	})
}

// Remove takes buyers off a campaign's list, and counts those who were on it.
func (s *Service) Remove(ctx context.Context, who domain.Caller, campaignID int64, buyerIDs []string) (int, error) {
	ids, err := parseIDs(buyerIDs, domain.BuyerID)
	if err != nil {
		return 0, err
	}
	return s.change(ctx, who, campaignID, "buyers_removed", "removed", func(tx *ent.Tx) (int, error) {
		// An ID with invisible characters means the buyer who is stored with them, or else the one without.
		stored, err := tx.Invite.Query().Where(invitedTo(campaignID), database.In(invite.FieldBuyerID, ids)).
			Select(invite.FieldBuyerID).Strings(ctx)
		if err != nil {
			return 0, err
		}
		meant := slices.Clone(ids)
		for i, id := range ids {
			if domain.HasInvisible(id) && !slices.Contains(stored, id) {
				meant[i], _ = domain.TypedBuyerID(id) // An ID of nothing else becomes "", which matches nobody.
			}
		}
		return tx.Invite.Delete().Where(invitedTo(campaignID), database.In(invite.FieldBuyerID, meant)).Exec(ctx)
	})
}

// Rows writes buyer IDs as the invitations of one upload.
func Rows(campaignID, uploadID int64) database.Table[string] {
	return database.Table[string]{Name: invite.Table, Columns: []database.Column[string]{
		{Name: invite.FieldBuyerID, Cell: func(id string) any { return &id }},
		{Name: invite.FieldCampaignID, Cell: func(string) any { return &campaignID }},
		{Name: invite.FieldMailbox, Cell: func(id string) any { return domain.StoredMailbox(id) }},
		{Name: invite.FieldUploadID, Cell: func(string) any { return &uploadID }},
	}}
}

// Lock holds a campaign and its vouchers, so that every purchase is decided wholly before or after a change to the
// list. It starts the change's audit entry.
func Lock(ctx context.Context, db *database.DB, tx *ent.Tx, campaignID int64, verb string) (audit.Entry, error) {
	c, _, err := db.LockCampaign(ctx, tx, campaignID)
	if err != nil {
		return audit.Entry{}, err
	}
	if c == nil {
		return audit.Entry{}, domain.NoCampaign("campaignId")
	}
	return audit.Entry{Subject: "campaign", Verb: verb, ID: c.ID, Name: c.Name}, nil
}

// change applies an edit under the list's locks, and audits how many rows it changed, as countName.
func (s *Service) change(
	ctx context.Context, who domain.Caller, campaignID int64, verb, countName string, apply func(*ent.Tx) (int, error),
) (int, error) {
	var changed int
	err := s.db.Tx(ctx, func(tx *ent.Tx) error {
		entry, err := Lock(ctx, s.db, tx, campaignID, verb)
		if err != nil {
			return err
		}
		if changed, err = apply(tx); err != nil || changed == 0 {
			return err
		}
		entry.Changes = entry.Changes.With(countName, nil, changed)
		return audit.Record(ctx, tx, who, s.clock.Now(), entry)
	})
	if err != nil {
		return 0, err
	}
	return changed, nil
}

// parseIDs gives each ID once. They are sorted, as an import's are, so that the two cannot deadlock.
func parseIDs(raw []string, parse func(string) (string, *domain.Error)) ([]string, error) {
	if len(raw) > MaxIDs {
		return nil, domain.Invalid("buyerIds", "invitations.tooManyIDs", "Max", MaxIDs, "Count", len(raw))
	}
	var problems domain.Problems
	ids := make([]string, len(raw))
	for i, text := range raw {
		var problem *domain.Error
		if ids[i], problem = parse(text); problem != nil {
			problem.Field = []string{"buyerIds", strconv.Itoa(i)}
			problems.Add(problem)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), problems.Err()
}

// activeUpload finds or makes an upload for buyers who come without a file. The campaign is locked.
func activeUpload(ctx context.Context, tx *ent.Tx, campaignID int64) (int64, error) {
	found, err := tx.Upload.Query().
		Where(upload.CampaignID(campaignID), upload.VoucherIDIsNil(), upload.StateEQ(upload.StateActive)).First(ctx)
	if ent.IsNotFound(err) {
		found, err = tx.Upload.Create().
			SetCampaignID(campaignID).SetState(upload.StateActive).SetTouchedAt(time.Now()).Save(ctx)
	}
	if err != nil {
		return 0, err
	}
	return found.ID, nil
}
