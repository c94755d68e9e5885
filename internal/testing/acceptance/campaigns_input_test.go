package acceptance_test

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

// wholeCatalogue spells all that an edit could change, the audit log included.
func wholeCatalogue(s *apptest.Shop) string {
	return s.As(domain.Manager).Must(`{
		campaigns { nodes { id externalId name description status startsAt endsAt timeZone allocation drawAt checkoutUrl version
			vouchers { id title description price { amount currency } faceValue { amount } stock remaining perBuyerLimit holdSeconds version } } }
		auditLog(first: 1) { nodes { id } } }`, nil).Body
}

type badField struct {
	field  string
	values apptest.Vars
}

func badValues(field string, values ...any) (cases []badField) {
	name, _, _ := strings.Cut(field, ".")
	for _, value := range values {
		cases = append(cases, badField{field, apptest.Vars{name: value}})
	}
	return cases
}

func overlaid(base, over apptest.Vars) apptest.Vars {
	both := maps.Clone(base)
	maps.Copy(both, over)
	return both
}

func TestBadCampaignInputNamesItsFieldAndChangesNothing(t *testing.T) {
	money := apptest.Money
	ofCampaign := slices.Concat(
		badValues("name", "", " \u3000", "a\x00b", strings.Repeat("名", 201)),
		badValues("description", "\x00", strings.Repeat("a", 5001)),
		badValues("startsAt", "2027-01-01T10:00:00", "2027-01-01", "2027-02-30T10:00:00Z", "0001-01-01T00:00:00Z", ""),
		badValues("endsAt", "2027-01-01T09:00:00Z", "2027-01-01T18:00:00+08:00", "2027-01-01T10:00:00.0000001Z"),
		badValues("timeZone", "Mars/Olympus", "", "Local", "+08:00", "asia/shanghai", "../UTC", "UTC\x00"),
		badValues("checkoutUrl", "javascript:alert(1)", "shop.example/pay", "https://", "https://a:b@shop.example/", "https://shop.example/"+strings.Repeat("a", 2000)),
		badValues("allocation", "draw"),
		badValues("drawAt", "2027-01-01T12:00:00Z"),
		[]badField{
			{"drawAt", apptest.Vars{"allocation": "DRAW"}},
			{"drawAt", apptest.Vars{"allocation": "DRAW", "drawAt": "2027-01-01T10:00:00Z"}},
			{"drawAt", apptest.Vars{"allocation": "DRAW", "drawAt": "2027-01-02T10:00:00Z"}},
		})
	ofVoucher := slices.Concat(
		badValues("title", "", "\x00", strings.Repeat("a", 201)),
		badValues("description", "\x00", strings.Repeat("a", 5001)),
		badValues("price.amount", money("8.205", "USD"), money("1.5", "JPY"), money("-1", "USD"), money("1e3", "USD"), money("1,50", "EUR"),
			money("", "USD"), money("99999999999999999999", "USD")),
		badValues("price.currency", money("1", "ABC"), money("1", "usd"), money("1", ""), money("1", "US\x00")),
		badValues("faceValue.amount", money("1.2505", "KWD")),
		badValues("perBuyerLimit", 0, 1001),
		badValues("holdSeconds", 0, 7*24*60*60+1),
		badValues("validFrom", "2027-01-01 10:00"),
		badValues("merchantId", "cafe", "-1"),
		[]badField{{"validUntil", apptest.Vars{"validFrom": "2027-01-02T00:00:00Z", "validUntil": "2027-01-02T00:00:00Z"}}})
	ofNewVoucher := slices.Concat(badValues("stock", -1, 1_000_000_001), badValues("codeSource", "imported"),
		[]badField{{"stock", apptest.Vars{"codeSource": "IMPORTED", "stock": 1}}})
	ofNewCampaign := slices.Concat(badValues("externalId", "", "\x00", strings.Repeat("a", 256)),
		badValues("vouchers", slices.Repeat([]any{plainVoucher("Tea")}, 501)))

	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		good := apptest.Vars{"name": "Sale", "startsAt": "2027-01-01T10:00:00Z", "endsAt": "2027-01-02T10:00:00Z"}
		sale := s.Draft(overlaid(good, apptest.Vars{"externalId": "taken"}), nil)
		before := wholeCatalogue(s)
		create := func(values apptest.Vars) *apptest.Answer {
			return s.As(domain.Manager).Do(createCampaignMutation, apptest.Vars{"input": overlaid(good, values)})
		}
		for _, bad := range slices.Concat(ofCampaign, ofNewCampaign) {
			assertRefusedAt(t, create(bad.values), domain.InvalidInput, "input."+bad.field)
		}
		for _, bad := range ofCampaign {
			assertRefusedAt(t, editCampaign(s, sale.CampaignID, bad.values), domain.InvalidInput, "changes."+bad.field)
		}
		for _, bad := range slices.Concat(ofVoucher, ofNewVoucher) {
			voucher := overlaid(plainVoucher("Tea"), bad.values)
			assertRefusedAt(t, create(apptest.Vars{"vouchers": []any{plainVoucher("Good"), voucher}}), domain.InvalidInput, "input.vouchers.1."+bad.field)
			assertRefusedAt(t, addVoucher(s, sale.CampaignID, voucher), domain.InvalidInput, "input."+bad.field)
		}
		for _, bad := range ofVoucher {
			assertRefusedAt(t, editVoucher(s, sale.VoucherID, bad.values), domain.InvalidInput, "changes."+bad.field)
		}
		assertRefusedAt(t, create(apptest.Vars{"externalId": "taken"}), domain.AlreadyExists, "input.externalId")
		assertRefusedAt(t, editCampaign(s, sale.CampaignID, apptest.Vars{"name": nil}), domain.InvalidInput, "changes.name")
		assertRefusedAt(t, editVoucher(s, sale.VoucherID, apptest.Vars{"price": nil}), domain.InvalidInput, "changes.price")
		assertRefusedAt(t, editVoucher(s, sale.VoucherID, apptest.Vars{"merchantId": "7"}), domain.NotFound, "changes.merchantId")
		assert.Len(t, create(apptest.Vars{"name": "", "timeZone": "Nowhere"}).UserErrors, 2, "a form shows every problem at once")
		assert.Equal(t, before, wholeCatalogue(s))
	})
}

