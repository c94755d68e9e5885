package cli

import (
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/apptest"
)

func TestABackupMadeDuringASaleRestores(t *testing.T) {
	t.Parallel()
	const stock = 1_000_000
	dir, restoredDir := t.TempDir(), t.TempDir()
	s := apptest.Start(t, app.Config{Database: database.Config{DataDir: dir}})
	sale := s.Sale(nil, apptest.Vars{"stock": stock})
	early := s.Buyer("early")
	first := early.Buy(sale.VoucherID, "key")

	var sold atomic.Int64
	var done atomic.Bool
	var crowd sync.WaitGroup
	stopCrowd := func() { done.Store(true); crowd.Wait() }
	defer stopCrowd()
	for client := range 4 {
		crowd.Go(func() {
			for n := 0; !done.Load(); n++ {
				if s.Buyer(fmt.Sprint(client, "-", n)).Buy(sale.VoucherID, "key").OrderID != "" {
					sold.Add(1)
				}
			}
		})
	}
	apptest.Eventually(t, "the sale is under way", func() bool { return sold.Load() >= 20 })
	acknowledged := 1 + int(sold.Load())
	operate(t, 0, "backup", "--data-dir", dir, filepath.Join(restoredDir, database.SQLiteFile))
	stopCrowd()

	operate(t, 0, "verify", "--data-dir", restoredDir)
	restored := apptest.Start(t, app.Config{Database: database.Config{DataDir: restoredDir}})
	require.GreaterOrEqual(t, restored.App.DB.Order.Query().CountX(t.Context()), acknowledged)
	requireSameShop(t, restored, s.Key(domain.Owner), early, sale, first)
}

// requireSameShop checks that a copy honours the original's key, token and order, and goes on selling.
func requireSameShop(t *testing.T, copied *apptest.Shop, ownerKey string, buyer *apptest.Client, sale apptest.Sale, bought apptest.Purchase) {
	t.Helper()
	require.NotEmpty(t, bought.VoucherCode)
	again := buyer.On(copied).Buy(sale.VoucherID, "key")
	require.Equal(t, []string{bought.OrderID, bought.VoucherCode}, []string{again.OrderID, again.VoucherCode})
	require.Equal(t, "OWNER", copied.Bearer(ownerKey).Must(`{ me { role } }`, nil).String("me.role"))
	require.NotEmpty(t, copied.Buyer("newcomer").Buy(sale.VoucherID, "key").OrderID)
	require.NotEqual(t, sale.CampaignID, copied.Sale(nil, nil).CampaignID)
}

func TestBackupIsNotForPostgres(t *testing.T) {
	t.Parallel()
	output := operate(t, exitFailure, "backup", "--data-dir", t.TempDir(), "--database-url", "never used", filepath.Join(t.TempDir(), "shop.db"))
	require.Contains(t, output, "pg_dump")
}
