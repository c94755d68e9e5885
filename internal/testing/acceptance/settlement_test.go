package acceptance_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/verify"
)

const (
	orderAnswer = `{ order { id status code version redeemedBy redeemedMerchant { name } bill { amount } }
		userErrors { code message field order { redeemedBy redeemedMerchant { name } bill { amount } } } }`
	redeemAt = `mutation($code: String!, $key: String, $at: ID, $bill: MoneyInput) {
		result: redeemCode(code: $code, idempotencyKey: $key, merchantId: $at, bill: $bill) ` + orderAnswer + `}`
	undoRedemption = `mutation($id: ID!, $version: Int) {
		result: undoRedemption(orderId: $id, reason: "Wrong table for kim", ifVersion: $version) ` + orderAnswer + `}`
	refundOutOfGoodwill = `mutation($id: ID!, $amount: MoneyInput) {
		result: recordGoodwillRefund(orderId: $id, amount: $amount, reason: "Cold soup") ` + orderAnswer + `}`
	voidPayment = `mutation($id: ID!, $payment: ID!) {
		result: voidPayment(orderId: $id, paymentId: $payment, reason: "A typo") ` + orderAnswer + `}`
)

func yuan(amount string) apptest.Vars { return apptest.Money(amount, "CNY") }

func importMerchants(s *apptest.Shop, file string, dryRun bool) *apptest.Answer {
	return s.As(domain.Manager).Upload(`mutation($file: Upload!, $dry: Boolean!) { result: importMerchants(file: $file, dryRun: $dry) {
		added duplicates preview warnings { message } problems { line message } userErrors { code message field } } }`,
		apptest.Vars{"dry": dryRun}, "merchants.csv", []byte(file))
}

func tillOf(s *apptest.Shop, name string, role domain.Role, merchantID string) *apptest.Client {
	return s.Bearer(s.As(domain.Owner).Must(`mutation($name: String!, $role: Role!, $m: ID) {
		createApiKey(name: $name, role: $role, merchantId: $m) { secret userErrors { code message } } }`,
		apptest.Vars{"name": name, "role": role, "m": merchantID}).String("createApiKey.secret"))
}

