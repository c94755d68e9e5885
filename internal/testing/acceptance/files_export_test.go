package acceptance_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/csv"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

// exportedRows have their cells under their headers.
type exportedRows []map[string]string

func underHeaders(table [][]string) (rows exportedRows) {
	for _, cells := range table[1:] {
		row := map[string]string{}
		for i, text := range cells {
			row[table[0][i]] = text
		}
		rows = append(rows, row)
	}
	return rows
}

func (rows exportedRows) column(header string) (cells []string) {
	for _, row := range rows {
		cells = append(cells, row[header])
	}
	return cells
}

func fetchExport(t *testing.T, c *apptest.Client, name string) string {
	t.Helper()
	answer := c.Get("/export/" + name)
	require.Equal(t, http.StatusOK, answer.Status, answer.Body)
	require.Equal(t, strconv.Itoa(len(answer.Body)), answer.Header.Get("Content-Length"), "a cut download must show")
	require.Contains(t, answer.Header.Get("Content-Disposition"), "attachment")
	return answer.Body
}

func fetchCSV(t *testing.T, c *apptest.Client, name string) exportedRows {
	t.Helper()
	text, marked := strings.CutPrefix(fetchExport(t, c, name), "\ufeff")
	require.True(t, marked)
	table, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	return underHeaders(table)
}

func openExport(t *testing.T, c *apptest.Client, name string) *excelize.File {
	t.Helper()
	book, err := excelize.OpenReader(strings.NewReader(fetchExport(t, c, name)))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, book.Close()) })
	return book
}

func fetchWorkbook(t *testing.T, c *apptest.Client, name string) exportedRows {
	t.Helper()
	book := openExport(t, c, name)
	table, err := book.GetRows(book.GetSheetName(0))
	require.NoError(t, err)
	return underHeaders(table)
}

func alterStoredRows(t *testing.T, s *apptest.Shop, statement string) {
	t.Helper()
	require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
		_, err := tx.ExecContext(t.Context(), statement)
		return err
	}))
}

func TestExportedOrdersKeepDigitsAmountsAndLocalTimes(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		s.Clock.Set(time.Date(2031, 7, 1, 22, 30, 0, 0, time.UTC))
		price, shop := apptest.Money("8.20", "USD"), s.As(domain.Shop)
		sale := s.Sale(apptest.Vars{"timeZone": "Europe/Berlin"},
			apptest.Vars{"codeSource": "IMPORTED", "stock": 0, "price": price, "faceValue": apptest.Money("1.250", "KWD")})
		importCodeFile(s, sale, "00123").OK()
		s.Buyer("0042").Buy(sale.VoucherID, "a").OK()
		const id = "9007199254740993"
		alterStoredRows(t, s, "UPDATE orders SET id = "+id)
		shop.Must(payForFiles, apptest.Vars{"id": id, "reference": "second", "amount": price})
		shop.Do(payForFiles, apptest.Vars{"id": id, "reference": "again", "amount": price})

		for _, rows := range []exportedRows{fetchCSV(t, shop, "orders.csv"), fetchWorkbook(t, shop, "orders.xlsx")} {
			require.Len(t, rows, 1)
			assert.Subset(t, rows[0], map[string]string{
				"Order ID": id, "Status": "CONFIRMED", "Buyer ID": "0042", "Code": "00123", "Campaign": "Opening day", "Voucher": "Coffee",
				"Price": "8.20", "Currency": "USD", "Face value": "1.250", "Time zone": "Europe/Berlin", "Created at": "2031-07-02 00:30:00",
				"Paid at": "2031-07-02 00:30:00", "Payment reference": "second", "Refund due": "true", "Other payments": "again (8.20 USD, REFUND_DUE)",
			})
		}
		book := openExport(t, shop, "orders.xlsx")
		for cell, wantText := range map[string]bool{"A2": true, "C2": true, "D2": true, "J2": false, "P2": false} {
			kind, err := book.GetCellType("Orders", cell)
			require.NoError(t, err)
			assert.Equal(t, wantText, kind == excelize.CellTypeInlineString, cell)
		}
		assert.Equal(t, []string{id}, fetchWorkbook(t, shop, "orders.xlsx?lang=zh").column("订单 ID"))
	})
}

