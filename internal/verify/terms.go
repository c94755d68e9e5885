package verify

// termsRules check lapsing and the terms of use, which are stored as JSON that names only those that are set.
var termsRules = []rule{
	{"Order %d would not lapse when its validity ends.",
		`SELECT o.id FROM orders AS o CROSS JOIN vouchers AS v
		WHERE v.id = o.voucher_id AND o.status = 'CONFIRMED' AND o.lapses_at IS NOT NULL
			AND (o.valid_until IS NULL OR o.lapses_at <> o.valid_until OR v.next_lapse IS NULL OR o.lapses_at < v.next_lapse)`},
	{"Order %d is valid for a number of days, but has no last one.",
		`SELECT id FROM orders WHERE status IN ` + hasCode + ` AND terms LIKE '%"validDays"%' AND valid_until IS NULL`},
	{"Order %d must be returned when it lapses, but never would be.",
		`SELECT id FROM orders
		WHERE status = 'CONFIRMED' AND terms LIKE '%"returnWhenLapsed"%' AND valid_until IS NOT NULL AND lapses_at IS NULL`},
	{"Order %d was redeemed outside its validity.",
		`SELECT id FROM orders WHERE status = 'REDEEMED' AND (redeemed_at < valid_from OR redeemed_at >= valid_until)`},
	{"Order %d has a minimum spend, but was redeemed without a bill.",
		`SELECT id FROM orders WHERE status = 'REDEEMED' AND terms LIKE '%"minimumSpend"%' AND bill_minor IS NULL`},
	{"Voucher %d has imported codes, but lets orders be returned.",
		`SELECT id FROM vouchers
		WHERE code_source = 'IMPORTED' AND (terms LIKE '%"returnWhenLapsed"%' OR terms LIKE '%"buyerMayReturn"%')`},
}
