package database

import (
	"fmt"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
)

// Merge finds the rows with the highest IDs in many runs of an index on (First, Second, id). It looks at the top of
// each run, and reads on only in those that can reach the page, so its cost does not follow the length of the runs.
// Left to themselves, both planners sort every match or walk the whole table by ID.
type Merge struct {
	First, Second string
	// Runs selects the distinct pairs of values to read. It is part of the one statement, and so of its snapshot.
	Runs entsql.Querier
	// Where is a condition on the rows, as for Literal. It must imply the index's own.
	Where string
	// Below is above every ID wanted, or 0 for no bound.
	Below int64
	Rows  int
}

// Match is the condition that a row is among those found.
func (m Merge) Match(s *entsql.Selector) {
	table, postgres := s.TableName(), s.Dialect() == dialect.Postgres
	where, order := m.First+" = r.a", "id DESC"
	if postgres {
		// With a plain =, the primary key would give the same order, and may look cheaper.
		where, order = m.First+" = ANY(ARRAY[r.a])", m.First+" DESC, id DESC"
	}
	where += " AND " + m.Second + " = r.b AND " + m.Where
	if m.Below != 0 {
		where += fmt.Sprintf(" AND id < %d", m.Below)
	}
	// PostgreSQL takes a limit that it cannot see for a tenth of the rows, so it never prefers to sort a run.
	top := func(rows int, condition string) string {
		return fmt.Sprintf("SELECT id FROM %s WHERE %s AND %s ORDER BY %s LIMIT (SELECT %d)", table, where, condition, order, rows)
	}
	// If there is a page of heads, no row below the lowest can be on it.
	rest := top(m.Rows, fmt.Sprintf("id >= (SELECT CASE WHEN count(*) = %d THEN min(head) ELSE 0 END FROM best)", m.Rows))
	open, found, end := " IN (", "CROSS JOIN "+table+" AS found WHERE found.id IN ("+rest+")", ")"
	if postgres {
		open, found, end = " = ANY(ARRAY(", "CROSS JOIN LATERAL ("+rest+") AS found", "))"
	}
	s.Where(entsql.P(func(b *entsql.Builder) {
		b.WriteString(s.C("id") + open + "WITH runs (a, b) AS (").Join(m.Runs).WriteString(fmt.Sprintf(`),
			heads AS MATERIALIZED (SELECT a, b, (%[1]s) AS head FROM runs AS r),
			best AS MATERIALIZED (SELECT * FROM heads WHERE head IS NOT NULL ORDER BY head DESC LIMIT %[2]d)
			SELECT found.id FROM best AS r %[3]s ORDER BY found.id DESC LIMIT %[2]d`, top(1, "true"), m.Rows, found) + end)
	}))
}
