package verify

var carryOverRules = []rule{
	{"Voucher %d of a wave has a stock of %d, but its first stock, adjustments and carry-overs make %d.",
		`SELECT id, stock, expected FROM (
			SELECT v.id, v.stock, CAST(v.published_stock
				+ coalesce((SELECT sum(delta) FROM stock_adjustments WHERE voucher_id = v.id), 0)
				+ coalesce((SELECT sum(units) FROM carry_overs WHERE target_id = v.id), 0)
				- coalesce((SELECT sum(units) FROM carry_overs WHERE source_id = v.id), 0) AS bigint) AS expected
			FROM wave_vouchers AS w CROSS JOIN vouchers AS v WHERE v.id = w.voucher_id AND v.code_source = 'GENERATED'
		) AS sums WHERE stock <> expected`},
	{"Units were carried from voucher %d to voucher %d, which are not copies of one voucher.",
		`SELECT c.source_id, c.target_id FROM carry_overs AS c
		LEFT JOIN wave_vouchers AS s ON s.voucher_id = c.source_id LEFT JOIN wave_vouchers AS t ON t.voucher_id = c.target_id
		WHERE c.target_id IS NOT NULL AND coalesce(s.template_voucher_id, 0) <> coalesce(t.template_voucher_id, -1)`},
}
