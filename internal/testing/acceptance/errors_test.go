package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"doorbuster/ent"
	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

// faultyShop fails each purchase in the way that its key names.
func faultyShop(t *testing.T) *apptest.Shop {
	s := apptest.Embedded(t)
	s.App.Resolver.Purchase = func(_ context.Context, _ domain.Caller, _ int64, key string) (*ent.Order, error) {
		switch key {
		case "panic":
			panic("the inner workings")
		case "outage":
			return nil, domain.Outage(errors.New("the inner workings"))
		case "flood":
			return nil, domain.NewError(domain.RateLimited, "Wait.", "请稍候。")
		}
		return nil, errors.New("the inner workings")
	}
	return s
}

func TestFaultsAreLoggedUnderTheRequestIDAndNeverShown(t *testing.T) {
	t.Parallel()
	s := faultyShop(t)
	for key, code := range map[string]domain.Code{"panic": domain.Internal, "error": domain.Internal, "outage": domain.Unavailable} {
		answer := s.Buyer("kim").Purchase("1", key)
		id := answer.Header.Get("X-Request-Id")
		assert.Equal(t, code, answer.Code())
		assert.Len(t, answer.Errors, 1)
		assert.NotContains(t, answer.Body, "inner workings")
		assert.Contains(t, answer.Body, `"requestId":"`+id+`"`)
		assert.Regexp(t, fmt.Sprintf(`request_id=%s code=%s .*the inner workings`, id, code), s.Log())
	}
	assert.Contains(t, s.Log(), "errors_test.go", "a panic is logged with its stack")

	event := s.Buyer("kim").Subscribe(apptest.PurchaseMutation, apptest.Vars{"voucher": "1", "key": "panic"}).Next()
	assert.Equal(t, domain.Internal, event.Code())
	assert.NotContains(t, event.Body, "inner workings")
	assert.Equal(t, "2", s.Buyer("kim").Purchase("1", "flood").Header.Get("Retry-After"))
}

func TestARequestKeepsItsOwnIDOnlyIfThatIsFitForALog(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	idFor := func(given string) string {
		return s.Anonymous().With("X-Request-Id", given).Do(`{ serverTime }`, nil).Header.Get("X-Request-Id")
	}
	assert.Equal(t, "proxy-42", idFor("proxy-42"))
	for _, unfit := range []string{"", "a level=ERROR b", strings.Repeat("a", 65)} {
		assert.Regexp(t, `^[0-9a-f]{16}$`, idFor(unfit))
	}
	assert.NotEqual(t, idFor(""), idFor(""))
}

func TestASaleLeavesNoLinesAndDebugLinesHoldNoSecrets(t *testing.T) {
	t.Parallel()
	var debug apptest.LogBuffer
	quiet := apptest.Embedded(t)
	chatty := quiet.Second(func(c *app.Config) {
		c.Log = slog.New(slog.NewTextHandler(&debug, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	secrets := []string{"kim@example.com", quiet.Key(domain.Owner)}
	for _, s := range []*apptest.Shop{quiet, chatty} {
		sale, kim := s.Sale(nil, apptest.Vars{"stock": 1}), s.Buyer("kim@example.com")
		bought := kim.Buy(sale.VoucherID, "first")
		bought.OK()
		assert.Equal(t, domain.LimitReached, kim.Buy(sale.VoucherID, "second").Code())
		assert.Equal(t, domain.SoldOut, s.Buyer("lee").Buy(sale.VoucherID, "first").Code())
		assert.Equal(t, domain.Unauthenticated, s.Bearer("not-a-token").Purchase(sale.VoucherID, "first").Code())
		secrets = append(secrets, bought.VoucherCode, strings.TrimPrefix(kim.Header.Get("Authorization"), "Bearer "), "not-a-token")
	}
	assert.Empty(t, quiet.Log())
	assert.Regexp(t, `msg=request request_id=\w+ method=POST client=127.0.0.1 caller=buyer`, debug.String())
	for _, secret := range secrets {
		assert.NotContains(t, debug.String(), secret)
	}
}
