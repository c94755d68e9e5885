package acceptance_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

// It runs alone: its thousands of goroutines would slow every other test in the process.
func TestAFullServerSaysWhenToComeBackAndStillServesStaffAndVisitors(t *testing.T) {
	const room = 2048
	s := apptest.Embedded(t)
	sale, kim := s.Sale(nil, nil), s.Buyer("kim")
	var inside atomic.Int64
	stuck := make(chan struct{})
	s.App.Resolver.Purchase = func(context.Context, domain.Caller, int64, string) (*ent.Order, error) {
		inside.Add(1)
		<-stuck
		return nil, domain.NewError(domain.SoldOut, "sales.soldOut")
	}
	const buy = `mutation { purchaseVoucher(voucherId: 1, idempotencyKey: \"k\") { userErrors { code retryAfterMs } } }`
	var crowd, excess sync.WaitGroup
	defer crowd.Wait()
	defer close(stuck)
	for range room {
		request := httptest.NewRequest(http.MethodPost, "/graphql", strings.NewReader(`{"query":"`+buy+`"}`))
		request.Header = kim.With("Content-Type", "application/json").Header
		crowd.Go(func() { s.App.Handler().ServeHTTP(httptest.NewRecorder(), request) })
	}
	apptest.Eventually(t, "the server is full", func() bool { return inside.Load() == room })

	for _, query := range []string{buy, strings.Replace(buy, "code", "code @skip(if: false)", 1)} { // Planned, and not.
		excess.Go(func() {
			assert.JSONEq(t, `{"data":{"purchaseVoucher":{"userErrors":[{"code":"BUSY","retryAfterMs":2000}]}}}`,
				postRaw(kim, `{"query":"`+query+`"}`).Body)
		})
	}
	excess.Go(func() {
		refused := kim.Do(`mutation { joinQueue(voucherId: 1) { __typename } }`, nil)
		assert.Equal(t, domain.RateLimited, refused.Code())
		assert.Contains(t, refused.Body, `"retryAfterMs":2000`)
		assert.Equal(t, "2", refused.Header.Get("Retry-After"))
	})
	id := apptest.Vars{"id": sale.CampaignID}
	s.As(domain.Manager).Must(`mutation($id: ID!) { pauseCampaign(id: $id) { userErrors { code } } }`, id)
	visit := s.Anonymous().Must(`query($id: ID!) { campaign(id: $id) { status } }`, id)
	assert.Equal(t, "PAUSED", visit.String("campaign.status"))
	assert.Equal(t, "4000", visit.Header.Get("X-Poll-After-Ms"))
	assert.Equal(t, http.StatusOK, s.Anonymous().Get("/healthz").Status)
	excess.Wait()
	assert.EqualValues(t, room, inside.Load())
	assert.Contains(t, s.As(domain.Viewer).Get("/metrics").Body, `doorbuster_purchases_total{outcome="busy"} 2`)
}
