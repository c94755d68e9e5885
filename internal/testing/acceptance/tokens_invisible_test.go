package acceptance_test

import (
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func TestAnInvisibleCharacterMakesNoSecondBuyerButAStoredOneStays(t *testing.T) {
	const secret, ann, lookalike = "0123456789abcdef0123456789abcdef", "ann@example.com", "ann@example.com\u200b"
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		claims := jwt.MapClaims{"sub": lookalike, "exp": s.Clock.Now().Add(time.Hour).Unix()}
		token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret))
		require.NoError(t, err)
		issuedTo := func() any {
			answer := s.As(domain.Shop).Must(`mutation($id: String!) { issueBuyerToken(buyerId: $id) { token } }`, apptest.Vars{"id": lookalike})
			issued := jwt.MapClaims{}
			_, _, err := jwt.NewParser().ParseUnverified(answer.String("issueBuyerToken.token"), issued)
			require.NoError(t, err)
			return issued["sub"]
		}
		sale := s.Sale(nil, nil)
		s.Buyer(ann).Buy(sale.VoucherID, "first")
		assert.Equal(t, domain.Unauthenticated, s.Bearer(token).Do(`{ serverTime }`, nil).Code())
		assert.Equal(t, ann, issuedTo())

		// An earlier version stored such IDs as they came.
		require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error { return tx.Order.Update().SetBuyerID(lookalike).Exec(t.Context()) }))
		assert.Equal(t, 1, s.Bearer(token).Must(`{ orders { nodes { id } } }`, nil).Len("orders.nodes"))
		assert.Equal(t, lookalike, issuedTo())
	}, func(cfg *app.Config) { cfg.JWTSecret = secret })
}
