package database

import (
	"strconv"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
)

// Literal is a condition written into the statement, never made from input. A planner uses a partial index only if
// it can see the index's condition, which a parameter hides.
func Literal(condition string) func(*entsql.Selector) {
	return func(s *entsql.Selector) { s.Where(entsql.ExprP(condition)) }
}

// In matches a column against any number of values with one parameter, so that the statement can be prepared once.
func In[T int64 | string](column string, values []T) func(*entsql.Selector) {
	return func(s *entsql.Selector) {
		postgres := s.Dialect() == dialect.Postgres
		list := encodeList(postgres, len(values), func(i int) any { return &values[i] })
		s.Where(entsql.P(func(b *entsql.Builder) {
			if b.WriteString(s.C(column)); postgres {
				b.WriteString(" = ANY(").Arg(list).WriteString(")")
			} else {
				b.WriteString(" IN (SELECT value FROM json_each(").Arg(list).WriteString("))")
			}
		}))
	}
}

// placeholder names the nth parameter, from 1.
func (db *DB) placeholder(n int) string {
	if db.postgres() {
		return "$" + strconv.Itoa(n)
	}
	return "?" + strconv.Itoa(n)
}