// statementOf spells each row as merchant, redemptions, face value, paid, bills and currency.
func statementOf(c *apptest.Client, from, until time.Time, filter apptest.Vars) (rows []string) {
	vars := apptest.Vars{"from": from, "until": until, "merchant": filter["merchant"], "campaign": filter["campaign"], "series": filter["series"]}
	answer := c.Must(`query($from: DateTime!, $until: DateTime!, $merchant: ID, $campaign: ID, $series: ID) {
		settlement(from: $from, until: $until, merchantId: $merchant, campaignId: $campaign, seriesId: $series) {
			merchant { name } redemptions faceValue { amount } paid { amount currency } bills { amount } } }`, vars)
	for i := range answer.Len("settlement") {
		var cells []string
		for _, field := range []string{"merchant.name", "redemptions", "faceValue.amount", "paid.amount", "bills.amount", "paid.currency"} {
			cells = append(cells, answer.String(fmt.Sprintf("settlement.%d.%s", i, field)))
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return rows
}

func reportPayment(s *apptest.Shop, orderID, reference string, amount apptest.Vars) *apptest.Answer {
	return s.As(domain.Shop).Do(`mutation($id: ID!, $reference: String!, $amount: MoneyInput!) {
		confirmPayment(orderId: $id, reference: $reference, amount: $amount) { order { code } userErrors { code message } } }`,
		apptest.Vars{"id": orderID, "reference": reference, "amount": amount})
}

func assertConsistent(t *testing.T, s *apptest.Shop) {
	t.Helper()
	report, err := verify.Check(t.Context(), s.App.DB)
	require.NoError(t, err)
	assert.Empty(t, report.Problems)
}

// The steps are those of docs/city.md.
func TestACityGoesFromItsMerchantsToItsFirstStatement(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		manager, start := s.As(domain.Manager), s.Clock.Freeze()
		file := "Name,Address,Phone,Groups\n"
		for i := range 300 {
			file += fmt.Sprintf("Shop %03d,\"%d Lake Road, East\",0571 5550%03d,%s\n", i, i, i, []string{"Dining", "Retail"}[i/200])
		}
		assert.Equal(t, "Shop 000 · 0 Lake Road, East · 0571 5550000 · Dining", importMerchants(s, file, true).OK().String("result.preview.0"))
		assert.Zero(t, manager.Must(`{ merchants { id } }`, nil).Len("merchants"), "a preview stores nothing")
		assert.Equal(t, 300, importMerchants(s, file, false).OK().Int("result.added"))
		assert.Equal(t, 300, importMerchants(s, file, false).OK().Int("result.duplicates"))
		stored := manager.Must(`{ merchants { id } merchantGroups { id } }`, nil)
		shops, dining := stored.Strings("merchants.*.id"), stored.String("merchantGroups.0.id")

		sale := s.Sale(nil, apptest.Vars{"merchantGroupId": dining, "faceValue": yuan("30"), "minimumSpend": yuan("100"),
			"price": yuan("0"), "validDays": 7, "returnWhenLapsed": true})
		found := s.Anonymous().Must(`query($id: ID!) { voucher(id: $id) { merchantGroup { merchants(search: "LAKE 5550199") { name } } } }`,
			apptest.Vars{"id": sale.VoucherID})
		assert.Equal(t, []string{"Shop 199"}, found.Strings("voucher.merchantGroup.merchants.*.name"))

		kim, lee, ada := s.Buyer("kim").Buy(sale.VoucherID, "a"), s.Buyer("lee").Buy(sale.VoucherID, "a"), s.Buyer("ada").Buy(sale.VoucherID, "a")
		first, second := tillOf(s, "first", domain.Merchant, shops[0]), tillOf(s, "second", domain.Merchant, shops[1])
		use := func(till *apptest.Client, p apptest.Purchase, bill, at any) *apptest.Answer {
			return till.Do(redeemAt, apptest.Vars{"code": p.VoucherCode, "bill": bill, "at": at})
		}
		assert.Equal(t, domain.WrongMerchant, use(tillOf(s, "retail", domain.Cashier, shops[250]), kim, yuan("120"), nil).Code())
		assert.Equal(t, domain.WrongMerchant, use(first, kim, yuan("120"), shops[1]).Code())
		assert.Equal(t, domain.WrongMerchant, use(manager, kim, yuan("120"), shops[250]).Code())
		assertRefusedAt(t, use(manager, kim, yuan("120"), nil), domain.InvalidInput, "merchantId")
		assert.Equal(t, domain.BillRequired, use(first, kim, nil, nil).Code())
		assert.Equal(t, domain.BelowMinimumSpend, use(first, kim, yuan("99.99"), nil).Code())
		assert.Equal(t, "Shop 000", use(first, kim, yuan("120"), nil).OK().String("result.order.redeemedMerchant.name"))
		use(manager, lee, yuan("100.50"), shops[0]).OK()
		use(second, ada, yuan("200"), nil).OK()

		s.Clock.Advance(time.Hour)
		end := s.Clock.Now()
		month := []string{"Shop 000 2 60.00 0.00 220.50 CNY", "Shop 001 1 30.00 0.00 200.00 CNY"}
		assert.Equal(t, month, statementOf(manager, start, end, nil))
		assert.Equal(t, month, statementOf(manager, start, end, apptest.Vars{"campaign": sale.CampaignID}))
		assert.Empty(t, statementOf(manager, start, end, apptest.Vars{"campaign": "999"}))
		assert.Empty(t, statementOf(manager, start, end, apptest.Vars{"series": "999"}))

		// A merchant learns that a code is used, and nothing else about buyers or other merchants.
		assert.Equal(t, month[1:], statementOf(second, start, end, nil))
		assert.Empty(t, statementOf(second, start, end, apptest.Vars{"merchant": shops[0]}))
		assert.JSONEq(t, `{"redeemedBy": null, "redeemedMerchant": null, "bill": null}`,
			use(second, kim, yuan("120"), nil).JSON("result.userErrors.0.order"))
		for _, fields := range []string{"buyerId", "payments { reference }", "voucher { merchantGroup { merchants { name } } }"} {
			answer := second.Do(`query($code: String!) { orderByCode(code: $code) { `+fields+` } }`, apptest.Vars{"code": ada.VoucherCode})
			assert.Equal(t, domain.Forbidden, answer.Code(), fields)
		}
		assert.Equal(t, domain.NotFound, second.Do(undoRedemption, apptest.Vars{"id": kim.OrderID}).Code())
		assert.Equal(t, http.StatusForbidden, second.Get("/export/orders.csv").Status)

		// Nothing that happens later moves the month.
		manager.Do(undoRedemption, apptest.Vars{"id": kim.OrderID}).OK()
		editVoucher(s, sale.VoucherID, apptest.Vars{"merchantGroupId": nil, "merchantId": shops[2]}).OK()
		later := end.Add(time.Hour)
		assert.Equal(t, month, statementOf(manager, start, end, nil))
		assert.Equal(t, []string{"Shop 000 -1 -30.00 0.00 -120.00 CNY"}, statementOf(manager, end, later, nil))
		assertListed(t, manager, apptest.Vars{"merchantId": shops[0], "redeemedFrom": start}, lee.OrderID)
		assertListed(t, manager, apptest.Vars{"merchantId": shops[1]}, ada.OrderID)
		assertListed(t, manager, apptest.Vars{"merchantId": shops[2]}, kim.OrderID)
		assertRefusedAt(t, deleteFromCatalogue(s, "Merchant", shops[0]), domain.InvalidState, "id")

		var kinds []string
		for after, more := any(nil), true; more; {
			page := first.Must(`query($from: DateTime!, $until: DateTime!, $after: String) {
				lines: settlementLines(from: $from, until: $until, currency: "CNY", first: 1, after: $after) {
					totalCount nodes { kind reason } pageInfo { hasNextPage endCursor } } }`,
				apptest.Vars{"from": start, "until": later, "after": after})
			assert.Equal(t, 3, page.Int("lines.totalCount"))
			kinds = append(kinds, page.String("lines.nodes.0.kind")+page.String("lines.nodes.0.reason"))
			after, more = page.String("lines.pageInfo.endCursor"), page.Bool("lines.pageInfo.hasNextPage")
		}
		assert.Equal(t, []string{"REDEEMED", "REDEEMED", "UNDONE"}, kinds)

		period := url.Values{"from": {start.Format(time.RFC3339Nano)}, "until": {later.Format(time.RFC3339Nano)}, "timeZone": {"Asia/Shanghai"}}
		download := first.Get("/export/settlement.xlsx?" + period.Encode())
		require.Equal(t, http.StatusOK, download.Status, download.Body)
		book, err := excelize.OpenReader(strings.NewReader(download.Body))
		require.NoError(t, err)
		summary, err := book.GetRows("Summary")
		require.NoError(t, err)
		require.Len(t, summary, 2)
		assert.Equal(t, []string{shops[0], "Shop 000", "CNY", "1", "30.00", "0.00", "100.50"}, summary[1][:7])
		lines, err := book.GetRows("Lines")
		require.NoError(t, err)
		assert.Len(t, lines, 4)
		assert.NotContains(t, fmt.Sprint(lines), "kim")

		orders := manager.Get("/export/orders.csv?timeZone=Asia/Tokyo&merchantId=" + shops[1]).Body
		assert.Contains(t, orders, "Shop 001")
		assert.Contains(t, orders, start.In(time.FixedZone("", 9*60*60)).Format(time.DateTime))
		assertConsistent(t, s)
	})
}

