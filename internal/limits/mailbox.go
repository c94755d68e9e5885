package limits

import (
	"context"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/voucher"
	"doorbuster/internal/store/database"
)

// SetByMailbox makes every limit go by the mailbox, or by the buyer's ID again, counting the orders that exist.
// It locks every campaign and voucher, so each purchase is decided wholly before or after it.
func SetByMailbox(ctx context.Context, db *database.DB, tx *ent.Tx, on bool, now time.Time) error {
	campaigns := tx.Campaign.Query().Order(campaign.ByID())
	campaigns.Modify(db.Lock)
	if _, err := campaigns.IDs(ctx); err != nil {
		return err
	}
	vouchers, err := db.LockVouchers(ctx, tx)
	if err != nil {
		return err
	}
	moved := slices.DeleteFunc(vouchers, func(v *ent.Voucher) bool { return !Shared(v) || (v.ByMailboxSince != nil) == on })
	update := tx.Voucher.Update().AddRevision(1)
	var since *time.Time
	if on {
		since = &now
		update.Where(voucher.ByMailboxSinceIsNil()).SetByMailboxSince(now)
	} else {
		update.Where(voucher.ByMailboxSinceNotNil()).ClearByMailboxSince()
	}
	if err := update.Exec(ctx); err != nil {
		return err
	}
	for _, v := range moved {
		v.ByMailboxSince = since
	}
	// An address that is its own mailbox keeps its slots.
	return recount(ctx, db, tx, moved, database.Literal("mailbox IS NOT NULL"))
}

// followShop makes a campaign's new vouchers go by the mailbox while the shop has sign-in by e-mail.
func followShop(ctx context.Context, tx *ent.Tx, campaignID int64, now time.Time) error {
	return tx.Voucher.Update().Where(voucher.CampaignID(campaignID), voucher.ByMailboxSinceIsNil(),
		database.Literal("EXISTS (SELECT 1 FROM shop WHERE email_sign_in)")).SetByMailboxSince(now).Exec(ctx)
}
