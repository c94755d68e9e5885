package verify

// settlementRules hold the lines that statements add up to the orders and payments that they stand for.
var settlementRules = []rule{
	{"Order %d is %s, but its settlement lines add up to something else.",
		`SELECT o.id, o.status FROM orders AS o LEFT JOIN (
			SELECT order_id, sum(redemptions) AS redemptions, sum(face_minor) AS face, sum(bill_minor) AS bill,
				sum(CASE WHEN kind = 'GOODWILL_REFUND' THEN 0 ELSE paid_minor END) AS paid,
				sum(redemptions * merchant_id) AS merchant
			FROM settlement_lines GROUP BY order_id) AS l ON l.order_id = o.id
		WHERE CASE WHEN o.status = 'REDEEMED'
			THEN l.order_id IS NULL OR l.redemptions <> 1 OR l.face <> coalesce(o.face_minor, 0) OR l.paid <> o.price_minor
				OR l.bill <> coalesce(o.bill_minor, 0) OR l.merchant <> coalesce(o.redeemed_merchant_id, 0)
			ELSE l.redemptions <> 0 OR l.face <> 0 OR l.paid <> 0 OR l.bill <> 0 OR l.merchant <> 0
				OR o.redeemed_merchant_id IS NOT NULL END`},
	{"Order %d has a goodwill refund that its payments and its settlement lines disagree on.",
		`SELECT order_id FROM (
			SELECT order_id, goodwill_minor AS minor FROM payments WHERE goodwill_minor IS NOT NULL
			UNION ALL SELECT order_id, paid_minor FROM settlement_lines WHERE kind = 'GOODWILL_REFUND') AS refunds
		GROUP BY order_id HAVING sum(minor) <> 0`},
	{"Settlement line %d is for an order or a merchant that does not exist.",
		`SELECT l.id FROM settlement_lines AS l WHERE NOT EXISTS (SELECT 1 FROM orders WHERE orders.id = l.order_id)
			OR l.merchant_id <> 0 AND NOT EXISTS (SELECT 1 FROM merchants WHERE merchants.id = l.merchant_id)`},
	{"Voucher %d is for a group that does not exist, or for a merchant as well.",
		`SELECT v.id FROM vouchers AS v WHERE v.merchant_group_id IS NOT NULL AND (v.merchant_id IS NOT NULL
			OR NOT EXISTS (SELECT 1 FROM merchant_groups AS g WHERE g.id = v.merchant_group_id))`},
}
