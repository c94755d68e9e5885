package verify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/verify"
)

func TestBrokenTermsOfUseAreFound(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		terms := apptest.Vars{"validDays": 7, "returnWhenLapsed": true, "minimumSpend": apptest.Money("100", "USD")}
		s.Buyer("kim").Buy(s.Sale(nil, terms).VoucherID, "a").OK()
		s.Stop()
		assertEachIsFound(t, s, [][2]string{
			{"UPDATE vouchers SET next_lapse = NULL", "would not lapse"},
			{"UPDATE orders SET lapses_at = NULL", "must be returned when it lapses"},
			{"UPDATE orders SET status = 'REDEEMED'", "without a bill"},
			{"UPDATE orders SET redeemed_at = valid_until", "outside its validity"},
			{"UPDATE orders SET valid_until = NULL", "has no last one"},
			{"UPDATE vouchers SET code_source = 'IMPORTED'", "lets orders be returned"},
		})
	})
}

// assertEachIsFound runs statements that damage a sound shop, each with words of the finding that must then be new.
func assertEachIsFound(t *testing.T, s *apptest.Shop, steps [][2]string) {
	report, err := verify.Check(t.Context(), s.App.DB)
	require.NoError(t, err)
	require.Empty(t, report.Problems)
	for _, step := range steps {
		assert.NotContains(t, strings.Join(report.Problems, "\n"), step[1])
		require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
			_, err := tx.ExecContext(t.Context(), step[0])
			return err
		}))
		report, err = verify.Check(t.Context(), s.App.DB)
		require.NoError(t, err)
		assert.Contains(t, strings.Join(report.Problems, "\n"), step[1])
	}
}
