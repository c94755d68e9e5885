package verify

// buyerRules check grants, blocks and replaced links. They name a buyer by the number that the audit log uses.
var buyerRules = []rule{
	{"Order %d was granted, but has a price or waits for payment.",
		`SELECT id FROM orders WHERE source = 'GRANT' AND (price_minor <> 0 OR status IN ('PENDING', 'EXPIRED'))`},
	{"Order %d was granted, but the audit log does not say by whom.",
		`SELECT o.id FROM orders AS o WHERE o.source = 'GRANT' AND NOT EXISTS
			(SELECT 1 FROM audit_entries AS a WHERE a.subject_id = o.id AND a.action = 'order.granted')`},
	{"Buyer #%d is only partly blocked.",
		`SELECT id FROM buyer_records WHERE (blocked_at IS NULL) <> (blocked_mailbox IS NULL)
			OR (blocked_at IS NULL) <> (blocked_by IS NULL) OR (blocked_at IS NULL) <> (block_reason IS NULL)`},
	{"Buyer #%d and the audit log disagree on whether they are blocked.",
		`SELECT b.id FROM buyer_records AS b WHERE (b.blocked_at IS NOT NULL) <> (coalesce((
			SELECT a.action FROM audit_entries AS a WHERE a.subject_id = b.id AND a.action IN ('buyer.blocked', 'buyer.unblocked')
			ORDER BY a.id DESC LIMIT 1), '') = 'buyer.blocked')`},
	{"A personal link to campaign %d has been replaced %d times, but %d replacements are stored.",
		`SELECT campaign_id, max(serial), count(*) FROM link_replacements
		GROUP BY buyer_id, campaign_id HAVING max(serial) <> count(*)`},
}
