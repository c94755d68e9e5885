package audit

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
)

func TestEntriesWithoutSearchTextBecomeSearchable(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		ctx := t.Context()
		require.NoError(t, db.Tx(ctx, func(tx *ent.Tx) error {
			for _, name := range []string{"CAFÉ Crème", "Bakery"} {
				require.NoError(t, Record(ctx, tx, domain.System(), time.Now(), Entry{Subject: "merchant", Verb: "created", ID: 1, Name: name}))
			}
			return tx.AuditEntry.Update().ClearSearchText().Exec(ctx)
		}))
		require.NoError(t, Indexer{DB: db}.pass(ctx))
		count, err := Count(ctx, db, Filter{Search: new("creme cafe")})
		require.NoError(t, err)
		assert.Equal(t, new(1), count)
	})
}
