package verify

const (
	// person is whose allowance an order uses, given the aliases o and v.
	person = "CASE WHEN v.by_mailbox_since IS NULL THEN o.buyer_id ELSE coalesce(o.mailbox, o.buyer_id) END"
	// sharing is the orders that count against a shared limit, with their slots.
	sharing = ` FROM orders AS o CROSS JOIN vouchers AS v LEFT JOIN limit_slots AS s ON s.id = o.id
		WHERE v.id = o.voucher_id AND v.campaign_limit + v.series_limit + v.daily_limit > 0
			AND o.status IN ` + live + ` AND o.source <> 'GRANT' `
)

// pastLimit finds the buyers who have more than a shared limit allows. Those whose orders were counted when the limit
// was added or lowered may, so for them the rule on slots stands in.
func pastLimit(limit, owner, scope string) string {
	return `SELECT max(o.id), count(*), ` + owner + `, ` + limit + sharing + `AND ` + limit + ` > 0
		GROUP BY ` + person + `, ` + scope + `, ` + limit + `
		HAVING count(*) > ` + limit + ` AND count(*) FILTER (WHERE s.recounted) = 0`
}

var sharedLimitRules = []rule{
	{"A voucher of campaign %d has other shared limits than its campaign and series.",
		`SELECT campaign_id FROM (
			SELECT campaign_id, campaign_limit, series_id, series_limit, daily_limit, series_zone FROM vouchers
			EXCEPT SELECT c.id, coalesce(c.per_buyer_limit, 0), coalesce(s.id, 0), coalesce(s.per_buyer_limit, 0),
				coalesce(s.per_buyer_daily_limit, 0), coalesce(s.time_zone, '')
			FROM campaigns AS c LEFT JOIN series AS s ON s.id = c.series_id) AS differing`},
	{"The buyer of order %d has %d live orders in campaign %d, whose limit is %d.",
		pastLimit("v.campaign_limit", "v.campaign_id", "v.campaign_id")},
	{"The buyer of order %d has %d live orders in series %d, whose limit is %d.",
		pastLimit("v.series_limit", "v.series_id", "v.series_id")},
	{"The buyer of order %d has %d live orders from one day in series %d, whose daily limit is %d.",
		pastLimit("v.daily_limit", "v.series_id", "v.series_id, s.day")},
	{"Order %d is live, but lacks its slot in a shared limit.",
		`SELECT o.id` + sharing + `AND (s.id IS NULL OR s.person <> ` + person + ` OR s.campaign_id <> v.campaign_id
			OR v.series_limit + v.daily_limit > 0 AND s.series_id <> v.series_id
			OR v.campaign_limit > 0 AND s.campaign_slot IS NULL OR v.series_limit > 0 AND s.series_slot IS NULL
			OR v.daily_limit > 0 AND s.day_slot IS NULL)`},
	{"Order %d was given a slot past a shared limit.",
		`SELECT o.id` + sharing + `AND NOT s.recounted AND (s.campaign_slot > nullif(v.campaign_limit, 0)
			OR s.series_slot > nullif(v.series_limit, 0) OR s.day_slot > nullif(v.daily_limit, 0))`},
	{"Order %d is not live, but has a slot in a shared limit.",
		`SELECT s.id FROM limit_slots AS s WHERE NOT EXISTS
			(SELECT 1 FROM orders AS o WHERE o.id = s.id AND o.status IN ` + live + `)`},
	{"The mailbox of order %d has %d live orders of voucher %d, whose limit is %d.",
		`SELECT max(o.id), count(*), v.id, v.per_buyer_limit FROM orders AS o CROSS JOIN vouchers AS v
		WHERE v.id = o.voucher_id AND v.by_mailbox_since IS NOT NULL AND o.status IN ` + live + ` AND o.source <> 'GRANT'
		GROUP BY coalesce(o.mailbox, o.buyer_id), v.id, v.per_buyer_limit, v.by_mailbox_since
		HAVING count(*) > v.per_buyer_limit AND max(o.created_at) > v.by_mailbox_since`},
	{"Order %d was bought with others under one key, but one of them is missing.",
		`SELECT min(id) FROM orders WHERE idempotency_key IS NOT NULL
		GROUP BY buyer_id, voucher_id, idempotency_key HAVING count(*) < max(unit)`},
	{"Order %d was confirmed by a payment, or a share of one, that is not its price.",
		`SELECT o.id FROM payments AS p CROSS JOIN orders AS o
		WHERE o.id = p.order_id AND p.status = 'ACCEPTED' AND (p.amount_minor <> o.price_minor OR p.currency <> o.currency)`},
}
