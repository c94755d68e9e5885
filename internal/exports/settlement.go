package exports

import (
	"context"
	"strconv"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/sheets"
	"doorbuster/internal/settlement"
)

// settlementReport has each merchant's totals. Its workbook goes on with the lines behind them.
var settlementReport = report{
	accessLike: "Query.settlement",
	title:      "settlement.title.summary",
	columns: []column{
		{"settlement.column.merchantID", 8}, {"exports.column.merchant", 28}, {"exports.column.currency", 5},
		{"settlement.column.redemptions", 10}, {"exports.column.faceValue", 14}, {"settlement.column.paid", 14},
		{"settlement.column.bills", 14},
		{"settlement.column.from", 19}, {"settlement.column.until", 19}, {"exports.column.timeZone", 18},
	},
	prepare:   (*Service).settlementRows,
	nextSheet: &settlementLinesReport,
}

var settlementLinesReport = report{
	accessLike: "Query.settlementLines",
	title:      "settlement.title.lines",
	columns: []column{
		{"settlement.column.merchantID", 8}, {"exports.column.merchant", 28}, {"exports.column.currency", 5},
		{"settlement.column.redemptions", 10}, {"exports.column.faceValue", 14}, {"settlement.column.paid", 14},
		{"settlement.column.bills", 14},
		{"settlement.column.at", 19}, {"exports.column.timeZone", 18}, {"settlement.column.kind", 17},
		{"exports.column.orderID", 20}, {"exports.column.voucher", 24}, {"settlement.column.by", 16},
		{"exports.column.reason", 30},
	},
	prepare: (*Service).settlementLineRows,
}

func readSettlementFilter(p *params) (settlement.Filter, *time.Location) {
	filter := settlement.Filter{
		From: p.requiredInstant("from"), Until: p.requiredInstant("until"),
		CampaignID: p.id("campaignId"), SeriesID: p.id("seriesId"), MerchantID: p.id("merchantId"),
	}
	if zone := p.zone(); zone != nil {
		return filter, zone
	}
	return filter, time.UTC
}

// eachSettlementRow visits the rows of the caller's statement.
func (s *Service) eachSettlementRow(
	ctx context.Context, view *ent.Client, who domain.Caller, filter settlement.Filter, visit func(*settlement.Row) error,
) error {
	filter, err := filter.For(who)
	if err != nil {
		return err
	}
	rows, err := s.Settlement.StatementIn(ctx, view, filter)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = visit(rows[i])
	}
	return err
}

func (s *Service) settlementRows(who domain.Caller, p *params) source {
	filter, zone := readSettlementFilter(p)
	return func(ctx context.Context, view *ent.Client, write func(...sheets.Cell) error) error {
		return s.eachSettlementRow(ctx, view, who, filter, func(row *settlement.Row) error {
			return write(append(figureCells(row.Merchant, row.Redemptions, row.FaceValue, row.Paid, row.Bills),
				sheets.Time(filter.From.In(zone)), sheets.Time(filter.Until.In(zone)), sheets.Text(zone.String()))...)
		})
	}
}

func (s *Service) settlementLineRows(who domain.Caller, p *params) source {
	filter, zone := readSettlementFilter(p)
	return func(ctx context.Context, view *ent.Client, write func(...sheets.Cell) error) error {
		return s.eachSettlementRow(ctx, view, who, filter, func(row *settlement.Row) error {
			return s.Settlement.EachLine(ctx, view, who, filter, row.Account(), func(line *settlement.Line) error {
				text := sheets.Text
				var reason sheets.Cell
				if line.Reason != nil {
					reason = text(*line.Reason)
				}
				return write(append(figureCells(row.Merchant, line.Redemptions, line.FaceValue, line.Paid, line.Bills),
					sheets.Time(line.At.In(zone)), text(zone.String()), text(string(line.Kind)),
					text(digits(line.OrderID)), text(line.Title), text(line.By), reason)...)
			})
		})
	}
}

// figureCells are the columns that both sheets begin with.
func figureCells(merchant *ent.Merchant, redemptions int64, face, paid, bills domain.Money) []sheets.Cell {
	var id, name sheets.Cell
	if merchant != nil {
		id, name = sheets.Text(digits(merchant.ID)), sheets.Text(merchant.Name)
	}
	return []sheets.Cell{id, name, sheets.Text(paid.Currency), sheets.Number(strconv.FormatInt(redemptions, 10)),
		sheets.Number(face.Amount), sheets.Number(paid.Amount), sheets.Number(bills.Amount)}
}
