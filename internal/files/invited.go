package files

import (
	"context"
	"slices"
	"strconv"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/invite"
	"doorbuster/ent/predicate"
	"doorbuster/ent/upload"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// MaxInviteIDs is how many buyers one call adds or removes.
const MaxInviteIDs = 1000

// switchedOn matches the invitations that count. A row never outlives its upload, so leaving out the others is the
// same as asking for the active ones, and unlike that it cannot draw a planner away from the index in buyer order.
const switchedOn = "invites.upload_id NOT IN (SELECT u.id FROM uploads AS u WHERE u.state <> 'ACTIVE')"

// Invite adds buyers to a campaign's list, and counts those who were not on it.
func (s *Service) Invite(ctx context.Context, who domain.Caller, campaignID int64, buyerIDs []string) (int, error) {
	ids, err := spellBuyers(buyerIDs, inviteeID)
	if err != nil {
		return 0, err
	}
	list := guestList{s, campaignID}
	return list.change(ctx, who, "buyers_invited", "added", func(tx *ent.Tx) (int, error) {
		uploadID, err := list.activeUpload(ctx, tx)
		if err != nil {
			return 0, err
		}
		values := make([]value, len(ids))
		for i, id := range ids {
			values[i].key = id
		}
		// A row that an unfinished import holds is taken over, so that it counts whatever becomes of the import.
		added, err := list.rows(uploadID).Insert(ctx, s.DB, tx, values,
			"ON CONFLICT (campaign_id, buyer_id) DO UPDATE SET upload_id = excluded.upload_id",
			"WHERE NOT EXISTS (SELECT 1 FROM uploads AS u WHERE u.id = invites.upload_id AND u.state = 'ACTIVE')")
		return int(added), err
	})
}

// Uninvite takes buyers off a campaign's list, and counts those who were on it.
func (s *Service) Uninvite(ctx context.Context, who domain.Caller, campaignID int64, buyerIDs []string) (int, error) {
	ids, err := spellBuyers(buyerIDs, domain.BuyerID)
	if err != nil {
		return 0, err
	}
	return guestList{s, campaignID}.change(ctx, who, "buyers_removed", "removed", func(tx *ent.Tx) (int, error) {
		return tx.Invite.Delete().Where(invitedTo(campaignID), database.In(invite.FieldBuyerID, ids)).Exec(ctx)
	})
}

func invitedTo(campaignID int64) predicate.Invite {
	return invite.And(invite.CampaignID(campaignID), database.Literal(switchedOn))
}

// change applies an edit under the list's locks, and audits how many rows it changed.
func (l guestList) change(ctx context.Context, who domain.Caller, verb, figure string, apply func(*ent.Tx) (int, error)) (int, error) {
	var changed int
	err := l.DB.Tx(ctx, func(tx *ent.Tx) error {
		entry, err := l.lock(ctx, tx, verb)
		if err != nil {
			return err
		}
		if changed, err = apply(tx); err != nil || changed == 0 {
			return err
		}
		entry.Changes = entry.Changes.With(figure, nil, changed)
		return audit.Record(ctx, tx, who, l.Clock.Now(), entry)
	})
	if err != nil {
		return 0, err
	}
	return changed, nil
}

// spellBuyers gives each ID once, in its one spelling, and in the order in which imports take them too.
func spellBuyers(raw []string, spell func(string) (string, *domain.Error)) ([]string, error) {
	if len(raw) > MaxInviteIDs {
		return nil, domain.Invalid("buyerIds", "imports.tooManyIDs", "Max", MaxInviteIDs, "Count", len(raw))
	}
	var problems domain.Problems
	ids := make([]string, len(raw))
	for i, text := range raw {
		var problem *domain.Error
		if ids[i], problem = spell(text); problem != nil {
			problem.Field = []string{"buyerIds", strconv.Itoa(i)}
			problems.Add(problem)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), problems.Err()
}

// activeUpload finds or makes an upload for buyers who come without a file. The campaign is locked.
func (l guestList) activeUpload(ctx context.Context, tx *ent.Tx) (int64, error) {
	found, err := tx.Upload.Query().Where(upload.CampaignID(l.campaignID), upload.VoucherIDIsNil(), upload.StateEQ(upload.StateActive)).First(ctx)
	if ent.IsNotFound(err) {
		found, err = tx.Upload.Create().SetCampaignID(l.campaignID).SetState(upload.StateActive).SetTouchedAt(time.Now()).Save(ctx)
	}
	if err != nil {
		return 0, err
	}
	return found.ID, nil
}
