package cli

import (
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/testenv"
)

func TestAMovedShopGoesOnSellingOnPostgres(t *testing.T) {
	t.Parallel()
	dir, url := t.TempDir(), testenv.Postgres(t)
	s := apptest.Start(t, app.Config{Database: database.Config{DataDir: dir}})
	sale, buyer := s.Sale(nil, nil), s.Buyer("kim")
	bought := buyer.Buy(sale.VoucherID, "key")

	require.Contains(t, operate(t, exitFailure, "move", "--data-dir", dir, "--database-url", url), "stop it")
	s.Stop()
	require.NoError(t, s.App.Close())
	require.Contains(t, operate(t, exitFailure, "move", "--data-dir", dir, "--database-url", ""), "--database-url")
	require.Contains(t, operate(t, 0, "move", "--data-dir", dir, "--database-url", url), " 1  orders\n")

	moved := apptest.Start(t, app.Config{Database: database.Config{URL: url}, RedisURL: testenv.Redis(t)})
	requireSameShop(t, moved, s.Key(domain.Owner), buyer, sale, bought)
	require.Equal(t, 8, moved.Remaining(sale.VoucherID))
	operate(t, 0, "verify", "--database-url", url)
}