func TestExportsKeepFormulasAndMarkupAsText(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		manager, price := s.As(domain.Manager), apptest.Money("1", "USD")
		for _, text := range []string{"=1+1", "@sum(1)", "<img src=x onerror=alert(1)>", `-2";=3`} {
			merchant := manager.Must(`mutation($name: String!) { createMerchant(name: $name) { merchant { id } } }`, apptest.Vars{"name": text})
			sale := s.Sale(apptest.Vars{"name": text},
				apptest.Vars{"title": text, "price": price, "codeSource": "IMPORTED", "stock": 0, "merchantId": merchant.String("createMerchant.merchant.id")})
			importCodeFile(s, sale, "code\n\""+strings.ReplaceAll(text, `"`, `""`)+`"`).OK()
			changeInvited(s, "add", sale, text).OK()
			order := s.Buyer(text).Buy(sale.VoucherID, "a")
			manager.Must(payForFiles, apptest.Vars{"id": order.OrderID, "reference": text, "amount": price})

			inCSV := "'" + text
			if text[0] == '<' {
				inCSV = text
			}
			for name, headers := range map[string][]string{
				"orders": {"Buyer ID", "Code", "Campaign", "Voucher", "Merchant", "Payment reference"}, "invited": {"Buyer ID"},
			} {
				query := "?campaignId=" + sale.CampaignID
				plain, book := fetchCSV(t, manager, name+".csv"+query), fetchWorkbook(t, manager, name+".xlsx"+query)
				for _, header := range headers {
					assert.Equal(t, []string{inCSV}, plain.column(header), header)
					assert.Equal(t, []string{text}, book.column(header), header)
				}
			}
		}
	})
}

func TestExportFiltersAgreeWithTheOrderList(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		start, price, owner := s.Clock.Freeze(), apptest.Money("5", "USD"), s.As(domain.Owner)
		merchantID := owner.Must(`mutation { createMerchant(name: "Kiosk") { merchant { id } } }`, nil).String("createMerchant.merchant.id")
		free, paid := s.Sale(nil, apptest.Vars{"merchantId": merchantID}), s.Sale(nil, apptest.Vars{"price": price})
		owner.Must(redeemForFiles, apptest.Vars{"code": s.Buyer("kim@example.com").Buy(free.VoucherID, "a").VoucherCode})
		s.Buyer("lee").Buy(free.VoucherID, "a").OK()
		s.Buyer("max").Buy(paid.VoucherID, "a").OK()
		refunded := s.Buyer("kim@example.com").Buy(paid.VoucherID, "a").OrderID
		owner.Must(payForFiles, apptest.Vars{"id": refunded, "reference": "a+b", "amount": price})
		owner.Must(cancelForFiles, apptest.Vars{"id": refunded})

		before := start.Add(-time.Second).In(time.FixedZone("", 8*3600)).Format(time.RFC3339)
		after := start.Add(time.Second).Format(time.RFC3339)
		for _, c := range []struct {
			name  string
			value any
			rows  int
		}{
			{"campaignId", free.CampaignID, 2}, {"voucherId", paid.VoucherID, 2}, {"merchantId", merchantID, 2}, {"buyerId", "Kim@Example.com", 2},
			{"status", "PENDING", 1}, {"refundDue", true, 1}, {"refundDue", false, 3}, {"paymentReference", "a+b", 1},
			{"paidFrom", before, 1}, {"paidFrom", after, 0}, {"paidUntil", after, 1}, {"redeemedFrom", before, 1}, {"redeemedUntil", before, 0},
		} {
			listed := owner.Must(`query($filter: OrderFilter) { orders(filter: $filter) { nodes { id } } }`, apptest.Vars{"filter": apptest.Vars{c.name: c.value}})
			exported := fetchCSV(t, owner, "orders.csv?"+c.name+"="+url.QueryEscape(fmt.Sprint(c.value))).column("Order ID")
			assert.Len(t, exported, c.rows, c)
			assert.ElementsMatch(t, listed.Strings("orders.nodes.*.id"), exported, c)
		}
		closed := fetchCSV(t, owner, "orders.csv?status=PENDING,CANCELLED&status=REDEEMED&campaignId="+paid.CampaignID)
		assert.Equal(t, []string{"", ""}, closed.column("Code"), "a voided code is not shown")

		for query, field := range map[string]string{
			"campaignID=1": "campaignID", "campaignId=": "campaignId", "voucherId=x": "voucherId", "status=PAID": "status", "status=": "status",
			"refundDue=yes": "refundDue", "paidFrom=yesterday": "paidFrom", "voucherId=1&voucherId=2": "voucherId", "lang=de": "lang", "buyerId=%00": "buyerId",
		} {
			answer := owner.Get("/export/orders.csv?" + query)
			assert.Equal(t, http.StatusBadRequest, answer.Status, query)
			assert.Equal(t, field, strings.Split(answer.Problem().Field, ".")[0], query)
		}
	})
}

