package acceptance_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func postRaw(c *apptest.Client, body string) *apptest.Answer {
	return c.Send(http.MethodPost, "/graphql", "application/json", strings.NewReader(body))
}

// ownersBrowser has the cookie of a signed-in owner.
func ownersBrowser(t *testing.T, s *apptest.Shop) *apptest.Client {
	t.Helper()
	const email, password = "owner@example.com", "correct horse battery"
	_, err := s.App.Auth.CreateAccount(t.Context(), domain.System(), auth.Person{Name: "Owner", Email: email, Role: domain.Owner}, password)
	require.NoError(t, err)
	browser := s.Browser()
	browser.Must(`mutation($e: String!, $p: String!) { signIn(email: $e, password: $p) { userErrors { code } } }`, apptest.Vars{"e": email, "p": password})
	return browser
}

func TestGetRunsQueriesAndNeverMutations(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	sale := s.Sale(nil, nil)
	get := func(c *apptest.Client, query, variables string) *apptest.Answer {
		return c.Get("/graphql?" + url.Values{"query": {query}, "variables": {variables}}.Encode())
	}

	read := get(s.Anonymous(), `query($id: ID!) { voucher(id: $id) { title } }`, `{"id":"`+sale.VoucherID+`"}`).OK()
	assert.Equal(t, "Coffee", read.String("voucher.title"))
	assert.Equal(t, "no-store", read.Header.Get("Cache-Control"))

	for _, c := range []*apptest.Client{s.Buyer("kim"), s.Buyer("kim").With("Accept", "text/event-stream")} {
		refused := get(c, apptest.PurchaseMutation, `{"voucher":"`+sale.VoucherID+`","key":"k"}`)
		assert.Equal(t, http.StatusMethodNotAllowed, refused.Status)
		assert.Equal(t, domain.InvalidInput, refused.Code())
	}
	assert.Equal(t, 10, s.Remaining(sale.VoucherID))
	assert.Equal(t, http.StatusBadRequest, get(s.Anonymous(), `{ serverTime }`, `{`).Status)
	assert.Equal(t, http.StatusBadRequest, s.Anonymous().Get("/graphql").Status)
}

func TestMalformedRequestsGetCodedErrorsThatQuoteNoBody(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	for body, status := range map[string]int{
		``:                                  400,
		`null`:                              400,
		`{}`:                                400,
		`[{"query":"{serverTime}"}]`:        400,
		`{"query":7}`:                       400,
		`{"query":"{serverTime}"} hunter2`:  400,
		`{"query":"{serverTime}","hunter2`:  400,
		"{\"query\":\"{serverTime}#\xff\"}": 400,

		`{"query":"{serverTime}","variables":"hunter2"}`: 400,
		`{"query":"{serverTime"}`:                        200,
		`{"query":"{nothing}"}`:                          200,
		`{"query":"# only this"}`:                        200,
		`{"query":"{...a} fragment a on Query {...a}"}`:  200,
		`{"query":"{... @defer {serverTime}}"}`:          200,
		`{"query":"{serverTime}","operationName":"x"}`:   200,

		`{"query":"query a {serverTime} query b {serverTime}"}`:             200,
		`{"query":"{serverTime} fragment a on Query {serverTime}"}`:         200,
		`{"query":"subscription {voucherChanged(id: 1) {id}}"}`:             200,
		`{"query":"{campaigns(first: 99999999999999999999) {nodes {id}}}"}`: 200,

		`{"query":"query($x: Boolean = true) {serverTime @skip(if: $x)}","variables":{"x":null}}`: 200,
		`{"query":"query($n: Int) {campaigns(first: $n) {totalCount}}","variables":{"n":null}}`:   200,
	} {
		answer := postRaw(s.Anonymous(), body)
		assert.Equal(t, status, answer.Status, body)
		assert.Equal(t, domain.InvalidInput, answer.Code(), body)
		assert.NotEmpty(t, answer.Problem().Message, body)
		assert.NotContains(t, answer.Body, "hunter2")
	}
	assert.Empty(t, s.Log())

	postRaw(s.Anonymous(), "\uFEFF"+`{"query":"{serverTime}","variables":null,"operationName":null,"extensions":{}}`+"\r\n").OK()
	postRaw(s.Anonymous(), `{"query":"query a {nope: __typename} query b {serverTime}","operationName":"b"}`).OK()
	postRaw(s.Anonymous(), `{"query":"{serverTime}","variables":[]}`).OK()
	s.Anonymous().Must(`query($n: Int, $after: String) { campaigns(first: $n, after: $after) { totalCount } }`, apptest.Vars{"after": nil})
	for _, kind := range []string{"", "text/plain", "application/x-www-form-urlencoded"} {
		answer := s.Anonymous().Send(http.MethodPost, "/graphql", kind, strings.NewReader(`{"query":"{serverTime}"}`))
		assert.Equal(t, http.StatusUnsupportedMediaType, answer.Status, kind)
	}
	assert.Equal(t, http.StatusMethodNotAllowed, s.Anonymous().Send(http.MethodPut, "/graphql", "", nil).Status)
}

func TestAHugeNumberForATimeIsBadInput(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	for _, number := range []string{"1e999", "99999999999999999999", "{a: [99999999999999999999]}"} {
		answer := s.As(domain.Owner).Do(`mutation { duplicateCampaign(id: 1, startsAt: `+number+`) { __typename } }`, nil)
		assert.Equal(t, domain.InvalidInput, answer.Code(), number)
	}
}

