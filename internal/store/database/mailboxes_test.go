package database_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
)

// The upgrade works mailboxes out in SQL, and must agree with the code that does so from then on.
func TestAnUpgradeFindsTheMailboxesOfStoredBuyers(t *testing.T) {
	mailboxes := map[string]string{
		"kim@example.com": "kim@example.com", "k.im@example.com": "k.im@example.com", "kim+a+b@example.com": "kim@example.com",
		"k.i.m+x.y@gmail.com": "kim@gmail.com", "kim@googlemail.com": "kim@gmail.com", "kim@gmail.com": "kim@gmail.com",
		"k.im@notgmail.com": "k.im@notgmail.com", "+44@example.com": "+44@example.com", "李+一@例子.中国": "李@例子.中国",
		"+8613800000000": "+8613800000000", "a+b@host": "a+b@host", "a b+c@example.com": "a b+c@example.com",
	}
	dbtest.EachConfig(t, func(t *testing.T, cfg database.Config) {
		old, err := database.Open(t.Context(), database.WithMigrationsBefore(cfg, "shared_limits"))
		require.NoError(t, err)
		for id, want := range mailboxes {
			assert.Equal(t, want, domain.Mailbox(id))
			execute(t, old, fmt.Sprintf("INSERT INTO invites (upload_id, campaign_id, buyer_id) VALUES (1, 1, '%s')", id))
		}
		require.NoError(t, old.Close())
		stored := dbtest.Open(t, cfg).Invite.Query().AllX(t.Context())
		require.Len(t, stored, len(mailboxes))
		for _, row := range stored {
			assert.Equal(t, domain.StoredMailbox(row.BuyerID), row.Mailbox, row.BuyerID)
		}
	})
}
