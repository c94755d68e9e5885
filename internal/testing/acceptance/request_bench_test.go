package acceptance_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

// lastAnswer is a ResponseWriter that costs nothing.
type lastAnswer struct {
	header http.Header
	body   []byte
}

func (a *lastAnswer) Header() http.Header { return a.header }
func (a *lastAnswer) WriteHeader(int)     {}
func (a *lastAnswer) Write(body []byte) (int, error) {
	a.body = append(a.body[:0], body...)
	return len(body), nil
}

// BenchmarkPurchaseRequest measures all that lies between net/http and the sales service, a new token included.
func BenchmarkPurchaseRequest(b *testing.B) {
	app.TuneRuntime()
	s := apptest.Embedded(b)
	order, soldOut := &ent.Order{ID: 1 << 56, Status: domain.Pending}, domain.NewError(domain.SoldOut, "Sold out.", "已售罄。")
	s.App.Resolver.Purchase = func(_ context.Context, _ domain.Caller, voucherID int64, _ string) (*ent.Order, error) {
		if voucherID == 2 {
			return nil, soldOut
		}
		return order, nil
	}
	tokens := make([][]string, 50_000)
	for i := range tokens {
		tokens[i] = s.Buyer("buyer-" + strconv.Itoa(i)).Header["Authorization"]
	}
	unplanned := strings.Replace(apptest.PurchaseMutation, "order {", "order @include(if: true) {", 1)
	for _, try := range []struct{ name, query, voucher, want string }{
		{"order", apptest.PurchaseMutation, "1", "PENDING"},
		{"refusal", apptest.PurchaseMutation, "2", "SOLD_OUT"},
		{"unplanned", unplanned, "1", "PENDING"},
	} {
		b.Run(try.name, func(b *testing.B) {
			text, err := json.Marshal(apptest.Vars{
				"query": try.query, "variables": apptest.Vars{"voucher": try.voucher, "key": "0b5e4c1e-6f0a-4c57-9d57-3c1f7a0e8b42"},
			})
			require.NoError(b, err)
			sent, body, answer := string(text), strings.NewReader(""), &lastAnswer{header: http.Header{}}
			request := httptest.NewRequest(http.MethodPost, "/graphql", nil)
			request.Header.Set("Content-Type", "application/json")
			request.Body, request.ContentLength = io.NopCloser(body), int64(len(sent))
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				request.Header["Authorization"] = tokens[i%len(tokens)]
				body.Reset(sent)
				s.App.Handler().ServeHTTP(answer, request)
			}
			require.Contains(b, string(answer.body), try.want)
		})
	}
}
