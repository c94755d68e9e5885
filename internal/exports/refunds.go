package exports

import (
	"cmp"
	"context"
	"database/sql"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/orders"
	"doorbuster/internal/platform/sheets"
)

// refundsReport has a row for each payment that the shop owes back. One order can have several.
var refundsReport = report{
	accessLike: "Query.orders",
	title:      "exports.title.refunds",
	columns: []column{
		{"exports.column.paymentReference", 24}, {"exports.column.refundAmount", 16}, {"exports.column.currency", 5},
		{"exports.column.paidAt", 19}, {"exports.column.timeZone", 18}, {"exports.column.reason", 18},
		{"exports.column.orderID", 20}, {"exports.column.buyerID", 30},
		{"exports.column.campaign", 24}, {"exports.column.voucher", 24}, {"exports.column.merchant", 18},
	},
	prepare: (*Service).refundRows,
}

func (s *Service) refundRows(who domain.Caller, p *params) source {
	filter := domain.OrderFilter{
		CampaignID: p.id("campaignId"), VoucherID: p.id("voucherId"), MerchantID: p.id("merchantId"), RefundDue: new(true),
	}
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
		var r orderRow
		statement, targets := s.orderStatement(where, &r)
		return s.DB.Stream(ctx, view, statement, func(rows *sql.Rows) error {
			if err := rows.Scan(targets...); err != nil || r.paid.status.String != string(domain.RefundDue) {
				return err
			}
			text, v := sheets.Text, details[r.voucherID]
			sum := domain.MoneyOf(r.paid.amount.Int64, r.paid.currency.String)
			// A payment that was not refused is owed back because its order was cancelled.
			reason := cmp.Or(r.paid.refusal.String, r.status)
			return write(text(r.paid.reference.String), sheets.Number(sum.Amount), text(sum.Currency),
				sheets.Time(r.paid.reported.Time.In(v.zone)), text(v.zone.String()), text(reason),
				text(digits(r.id)), text(r.buyerID), text(v.campaign), text(r.title), text(r.merchant(v, merchants)))
		})
	}
}