func TestATillUndoesOnlyItsOwnRedemptionAndOnlySoon(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	s.Clock.Freeze()
	cafe := addMerchantNamed(s, "Cafe")
	bought := s.Buyer("kim").Buy(s.Sale(nil, apptest.Vars{"merchantId": cafe}).VoucherID, "a")
	till, namesake, manager := tillOf(s, "Till", domain.Cashier, cafe), tillOf(s, "Till", domain.Cashier, cafe), s.As(domain.Manager)
	order := apptest.Vars{"id": bought.OrderID}
	withKey := func(key string) apptest.Vars { return apptest.Vars{"code": bought.VoucherCode, "key": key} }

	assert.Equal(t, domain.InvalidState, manager.Do(undoRedemption, order).Code())
	version := till.Must(redeemAt, withKey("1")).Int("result.order.version")
	assert.Equal(t, domain.InvalidState, namesake.Do(undoRedemption, order).Code())
	s.Clock.Advance(10 * time.Minute)
	for range 2 {
		undone := till.Must(undoRedemption, order)
		assert.Equal(t, "CONFIRMED", undone.String("result.order.status"))
		assert.Equal(t, bought.VoucherCode, undone.String("result.order.code"))
	}
	assert.Equal(t, domain.InvalidState, till.Do(redeemAt, withKey("1")).Code(), "a late repeat must not spend the code")

	till.Must(redeemAt, withKey("2"))
	assert.Equal(t, domain.StaleVersion, till.Do(undoRedemption, apptest.Vars{"id": bought.OrderID, "version": version}).Code())
	s.Clock.Advance(10*time.Minute + time.Second)
	assert.Equal(t, domain.InvalidState, till.Do(undoRedemption, order).Code())

	history := manager.Must(`query($id: ID!) { order(id: $id) { history { kind reason } } }`, order)
	assert.Equal(t, []string{"CREATED", "CONFIRMED", "REDEEMED", "REDEMPTION_UNDONE", "REDEEMED"}, history.Strings("order.history.*.kind"))
	assert.Equal(t, "Wrong table for kim", history.String("order.history.3.reason"))
	assertConsistent(t, s)

	require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
		return tx.Order.Update().ClearRedeemedMerchantID().Exec(t.Context())
	}))
	report, err := verify.Check(t.Context(), s.App.DB)
	require.NoError(t, err)
	assert.Contains(t, strings.Join(report.Problems, ""), "settlement lines")
}

