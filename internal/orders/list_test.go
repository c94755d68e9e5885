package orders_test

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/orders"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/dbtest"
)

func is[T comparable](wanted *T, value T) bool { return wanted == nil || *wanted == value }

func within(at, from, until *time.Time) bool {
	if at == nil {
		return from == nil && until == nil
	}
	return (from == nil || !at.Before(*from)) && (until == nil || at.Before(*until))
}

// expected filters and sorts the plain way.
func expected(f domain.OrderFilter, n int) (ids []int64) {
	var matches []*stored
	for i := range n {
		o := nth(i, n)
		if is(f.CampaignID, o.campaign) && is(f.VoucherID, o.voucher) && is(f.BuyerID, o.buyer) &&
			is(f.RefundDue, o.refundDue) && is(f.PaymentReference, o.reference) &&
			(f.MerchantID == nil || o.campaign == oldCampaign || o.campaign == wideCampaign) &&
			(len(f.Status) == 0 || slices.Contains(f.Status, o.status)) &&
			within(o.paidAt, f.PaidFrom, f.PaidUntil) && within(o.redeemedAt, f.RedeemedFrom, f.RedeemedUntil) {
			matches = append(matches, o)
		}
	}
	slices.SortFunc(matches, func(a, b *stored) int {
		byTime := 0
		if f.RedeemedFrom != nil || f.RedeemedUntil != nil {
			byTime = b.redeemedAt.Compare(*a.redeemedAt)
		} else if f.PaidFrom != nil || f.PaidUntil != nil {
			byTime = b.paidAt.Compare(*a.paidAt)
		}
		return cmp.Or(byTime, cmp.Compare(b.id, a.id))
	})
	for _, o := range matches {
		ids = append(ids, o.id)
	}
	return ids
}

func sometimes[T any](r *rand.Rand, oneIn int, values ...T) *T {
	if r.IntN(oneIn) != 0 {
		return nil
	}
	return &values[r.IntN(len(values))]
}

func randomFilter(r *rand.Rand, n int) domain.OrderFilter {
	early, late := []time.Time{opening, moment(48, n), moment(n/4, n)}, []time.Time{moment(n/3, n), moment(n*7/8, n)}
	f := domain.OrderFilter{
		CampaignID: sometimes(r, 3, tinyCampaign, oldCampaign, wideCampaign, newCampaign), VoucherID: sometimes[int64](r, 8, 1, 2, 50, 999),
		MerchantID: sometimes(r, 6, merchant), BuyerID: sometimes(r, 8, "regular-1", "buyer-200"),
		RefundDue: sometimes(r, 4, true, false), PaymentReference: sometimes(r, 15, "pay-1", "pay-200"),
		PaidFrom: sometimes(r, 6, early...), PaidUntil: sometimes(r, 6, late...),
		RedeemedFrom: sometimes(r, 10, early...), RedeemedUntil: sometimes(r, 10, late...),
	}
	for range r.IntN(2) * r.IntN(4) {
		f.Status = append(f.Status, *sometimes(r, 1, domain.Pending, domain.Confirmed, domain.Redeemed, domain.Cancelled, domain.Expired))
	}
	return f
}

func allPages(t *testing.T, s *orders.Service, f domain.OrderFilter, first int) (ids []int64) {
	t.Helper()
	for request := (domain.PageRequest{First: first}); ; request.After = ids[len(ids)-1] {
		page, err := s.List(t.Context(), domain.System(), f, request)
		require.NoError(t, err)
		for _, o := range page.Rows {
			ids = append(ids, o.ID)
		}
		if !page.HasNext {
			return ids
		}
		require.Len(t, page.Rows, first)
	}
}

func TestPagesCountsAndExportsAgreeWithAPlainFilter(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *database.DB) {
		const n = 600
		store(t, db, n)
		s, r, filled := orders.New(db), rand.New(rand.NewPCG(1, 2)), 0
		for range 150 {
			f := randomFilter(r, n)
			want := expected(f, n)
			about, _ := json.Marshal(f)
			require.Equal(t, want, allPages(t, s, f, 1+len(want)/(1+r.IntN(6))), "%s", about)

			count, err := s.Count(t.Context(), domain.System(), f)
			require.NoError(t, err)
			require.Equal(t, len(want), *count, "%s", about)

			where, err := orders.Where(domain.System(), f)
			require.NoError(t, err)
			ids, err := db.Order.Query().Where(where...).IDs(t.Context())
			require.NoError(t, err)
			require.ElementsMatch(t, want, ids, "%s", about)
			filled += min(1, len(want))
		}
		require.Greater(t, filled, 75, "too few of the filters match anything")
	})
}

func TestCountIsKeptOrBounded(t *testing.T) {
	t.Parallel()
	db := dbtest.Open(t, database.Config{DataDir: t.TempDir()})
	storeCatalogue(t, db)
	const n = domain.MaxCountRows + 1
	require.NoError(t, db.Tx(t.Context(), func(tx *ent.Tx) error {
		_, err := tx.ExecContext(t.Context(), `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
			INSERT INTO orders (id, voucher_id, buyer_id, status, source, title, price_minor, currency, created_at, refund_due, version)
			SELECT i, 1, 'kim', 'CANCELLED', 'PURCHASE', '', 1, 'USD', 0, i > 1, 1 FROM n`, n)
		return cmp.Or(err, tx.Voucher.UpdateOneID(1).SetCancelled(n).Exec(t.Context()))
	}))
	count := func(f domain.OrderFilter) *int {
		count, err := orders.New(db).Count(t.Context(), domain.System(), f)
		require.NoError(t, err)
		return count
	}
	require.Equal(t, new(n), count(domain.OrderFilter{CampaignID: new(tinyCampaign)}))
	require.Equal(t, new(domain.MaxCountRows), count(domain.OrderFilter{RefundDue: new(true)}))
	require.Nil(t, count(domain.OrderFilter{BuyerID: new("kim")}))
}
