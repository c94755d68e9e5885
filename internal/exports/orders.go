package exports

import (
	"cmp"
	"context"
	"database/sql"
	"strconv"
	"strings"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/order"
	"doorbuster/ent/payment"
	"doorbuster/ent/predicate"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/orders"
	"doorbuster/internal/platform/sheets"
)

var ordersReport = report{
	accessLike: "Query.orders",
	title:      "exports.title.orders",
	columns: []column{
		{"exports.column.orderID", 20}, {"exports.column.status", 11}, {"exports.column.buyerID", 30}, {"exports.column.code", 20},
		{"exports.column.campaignID", 8}, {"exports.column.campaign", 24}, {"exports.column.voucherID", 8}, {"exports.column.voucher", 24}, {"exports.column.merchant", 18},
		{"exports.column.price", 10}, {"exports.column.currency", 5}, {"exports.column.faceValue", 10}, {"exports.column.faceCurrency", 8}, {"exports.column.source", 13},
		{"exports.column.timeZone", 18}, {"exports.column.createdAt", 19}, {"exports.column.confirmedAt", 19}, {"exports.column.redeemedAt", 19},
		{"exports.column.redeemedBy", 16}, {"exports.column.cancelledAt", 19}, {"exports.column.expiresAt", 19},
		{"exports.column.validFrom", 19}, {"exports.column.validUntil", 19},
		{"exports.column.paidAt", 19}, {"exports.column.paymentReference", 24}, {"exports.column.paymentStatus", 12},
		{"exports.column.refundDue", 6}, {"exports.column.otherPayments", 30},
	},
	prepare: (*Service).orderRows,
}

// voucherPage is how many vouchers are loaded at once.
const voucherPage = 1000

// maxOtherPayments keeps their cell within what a spreadsheet allows.
const maxOtherPayments = 50

func (s *Service) orderRows(who domain.Caller, p *params) source {
	filter := domain.OrderFilter{
		CampaignID: p.id("campaignId"), VoucherID: p.id("voucherId"), MerchantID: p.id("merchantId"),
		BuyerID: p.text("buyerId"), Status: p.statuses("status"), RefundDue: p.flag("refundDue"),
		PaymentReference: p.text("paymentReference"), PaidFrom: p.instant("paidFrom"), PaidUntil: p.instant("paidUntil"),
		RedeemedFrom: p.instant("redeemedFrom"), RedeemedUntil: p.instant("redeemedUntil"),
		SharedPaymentReference: p.flag("sharedPaymentReference"), SeriesID: p.id("seriesId"),
	}
	zone := p.zone()
	return func(ctx context.Context, view *ent.Client, write func(...sheets.Cell) error) error {
		where, err := orders.Where(who, filter)
		if err != nil {
			return err
		}
		details, err := loadVoucherDetails(ctx, view, filter)
		if err != nil {
			return err
		}
		merchants, err := merchantNames(ctx, view)
		if err != nil {
			return err
		}
		// An order comes once for each of its payments, so it is written when the next one begins.
		var next, held orderRow
		var cells []sheets.Cell
		flush := func() error {
			if held.id == 0 {
				return nil
			}
			shared := details[held.voucherID]
			shared.merchant, shared.zone = held.merchant(shared, merchants), cmp.Or(zone, shared.zone)
			cells = held.appendCells(cells[:0], shared, who.SeesCodes())
			return write(cells...)
		}
		statement, targets := s.orderStatement(where, &next)
		err = s.DB.Stream(ctx, view, statement, func(rows *sql.Rows) error {
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			if next.id != held.id {
				if err := flush(); err != nil {
					return err
				}
				held = next
				held.paid = paymentRow{}
			}
			held.addPayment(next.paid)
			return nil
		})
		if err != nil {
			return err
		}
		return flush()
	}
}

// voucherDetails are what the orders of one voucher share.
type voucherDetails struct {
	campaignID, campaign, voucherID, merchant string
	zone                                      *time.Location
}

func loadVoucherDetails(ctx context.Context, view *ent.Client, filter domain.OrderFilter) (map[int64]voucherDetails, error) {
	query := view.Voucher.Query().
		WithCampaign(func(q *ent.CampaignQuery) { q.Select(campaign.FieldName, campaign.FieldTimeZone) }).WithMerchant()
	if filter.SeriesID != nil {
		query.Where(voucher.SeriesID(*filter.SeriesID))
	}
	if filter.CampaignID != nil {
		query.Where(voucher.CampaignID(*filter.CampaignID))
	}
	if filter.VoucherID != nil {
		query.Where(voucher.ID(*filter.VoucherID))
	}
	query.Order(voucher.ByID()).Limit(voucherPage).Select(voucher.FieldCampaignID, voucher.FieldMerchantID)

	details, zones := map[int64]voucherDetails{}, map[string]*time.Location{}
	for after := int64(0); ; {
		vouchers, err := query.Clone().Where(voucher.IDGT(after)).All(ctx)
		if err != nil || len(vouchers) == 0 {
			return details, err
		}
		for _, v := range vouchers {
			c := v.Edges.Campaign
			if zones[c.TimeZone] == nil {
				if zones[c.TimeZone], err = time.LoadLocation(c.TimeZone); err != nil {
					return nil, err
				}
			}
			o := voucherDetails{campaignID: digits(c.ID), campaign: c.Name, voucherID: digits(v.ID), zone: zones[c.TimeZone]}
			if v.Edges.Merchant != nil {
				o.merchant = v.Edges.Merchant.Name
			}
			details[v.ID], after = o, v.ID
		}
	}
}

