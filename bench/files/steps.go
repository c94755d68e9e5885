package main

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"doorbuster/ent"
	"doorbuster/internal/platform/sheets"
)

type step struct {
	name string
	// prepare does what is not timed, and gives what is.
	prepare func() (work, error)
	refused bool
}

// work is timed. The check that it gives is not.
type work func() (check func() error)

// outcome is an import's answer.
type outcome struct {
	Added, Duplicates int
	refusal           string
}

const (
	importCodes  = `importVoucherCodes(voucherId: $id, file: $file)`
	previewCodes = `importVoucherCodes(voucherId: $id, file: $file, dryRun: true)`
	importBuyers = `importInvitedBuyers(campaignId: $id, file: $file)`
)

func steps(s *shop, rows int) ([]step, error) {
	pool, err := s.publish(`codeSource: IMPORTED, stock: 0`)
	if err != nil {
		return nil, err
	}
	sold, err := s.publish(`stock: 1`)
	if err != nil {
		return nil, err
	}
	codes := func() []byte { return csvFile("code", rows, code("A")) }
	buyers := func() []byte { return csvFile("email", rows, address) }
	upload := func(field, id string, file func() []byte, want func(outcome) bool) func() (work, error) {
		return func() (work, error) {
			content := file()
			return func() func() error {
				got, err := s.upload(field, id, content)
				if err == nil && !want(got) {
					err = fmt.Errorf("unexpected answer %+v", got)
				}
				return func() error { return err }
			}, nil
		}
	}
	added := func(o outcome) bool { return o.Added == rows }
	skipped := func(o outcome) bool { return o.Added == 0 && o.Duplicates == rows }
	refused := func(limit string) func(outcome) bool {
		return func(o outcome) bool { return strings.Contains(o.refusal, limit) }
	}
	export := func(name, campaignID string, fill func() error) func() (work, error) {
		return func() (work, error) {
			return func() func() error {
				file, err := s.download("/export/" + name + "?campaignId=" + campaignID)
				return func() error {
					if err != nil {
						return err
					}
					got, err := countRows(name, file)
					if err == nil && got != rows {
						err = fmt.Errorf("the file has %d rows", got)
					}
					return err
				}
			}, fill()
		}
	}
	fillOrders := sync.OnceValue(func() error { return s.fillOrders(sold.voucherID, rows) })
	invited := func() error { // The import has done it, unless -only left that out.
		if done, err := s.db.Invite.Query().Exist(context.Background()); done || err != nil {
			return err
		}
		_, err := s.upload(importBuyers, pool.campaignID, buyers())
		return err
	}

	all := []step{
		{name: "codes from CSV, dry run", prepare: upload(previewCodes, pool.voucherID, codes, added)},
		{name: "codes from CSV", prepare: upload(importCodes, pool.voucherID, codes, added)},
		{name: "codes from CSV, again", prepare: upload(importCodes, pool.voucherID, codes, skipped)},
		{name: "codes from xlsx", prepare: upload(importCodes, pool.voucherID, func() []byte { return workbook("code", rows, code("B")) }, added)},
		{name: "buyers from CSV", prepare: upload(importBuyers, pool.campaignID, buyers, added)},
		{name: "buyers to CSV", prepare: export("invited.csv", pool.campaignID, invited)},
		{name: "buyers to xlsx", prepare: export("invited.xlsx", pool.campaignID, invited)},
		{name: "orders to CSV", prepare: export("orders.csv", sold.campaignID, fillOrders)},
		{name: "orders to xlsx", prepare: export("orders.xlsx", sold.campaignID, fillOrders)},
	}
	if rows == sheets.MaxRows {
		all = append(all,
			step{"a row too many in CSV", upload(importCodes, pool.voucherID, func() []byte { return csvFile("code", rows+1, code("C")) }, refused("1,000,000")), true},
			step{"a row too many in xlsx", upload(importCodes, pool.voucherID, func() []byte { return workbook("code", rows+1, code("C")) }, refused("1,000,000")), true})
	}
	return all, nil
}

// fillOrders writes confirmed orders straight into the database: buying a million would take longer than all the rest.
func (s *shop) fillOrders(voucherID string, rows int) error {
	const chunk = 20_000
	ctx := context.Background()
	if _, err := s.buy(); err != nil {
		return err
	}
	first, err := s.db.Order.Query().FirstID(ctx)
	for from := 1; from <= rows && err == nil; from += chunk {
		err = s.db.Tx(ctx, func(tx *ent.Tx) error {
			_, err := tx.ExecContext(ctx, fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT %d UNION ALL SELECT i + 1 FROM n WHERE i < %d)
				INSERT INTO orders (id, voucher_id, buyer_id, slot, status, source, title, price_minor, currency, code_key, created_at, confirmed_at, refund_due, version)
				SELECT 100000000000000000 + i, %s, 'buyer' || i || '@example.com', 1, status, source, title, price_minor, currency,
					CAST(100000000000 + i AS text), created_at, confirmed_at, refund_due, version FROM orders, n WHERE id = %d`,
				from, min(from+chunk-1, rows), voucherID, first))
			return err
		})
	}
	return err
}
