package faults

import (
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/testenv"
)

// A trigger stands in for the disk, which only root could fill.
func TestPostgresReportingAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, app.Config{Database: database.Config{URL: testenv.Postgres(t)}, RedisURL: testenv.Redis(t)})
	sale, early, late := s.Sale(nil, apptest.Vars{"stock": 2}), s.Buyer("early"), s.Buyer("late")
	bought := early.Buy(sale.VoucherID, "key")
	execute := func(statements string) {
		_, err := s.App.DB.ExecContext(t.Context(), statements)
		require.NoError(t, err)
	}

	execute(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER no_room BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION no_room()`)
	refused := late.Purchase(sale.VoucherID, "key")
	require.Equal(t, domain.Unavailable, refused.Code())
	require.Contains(t, refused.Body, "disk is full")
	require.Equal(t, bought.OrderID, early.Buy(sale.VoucherID, "key").OrderID)
	require.Equal(t, 1, s.Remaining(sale.VoucherID))

	execute(`DROP TRIGGER no_room ON orders`)
	require.NotEmpty(t, late.Buy(sale.VoucherID, "key").OrderID)
	require.Equal(t, 0, s.Remaining(sale.VoucherID))
}