func TestExportsFollowRolesAndAreAudited(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	sale := s.Sale(nil, nil)
	code := s.Buyer("kim").Buy(sale.VoucherID, "a").VoucherCode
	paths := []string{"/export/orders.csv", "/export/invited.csv?campaignId=" + sale.CampaignID, "/export/ranking.csv?voucherId=" + sale.VoucherID}
	for name, c := range map[string]struct {
		client *apptest.Client
		want   []int // The ranking is 409 for those who may have it, as there was no draw.
	}{
		"owner": {s.As(domain.Owner), []int{200, 200, 409}}, "manager": {s.As(domain.Manager), []int{200, 200, 409}},
		"shop": {s.As(domain.Shop), []int{200, 403, 409}}, "viewer": {s.As(domain.Viewer), []int{200, 403, 409}},
		"cashier": {s.As(domain.Cashier), []int{403, 403, 403}}, "buyer": {s.Buyer("kim"), []int{403, 403, 403}},
		"nobody": {s.Anonymous(), []int{401, 401, 401}}, "wrong key": {s.Bearer("wrong"), []int{401, 401, 401}},
	} {
		for i, path := range paths {
			assert.Equal(t, c.want[i], c.client.Get(path).Status, "%s: %s", name, path)
		}
	}
	assert.Equal(t, http.StatusNotFound, s.As(domain.Owner).Get("/export/orders.pdf").Status)
	assert.Equal(t, http.StatusNotFound, s.As(domain.Owner).Get("/export/invited.csv?campaignId=999").Status)
	assert.Equal(t, []string{code}, fetchCSV(t, s.As(domain.Shop), "orders.csv").column("Code"))
	assert.Equal(t, []string{""}, fetchCSV(t, s.As(domain.Viewer), "orders.csv?buyerId=kim&status=CONFIRMED").column("Code"))

	log := s.As(domain.Owner).Must(`{ auditLog(subjectType: "export") { nodes { actor action subjectName changes { field new } } } }`, nil)
	assert.Equal(t, 8, log.Len("auditLog.nodes"), "one for each file that was sent")
	assert.JSONEq(t, `{"actor": "viewer", "action": "export.downloaded", "subjectName": "orders.csv", "changes": [
		{"field": "buyerId", "new": "(hidden)"}, {"field": "status", "new": "CONFIRMED"}, {"field": "rows", "new": "1"}]}`, log.JSON("auditLog.nodes.0"))
}