func TestAGoodwillRefundLowersOnlyWhatBuyersPaid(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	manager, start := s.As(domain.Manager), s.Clock.Freeze()
	id := s.Buyer("kim").Buy(s.Sale(nil, apptest.Vars{"price": apptest.Money("7", "USD"), "faceValue": yuan("100")}).VoucherID, "a").OrderID
	code := reportPayment(s, id, "p", apptest.Money("7", "USD")).OK().String("confirmPayment.order.code")
	refund := func(amount string) *apptest.Answer {
		return manager.Do(refundOutOfGoodwill, apptest.Vars{"id": id, "amount": apptest.Money(amount, "USD")})
	}
	assert.Equal(t, domain.InvalidState, refund("1").Code())
	manager.Must(redeemAt, apptest.Vars{"code": code})

	s.Clock.Advance(time.Hour)
	end := s.Clock.Now()
	assertRefusedAt(t, refund("7.01"), domain.InvalidInput, "amount")
	refund("0.05").OK()
	assert.Equal(t, "REDEEMED", refund("0.05").OK().String("result.order.status"))
	assert.Equal(t, domain.InvalidState, refund("1").Code())
	assert.Equal(t, domain.InvalidState, manager.Do(undoRedemption, apptest.Vars{"id": id}).Code())

	assert.Equal(t, []string{" 1 100.00 0.00 0.00 CNY", " 0 0.00 7.00 0.00 USD"}, statementOf(manager, start, end, nil))
	assert.Equal(t, []string{" 0 0.00 -0.05 0.00 USD"}, statementOf(manager, end, end.Add(time.Hour), nil))
	assertConsistent(t, s)
}

func TestAVoidedPaymentIsNotOwedAndFreesItsReference(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		manager, sale := s.As(domain.Manager), s.Sale(nil, apptest.Vars{"price": yuan("50"), "stock": 1})
		id := s.Buyer("kim").Buy(sale.VoucherID, "a").OrderID
		read := func() *apptest.Answer {
			return manager.Must(`query($id: ID!) { order(id: $id) { status refundDue payments { id status } } }`, apptest.Vars{"id": id})
		}
		void := func(nth int) *apptest.Answer {
			return manager.Do(voidPayment, apptest.Vars{"id": id, "payment": read().Strings("order.payments.*.id")[nth]})
		}
		assert.Equal(t, domain.AmountMismatch, reportPayment(s, id, "bank-1", yuan("500")).Code())
		void(0).OK()
		assert.False(t, read().Bool("order.refundDue"))
		code := reportPayment(s, id, "bank-1", yuan("50")).OK().String("confirmPayment.order.code")
		assert.Equal(t, "CONFIRMED", void(0).OK().String("result.order.status"), "a repeat leaves the right payment alone")

		manager.Must(redeemAt, apptest.Vars{"code": code})
		assert.Equal(t, domain.InvalidState, void(1).Code())
		manager.Must(undoRedemption, apptest.Vars{"id": id})
		assert.Equal(t, "CANCELLED", void(1).OK().String("result.order.status"))
		assert.Equal(t, []string{"VOIDED", "VOIDED"}, read().Strings("order.payments.*.status"))
		assert.False(t, read().Bool("order.refundDue"))
		assert.Equal(t, 1, s.Remaining(sale.VoucherID))
		assertConsistent(t, s)
	})
}

func TestMerchantsAreImportedAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	want := []string{"Café Li · 1 Lake Road East · +86 571 5550 · Dining; West"}
	for _, file := range []string{
		"Name,Address,Phone,Groups\nCafé Li,1 Lake Road East,+86 571 5550,\"Dining, West\"\n",
		"Merchants of the programme\r\n\r\nGROUP;TEL.;Shop name;address\r\nDining;+86 571 5550;Café Li;\"1 Lake Road\r\nEast\"\r\nWest;N/A;café li;\r\n",
		"商户名称\t地址\t电话\t分组\nCafé Li\t1 Lake Road East\t+86 571 5550\tDining、West\n",
	} {
		assert.Equal(t, want, importMerchants(s, file, true).OK().Strings("result.preview"), file)
	}
	clash := importMerchants(s, "Name,Address\nBakery,1 Hill Road\nDeli,2 Hill Road\nBakery,9 Lake Road\n", false)
	assert.Equal(t, 4, clash.Int("result.problems.0.line"))
	assert.Zero(t, s.As(domain.Manager).Must(`{ merchants { id } }`, nil).Len("merchants"))

	importMerchants(s, "Name,Address,Phone\nBakery,1 Hill Road,555 0100\n", false).OK()
	moved := importMerchants(s, "Name,Address\nBAKERY,9 Lake Road\n", false).OK()
	assert.Contains(t, moved.String("result.warnings.0.message"), "1 Hill Road")
	assert.JSONEq(t, `[{"name": "Bakery", "address": "9 Lake Road", "phone": "555 0100"}]`,
		s.As(domain.Manager).Must(`{ merchants { name address phone } }`, nil).JSON("merchants"))
}

func TestAGroupChangesAtOnceAndIsKeptWhileInUse(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	manager, cafe, deli := s.As(domain.Manager), addMerchantNamed(s, "Cafe"), addMerchantNamed(s, "Deli")
	create := func(ids ...string) *apptest.Answer {
		return manager.Do(`mutation($ids: [ID!]!) { result: createMerchantGroup(name: "Dining", merchantIds: $ids) {
			merchantGroup { id } userErrors { code message field } } }`, apptest.Vars{"ids": ids})
	}
	assertRefusedAt(t, create(cafe, "99"), domain.NotFound, "merchantIds")
	group := create(cafe, cafe).OK().String("result.merchantGroup.id")
	assertRefusedAt(t, create(deli), domain.AlreadyExists, "name")

	sale := s.Sale(nil, apptest.Vars{"merchantGroupId": group})
	assert.Equal(t, domain.InvalidInput, editVoucher(s, sale.VoucherID, apptest.Vars{"merchantId": cafe}).Code())
	assert.Equal(t, domain.NotFound, editVoucher(s, sale.VoucherID, apptest.Vars{"merchantGroupId": "99"}).Code())
	assertRefusedAt(t, deleteFromCatalogue(s, "MerchantGroup", group), domain.InvalidState, "id")

	code := s.Buyer("kim").Buy(sale.VoucherID, "a").VoucherCode
	manager.Must(`mutation($id: ID!, $cafe: ID!, $deli: ID!) { updateMerchantGroup(id: $id, add: [$deli], remove: [$cafe]) {
		userErrors { code message } } }`, apptest.Vars{"id": group, "cafe": cafe, "deli": deli})
	assert.Equal(t, domain.WrongMerchant, manager.Do(redeemAt, apptest.Vars{"code": code, "at": cafe}).Code())
	manager.Must(redeemAt, apptest.Vars{"code": code, "at": deli})

	editVoucher(s, sale.VoucherID, apptest.Vars{"merchantGroupId": nil}).OK()
	deleteFromCatalogue(s, "MerchantGroup", group).OK()
	assert.Equal(t, []string{"group.deleted", "group.updated", "group.created"},
		manager.Must(`{ auditLog(subjectType: "group") { nodes { action } } }`, nil).Strings("auditLog.nodes.*.action"))
}