func TestBadListArgumentsNameTheirField(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		manager := s.As(domain.Manager)
		s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "k").OK()
		encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
		for _, list := range []string{"campaigns", "vouchers", "orders"} {
			query := `query($first: Int! = 1, $after: String) { ` + list + `(first: $first, after: $after) { nodes { id } } }`
			for _, cursor := range []string{"", "!", "1", encode("other:1"), encode(list + ":"), encode(list + ":0"), encode(list + ":-1"),
				encode(list + ":\x00"), encode(list + ":9223372036854775808")} {
				assertRefusedAt(t, manager.Do(query, apptest.Vars{"after": cursor}), domain.InvalidInput, "after")
			}
			for _, first := range []int{-1, 501} {
				assertRefusedAt(t, manager.Do(query, apptest.Vars{"first": first}), domain.InvalidInput, "first")
			}
			one := strings.TrimSuffix(list, "s")
			for _, id := range []string{"", "abc", "-1", "1.0", " 1", "1\x00", "9223372036854775808"} {
				assertRefusedAt(t, manager.Do(`query($id: ID!) { `+one+`(id: $id) { id } }`, apptest.Vars{"id": id}), domain.InvalidInput, "id")
			}
			assert.Nil(t, manager.Must(`{ `+one+`(id: "9223372036854775807") { id } }`, nil).Get(one))
		}
		for _, field := range []string{"search", "externalId"} {
			for _, text := range []string{"\x00", strings.Repeat("a", 256)} {
				assertRefusedAt(t, manager.Do(`query($text: String) { campaigns(`+field+`: $text) { totalCount } }`, apptest.Vars{"text": text}), domain.InvalidInput, field)
			}
		}
		for _, bad := range slices.Concat(
			badValues("buyerId", " ", "\x00", strings.Repeat("a", 256)), badValues("paymentReference", "", "\x00"),
			badValues("campaignId", "x"), badValues("paidFrom", "2027-01-01T00:00:00"),
			[]badField{
				{"paidUntil", apptest.Vars{"paidFrom": "2027-01-02T00:00:00Z", "paidUntil": "2027-01-01T00:00:00Z"}},
				{"redeemedUntil", apptest.Vars{"redeemedFrom": "2027-01-02T00:00:00Z", "redeemedUntil": "2027-01-01T00:00:00Z"}},
			}) {
			assertRefusedAt(t, filterOrders(manager, bad.values), domain.InvalidInput, "filter."+bad.field)
		}
		assert.Equal(t, domain.InvalidInput, filterOrders(manager, apptest.Vars{"status": []string{"pending"}}).Code())

		unpaid := manager.Must(`{ orders { pageInfo { endCursor } } }`, nil).String("orders.pageInfo.endCursor")
		assertRefusedAt(t, manager.Do(`query($after: String) { orders(after: $after, filter: {paidFrom: "2020-01-01T00:00:00Z"}) { nodes { id } } }`,
			apptest.Vars{"after": unpaid}), domain.InvalidInput, "after")
	})
}

func TestCampaignTextIsKeptAsTyped(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		texts := []string{`=1+1`, `<img src=x onerror=alert(1)>`, `'); DROP TABLE vouchers; --`, "a\\\"b\n\t{,}", "NULL", "007", strings.Repeat("🎁", 200)}
		var vouchers []any
		for _, text := range texts {
			vouchers = append(vouchers, overlaid(plainVoucher(text), apptest.Vars{"description": text}))
		}
		s.Sale(apptest.Vars{"name": texts[2], "vouchers": vouchers}, nil)
		read := s.Anonymous().Must(`{ campaigns { nodes { name vouchers { title description } } } }`, nil)
		assert.Equal(t, texts[2], read.String("campaigns.nodes.0.name"))
		assert.Equal(t, texts, read.Strings("campaigns.nodes.0.vouchers.*.title"))
		assert.Equal(t, texts, read.Strings("campaigns.nodes.0.vouchers.*.description"))
	})
}