func merchantNames(ctx context.Context, view *ent.Client) (map[int64]string, error) {
	all, err := view.Merchant.Query().All(ctx)
	names := make(map[int64]string, len(all))
	for _, m := range all {
		names[m.ID] = m.Name
	}
	return names, err
}

// merchant names where the order was redeemed or, if it was not, its voucher's merchant.
func (r *orderRow) merchant(voucher voucherDetails, names map[int64]string) string {
	if r.redeemed.Valid {
		return names[r.redeemedMerchant.Int64]
	}
	return voucher.merchant
}

func digits(id int64) string { return strconv.FormatInt(id, 10) }

type orderRow struct {
	id, voucherID, price                      int64
	buyerID, status, source, title, currency  string
	face, redeemedMerchant                    sql.NullInt64
	faceCurrency, codeKey, codeText, redeemer sql.NullString
	created, confirmed, redeemed, cancelled   sql.NullTime
	heldUntil, expired, validFrom, validUntil sql.NullTime
	refundDue                                 bool
	// paid is the payment that paid for the order, and others describes the rest.
	paid   paymentRow
	others []string
}

type paymentRow struct {
	reference, status, currency, refusal sql.NullString
	amount                               sql.NullInt64
	reported                             sql.NullTime
}

// orderStatement selects orders with their payments, oldest first, into r.
func (s *Service) orderStatement(where []predicate.Order, r *orderRow) (statement *entsql.Selector, targets []any) {
	statement = s.DB.From(order.Table)
	payments := entsql.Table(payment.Table).As("paid")
	statement.LeftJoin(payments).On(statement.C(order.FieldID), payments.C(payment.FieldOrderID)).OrderBy(statement.C(order.FieldID))
	for _, narrow := range where {
		narrow(statement)
	}
	for name, target := range map[string]any{
		order.FieldID: &r.id, order.FieldVoucherID: &r.voucherID, order.FieldBuyerID: &r.buyerID, order.FieldStatus: &r.status,
		order.FieldSource: &r.source, order.FieldTitle: &r.title, order.FieldPriceMinor: &r.price, order.FieldCurrency: &r.currency,
		order.FieldFaceMinor: &r.face, order.FieldFaceCurrency: &r.faceCurrency, order.FieldCodeKey: &r.codeKey, order.FieldCodeText: &r.codeText,
		order.FieldCreatedAt: &r.created, order.FieldConfirmedAt: &r.confirmed, order.FieldRedeemedAt: &r.redeemed, order.FieldRedeemedBy: &r.redeemer,
		order.FieldCancelledAt: &r.cancelled, order.FieldHeldUntil: &r.heldUntil, order.FieldExpiredAt: &r.expired,
		order.FieldValidFrom: &r.validFrom, order.FieldValidUntil: &r.validUntil, order.FieldRefundDue: &r.refundDue,
		order.FieldRedeemedMerchantID: &r.redeemedMerchant,
	} {
		statement.AppendSelect(statement.C(name))
		targets = append(targets, target)
	}
	for name, target := range map[string]any{
		payment.FieldReference: &r.paid.reference, payment.FieldStatus: &r.paid.status, payment.FieldRefusal: &r.paid.refusal,
		payment.FieldAmountMinor: &r.paid.amount, payment.FieldCurrency: &r.paid.currency, payment.FieldReportedAt: &r.paid.reported,
	} {
		statement.AppendSelect(payments.C(name))
		targets = append(targets, target)
	}
	return statement, targets
}

func (r *orderRow) addPayment(p paymentRow) {
	switch {
	case !p.reference.Valid:
	case p.refusal.String == "":
		r.paid = p
	case len(r.others) < maxOtherPayments:
		sum := domain.MoneyOf(p.amount.Int64, p.currency.String)
		r.others = append(r.others, p.reference.String+" ("+sum.Amount+" "+sum.Currency+", "+p.status.String+")")
	case len(r.others) == maxOtherPayments:
		r.others = append(r.others, "…")
	}
}

func (r *orderRow) appendCells(cells []sheets.Cell, o voucherDetails, withCode bool) []sheets.Cell {
	text := sheets.Text
	at := func(t sql.NullTime) sheets.Cell {
		if !t.Valid {
			return sheets.Cell{}
		}
		return sheets.Time(t.Time.In(o.zone))
	}
	status := domain.OrderStatus(r.status)
	var code, face, expires sheets.Cell
	if withCode && status.HasCode() {
		code = text(domain.DisplayCode(r.codeKey.String, r.codeText.String))
	}
	if r.face.Valid {
		face = sheets.Number(domain.MoneyOf(r.face.Int64, r.faceCurrency.String).Amount)
	}
	if expires = at(r.heldUntil); status == domain.Expired {
		expires = at(r.expired)
	}
	return append(cells,
		text(digits(r.id)), text(r.status), text(r.buyerID), code,
		text(o.campaignID), text(o.campaign), text(o.voucherID), text(r.title), text(o.merchant),
		sheets.Number(domain.MoneyOf(r.price, r.currency).Amount), text(r.currency), face, text(r.faceCurrency.String), text(r.source),
		text(o.zone.String()), at(r.created), at(r.confirmed), at(r.redeemed),
		text(r.redeemer.String), at(r.cancelled), expires,
		at(r.validFrom), at(r.validUntil),
		at(r.paid.reported), text(r.paid.reference.String), text(r.paid.status.String),
		text(strconv.FormatBool(r.refundDue)), text(strings.Join(r.others, "; ")))
}
