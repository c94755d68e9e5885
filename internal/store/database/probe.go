package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"doorbuster/ent"
)

// Probe looks rows up by many keys in one statement. The loop over the keys is forced to be the outer one, so the
// cost follows the number of keys whatever the planner believes about the table.
type Probe[K any] struct {
	Table string
	// Select lists the columns to read, as t.name.
	Select string
	// Where has a %[n]s for the nth of Keys, from 1.
	Where string
	Keys  []Column[K]
}

// Each calls scan for every row that any key finds.
func (p Probe[K]) Each(ctx context.Context, db *DB, client *ent.Client, keys []K, scan func(*sql.Rows) error) error {
	if len(keys) == 0 {
		return nil
	}
	values, source, args := rowsAsTable(db, p.Keys, keys, nil)
	operands := make([]any, len(values))
	for i, value := range values {
		operands[i] = value
	}
	where := fmt.Sprintf(p.Where, operands...)
	query := "SELECT " + p.Select + " FROM " + source + " CROSS JOIN " + p.Table + " AS t WHERE " + where
	if db.postgres() {
		query = "SELECT found.* FROM " + source + ", LATERAL (SELECT " + p.Select + " FROM " + p.Table + " AS t WHERE " + where + " OFFSET 0) AS found"
	}
	rows, err := client.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = scan(rows)
	}
	return errors.Join(err, rows.Err(), rows.Close())
}