// padOrders follows the only order with cancelled copies, so that reading them all takes a while.
func padOrders(t *testing.T, s *apptest.Shop, copies int) {
	t.Helper()
	alterStoredRows(t, s, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < `+strconv.Itoa(copies)+`)
		INSERT INTO orders (id, voucher_id, buyer_id, status, source, title, price_minor, currency, created_at, refund_due, version)
		SELECT id + i, voucher_id, 'padding', 'CANCELLED', source, title, price_minor, currency, created_at, refund_due, version FROM orders, n`)
}

func TestExportIsOneViewWhileOrdersChange(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		const copies = 3000
		s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "a").OK()
		padOrders(t, s, copies)
		// The first and the last order always change together.
		ctx, stop := context.WithCancel(t.Context())
		var writer sync.WaitGroup
		defer writer.Wait()
		defer stop()
		writer.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				alterStoredRows(t, s, fmt.Sprintf("UPDATE orders SET title = '%d' WHERE id IN ((SELECT min(id) FROM orders), (SELECT max(id) FROM orders))", i))
			}
		})
		seen := map[string]bool{}
		apptest.Eventually(t, "three states have been exported", func() bool {
			titles := fetchCSV(t, s.As(domain.Viewer), "orders.csv").column("Voucher")
			require.Len(t, titles, copies+1)
			require.Equal(t, titles[0], titles[copies])
			seen[titles[0]] = true
			return len(seen) == 3
		})
	})
}

func TestExportThatFailsHalfwaySendsNoFile(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "a").OK()
	padOrders(t, s, 3000)
	alterStoredRows(t, s, "UPDATE orders SET price_minor = 'unreadable' WHERE id = (SELECT max(id) FROM orders)")
	for _, format := range []string{"csv", "xlsx"} {
		answer := s.As(domain.Viewer).Get("/export/orders." + format)
		assert.Equal(t, http.StatusInternalServerError, answer.Status)
		assert.Equal(t, domain.Internal, answer.Code())
		assert.Empty(t, answer.Header.Get("Content-Disposition"))
	}
	assert.Contains(t, s.Log(), "export failed")
}

func TestExportedRankingCanBeRecomputed(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		viewer := s.As(domain.Viewer)
		sale := s.Sale(apptest.Vars{"allocation": "DRAW", "drawAt": s.Clock.Now().Add(time.Hour), "waitingList": true}, apptest.Vars{"stock": 2})
		vars, name := apptest.Vars{"id": sale.VoucherID}, "ranking.xlsx?voucherId="+sale.VoucherID
		entrants := []string{"=1+1", "0042", "kim@example.com", "lee", "金"}
		for _, id := range append([]string{"left early"}, entrants...) {
			s.Buyer(id).Must(joinForFiles, vars)
		}
		s.Buyer("left early").Must(`mutation($id: ID!) { leaveQueue(voucherId: $id) { userErrors { message } } }`, vars)
		assert.Equal(t, domain.InvalidState, viewer.Get("/export/"+name).Code())

		s.Clock.Advance(time.Hour)
		apptest.Eventually(t, "the draw is held", func() bool { return viewer.Get("/export/"+name).Status == http.StatusOK })
		s.Buyer("came late").Must(joinForFiles, vars)
		seed, err := hex.DecodeString(viewer.Must(`query($id: ID!) { voucher(id: $id) { campaign { drawSeed } } }`, vars).String("voucher.campaign.drawSeed"))
		require.NoError(t, err)
		ticket := func(id string) string {
			mac := hmac.New(sha256.New, seed)
			mac.Write([]byte(sale.VoucherID + ":" + id))
			return hex.EncodeToString(mac.Sum(nil))
		}
		slices.SortFunc(entrants, func(a, b string) int { return strings.Compare(ticket(a), ticket(b)) })

		rows := fetchWorkbook(t, viewer, name)
		require.Equal(t, entrants, rows.column("Buyer ID"))
		assert.Equal(t, []string{"1", "2", "3", "4", "5"}, rows.column("Place"))
		assert.Equal(t, ticket(entrants[4]), rows[4]["Ticket"])
		assert.Equal(t, []string{"SERVED", "SERVED", "WAITING", "WAITING", "WAITING"}, rows.column("Status"))
		assert.ElementsMatch(t, append(fetchCSV(t, viewer, "orders.csv").column("Order ID"), "", "", ""), rows.column("Order ID"))

		s.Clock.Advance(24 * time.Hour)
		assert.Equal(t, "CLOSED", fetchCSV(t, viewer, "ranking.csv?voucherId="+sale.VoucherID)[4]["Status"])
	})
}

func TestExportOfRefundsHasARowForEachPaymentDue(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(nil, apptest.Vars{"price": apptest.Money("9.50", "EUR")})
		pay := func(orderID, reference, amount, currency string) {
			s.As(domain.Shop).Do(payForFiles, apptest.Vars{"id": orderID, "reference": reference, "amount": apptest.Money(amount, currency)})
		}
		kim, lee := s.Buyer("kim").Buy(sale.VoucherID, "a").OrderID, s.Buyer("lee").Buy(sale.VoucherID, "a").OrderID
		pay(kim, "short", "9.05", "EUR")
		pay(kim, "yen", "950", "JPY")
		pay(kim, "right", "9.50", "EUR")
		pay(lee, "cancelled", "9.50", "EUR")
		s.As(domain.Manager).Must(cancelForFiles, apptest.Vars{"id": lee})

		viewer := s.As(domain.Viewer)
		for _, rows := range []exportedRows{fetchCSV(t, viewer, "refunds.csv"), fetchWorkbook(t, viewer, "refunds.xlsx")} {
			var due [][]string
			for _, r := range rows {
				due = append(due, []string{r["Payment reference"], r["Amount to refund"], r["Currency"], r["Reason"], r["Order ID"]})
			}
			assert.ElementsMatch(t, [][]string{
				{"short", "9.05", "EUR", "AMOUNT_MISMATCH", kim},
				{"yen", "950", "JPY", "AMOUNT_MISMATCH", kim},
				{"cancelled", "9.50", "EUR", "CANCELLED", lee},
			}, due)
		}
		assert.Equal(t, http.StatusForbidden, s.Buyer("kim").Get("/export/refunds.csv").Status)
	})
}
