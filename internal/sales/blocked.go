package sales

import (
	"context"
	"database/sql"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/buyerrecord"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

var errBlocked = domain.NewError(domain.Blocked, "buyers.blocked")

const anyBlockColumn = "any_block"

// askIfAnyoneIsBlocked adds a column to a read of vouchers, so that a shop with no blocks needs no statement for them.
func askIfAnyoneIsBlocked(s *entsql.Selector) {
	s.AppendSelectExprAs(entsql.Raw(
		"(CASE WHEN EXISTS (SELECT 1 FROM buyer_records WHERE blocked_mailbox IS NOT NULL) THEN 1 ELSE 0 END)"), anyBlockColumn)
}

// anyoneIsBlocked gives the answer to askIfAnyoneIsBlocked, or false for a voucher that was read without it.
func anyoneIsBlocked(v *ent.Voucher) bool {
	answer, _ := v.Value(anyBlockColumn)
	return answer == int64(1)
}

var blocksProbe = database.Probe[string]{
	Table:  buyerrecord.Table,
	Select: "t.blocked_mailbox, t.buyer_id",
	Where:  "t.blocked_mailbox = %[1]s",
	Keys:   []database.Column[string]{{Cell: func(mailbox string) any { return &mailbox }}},
}

// loadBlocks marks the buyers who are blocked. Where a mailbox's addresses share their limits, they share a block too.
func (l *ledger) loadBlocks(ctx context.Context, db *database.DB, client *ent.Client) error {
	if !l.hasBlocks {
		return nil
	}
	mailboxes := make([]string, len(l.wanted.holdings))
	for i, wanted := range l.wanted.holdings {
		mailboxes[i] = domain.Mailbox(wanted.id)
	}
	blockedIn := map[string][]string{}
	err := blocksProbe.Each(ctx, db, client, mailboxes, func(rows *sql.Rows) error {
		var mailbox, buyerID string
		err := rows.Scan(&mailbox, &buyerID)
		blockedIn[mailbox] = append(blockedIn[mailbox], buyerID)
		return err
	})
	for i, wanted := range l.wanted.holdings {
		if ids := blockedIn[mailboxes[i]]; ids != nil {
			wanted.blocked = l.vouchers[wanted.voucherID].ByMailboxSince != nil || slices.Contains(ids, wanted.id)
		}
	}
	return err
}