func TestBadVariablesNameTheirField(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	const create = `mutation($input: CampaignInput!) { createCampaign(input: $input) { campaign { id } userErrors { code message field } } }`
	for _, bad := range []struct {
		field string
		value any
	}{
		{"name", nil}, {"name", 7}, {"colour", "red"}, {"allocation", "draw"}, {"waitingList", "yes"},
		{"startsAt", "2027-01-01T12:00:00"}, {"startsAt", 7}, {"vouchers.0.price", "1 USD"}, {"vouchers.0.merchantId", "x"},
		{"vouchers.0.stock", "5"}, {"vouchers.0.stock", 1.5}, {"vouchers.0.stock", 1 << 32},
	} {
		voucher := apptest.Vars{"title": "Tea", "price": apptest.Money("0", "USD"), "stock": 1}
		input := apptest.Vars{"name": "Sale", "startsAt": "2027-01-01T00:00:00Z", "endsAt": "2027-01-02T00:00:00Z", "vouchers": []any{voucher}}
		if name, inner := strings.CutPrefix(bad.field, "vouchers.0."); inner {
			voucher[name] = bad.value
		} else {
			input[name] = bad.value
		}
		problem := s.As(domain.Manager).With("Accept-Language", "zh-CN").Do(create, apptest.Vars{"input": input}).Problem()
		assert.Equal(t, domain.InvalidInput, problem.Code, bad)
		assert.Equal(t, "input."+bad.field, problem.Field, bad)
		assert.Regexp(t, `\p{Han}`, problem.Message, bad)
	}
	assert.Zero(t, s.App.DB.Campaign.Query().CountX(t.Context()))

	assert.Equal(t, "id", s.Anonymous().Do(`{ voucher(id: "1.2E+18") { id } }`, nil).Problem().Field)
	assert.Equal(t, "ids.1", s.Anonymous().Do(`{ vouchers(ids: ["1", "x"]) { totalCount } }`, nil).Problem().Field)
	literal := s.As(domain.Manager).Do(`mutation { importVoucherCodes(voucherId: 1, file: "codes") { added } }`, nil).Problem()
	assert.Equal(t, apptest.Problem{Code: domain.InvalidInput, Message: "This value has the wrong type.", Field: "file"}, literal)
	assert.Equal(t, domain.InvalidInput,
		s.As(domain.Manager).Do(`mutation { adjustStock(voucherId: 1, delta: 4294967296, idempotencyKey: "k") { userErrors { code } } }`, nil).Code())
	// One value stands for a list of one, and a default for a variable that is left out.
	s.Anonymous().Must(`query($s: [CampaignStatus!], $n: Int! = 5) { campaigns(status: $s, first: $n) { totalCount } }`, apptest.Vars{"s": "LIVE"})
}

func TestOnlyNamedSitesMayCallAndNeverWithCookies(t *testing.T) {
	t.Parallel()
	const shop, stranger = "https://shop.example.com", "https://other.example.com"
	s := apptest.Embedded(t, func(c *app.Config) { c.CORSOrigins = []string{shop} })
	sale, browser := s.Sale(nil, nil), ownersBrowser(t, s)
	preflight := func(origin string) http.Header {
		return s.Anonymous().With("Origin", origin).With("Access-Control-Request-Method", "POST").
			With("Access-Control-Request-Headers", "authorization,content-type").Send(http.MethodOptions, "/graphql", "", nil).Header
	}
	assert.Equal(t, shop, preflight(shop).Get("Access-Control-Allow-Origin"))
	assert.Equal(t, "authorization,content-type", preflight(shop).Get("Access-Control-Allow-Headers"))
	assert.Empty(t, preflight(shop).Get("Access-Control-Allow-Credentials"))
	assert.Empty(t, preflight(stranger).Get("Access-Control-Allow-Origin"))

	bought := s.Buyer("kim").With("Origin", shop).Purchase(sale.VoucherID, "k").OK()
	assert.Equal(t, shop, bought.Header.Get("Access-Control-Allow-Origin"))
	assert.Equal(t, "Origin", bought.Header.Get("Vary"))

	const pause = `mutation($id: ID!) { pauseCampaign(id: $id) { userErrors { code } } }`
	id := apptest.Vars{"id": sale.CampaignID}
	assert.Equal(t, domain.Unauthenticated, browser.With("Origin", shop).Do(pause, id).Code())
	for _, foreign := range []*apptest.Client{
		browser.With("Origin", stranger), browser.With("Origin", "null"), browser.With("Sec-Fetch-Site", "same-site"),
	} {
		assert.Equal(t, domain.Forbidden, foreign.Do(pause, id).Code())
		assert.Equal(t, http.StatusForbidden, foreign.Upload(importCodesDryRun, nil, "codes.csv", []byte("A1\n")).Status)
		assert.Equal(t, http.StatusForbidden, dialSocket(t, foreign).status)
	}
	const stats = `subscription($id: ID!) { campaignStatsChanged(id: $id) { stock } }`
	assert.Equal(t, domain.Unauthenticated, browser.With("Origin", shop).Subscribe(stats, id).Next().Code())
	browser.With("Origin", s.URL).Subscribe(stats, id).Next().OK()
	s.Buyer("lee").Purchase(sale.VoucherID, "k").OK() // Nothing above paused the sale.
	browser.With("Origin", s.URL).Must(pause, id)
}
