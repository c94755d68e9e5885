package settlement

import (
	"context"
	"database/sql"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/settlementline"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// List gives a page of the lines behind one row, oldest first. Without a merchant in the filter, that is the row of
// the redemptions made at none.
func (s *Service) List(
	ctx context.Context, who domain.Caller, filter Filter, currency string, page domain.PageRequest,
) (none domain.Page[*Line], err error) {
	filter, account, err := accountOf(who, filter, currency)
	if err != nil {
		return none, err
	}
	after := func(*entsql.Selector) {}
	if page.After != 0 {
		last, err := s.db.SettlementLine.Query().
			Where(settlementline.ID(page.After), settlementline.MerchantID(account.MerchantID)).Only(ctx)
		if ent.IsNotFound(err) || err == nil && last.At.Before(filter.From) {
			return none, domain.Invalid("after", "orders.cursorOfOtherFilter")
		} else if err != nil {
			return none, database.Explain(err)
		}
		filter.From, after = last.At, settlementline.Or(settlementline.AtGT(last.At), settlementline.IDGT(last.ID))
	}
	statement := s.linesOf(filter, account).Limit(page.First + 1)
	after(statement)
	var lines []*Line
	err = s.each(ctx, s.db.Client, who, statement, currency, func(line *Line) error {
		lines = append(lines, line)
		return nil
	})
	return domain.PageOf(lines, page), database.Explain(err)
}

// Count is the length of List's whole list.
func (s *Service) Count(ctx context.Context, who domain.Caller, filter Filter, currency string) (*int, error) {
	filter, account, err := accountOf(who, filter, currency)
	if err != nil {
		return nil, err
	}
	var n int
	statement := s.linesOf(filter, account).SelectExpr(entsql.Raw("count(*)"))
	err = s.db.Stream(ctx, s.db.Client, statement, func(rows *sql.Rows) error { return rows.Scan(&n) })
	return &n, database.Explain(err)
}

func accountOf(who domain.Caller, filter Filter, currency string) (Filter, Account, error) {
	account := Account{Currency: currency}
	if problem := domain.CheckText("currency", currency, 3, 3); problem != nil {
		return filter, account, problem
	}
	filter, err := filter.For(who)
	if filter.MerchantID != nil {
		account.MerchantID = *filter.MerchantID
	}
	return filter, account, err
}

// EachLine visits all the lines behind one row of StatementIn, oldest first.
func (s *Service) EachLine(
	ctx context.Context, view *ent.Client, who domain.Caller, filter Filter, account Account, visit func(*Line) error,
) error {
	return s.each(ctx, view, who, s.linesOf(filter, account), account.Currency, visit)
}

func (s *Service) each(
	ctx context.Context, view *ent.Client, who domain.Caller, statement *entsql.Selector, currency string,
	visit func(*Line) error,
) error {
	statement.OrderBy(settlementline.FieldAt, settlementline.FieldID).SelectExpr(entsql.Raw(
		`id, order_id, at, kind, actor, reason, redemptions, face_minor, paid_minor, bill_minor,
		coalesce((SELECT title FROM orders WHERE orders.id = order_id), '')`))
	return s.db.Stream(ctx, view, statement, func(rows *sql.Rows) error {
		var line Line
		var at time.Time
		var reason string
		var face, paid, bill int64
		err := rows.Scan(&line.ID, &line.OrderID, &at, &line.Kind, &line.By, &reason, &line.Redemptions,
			&face, &paid, &bill, &line.Title)
		if err != nil {
			return err
		}
		line.At = at.UTC()
		line.FaceValue, line.Paid, line.Bills =
			domain.MoneyOf(face, currency), domain.MoneyOf(paid, currency), domain.MoneyOf(bill, currency)
		if reason != "" && who.Role != domain.Merchant {
			line.Reason = &reason
		}
		return visit(&line)
	})
}
