package database

import (
	"context"
	"database/sql"
	"errors"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
)

// From starts a statement for Stream. ent's predicates and orderings apply to it.
func (db *DB) From(table string) *entsql.Selector {
	builder := entsql.Dialect(db.dialect)
	return builder.Select().From(builder.Table(table))
}

// Stream calls scan for each row of one statement in a Snapshot, holding one row at a time. The statement lasts as
// long as its reader takes, so ctx's deadline bounds it instead of the usual timeout. Scan must not use view.
func (db *DB) Stream(ctx context.Context, view *ent.Client, statement *entsql.Selector, scan func(*sql.Rows) error) error {
	query, args := statement.Query()
	if err := statement.Err(); err != nil {
		return err
	}
	rows, err := view.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = scan(rows)
	}
	return errors.Join(err, rows.Err(), rows.Close())
}
