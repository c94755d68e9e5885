package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"doorbuster/ent"
)

// Write is an insert or an update of many rows that has yet to be sent.
type Write struct {
	table  string
	rows   int
	update bool
	// buildSQL gives the statement, and adds its arguments to those of the statements before it.
	buildSQL func(db *DB, args []any) (string, []any)
}

// Apply makes writes that do not depend on one another, and fails unless each update finds all its rows.
// PostgreSQL gets them as one statement, since on a busy machine a round trip costs more than a small write.
func (db *DB) Apply(ctx context.Context, tx *ent.Tx, writes ...Write) error {
	writes = slices.DeleteFunc(writes, func(w Write) bool { return w.rows == 0 })
	if db.postgres() && len(writes) > 1 {
		return db.applyAsOne(ctx, tx, writes)
	}
	for _, w := range writes {
		query, args := w.buildSQL(db, nil)
		changed, err := exec(ctx, tx, query, args)
		if err != nil {
			return err
		} else if err := w.checkRowCount(changed); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) applyAsOne(ctx context.Context, tx *ent.Tx, writes []Write) error {
	var args []any
	parts, counts := make([]string, len(writes)), make([]string, len(writes))
	changed, cells := make([]int64, len(writes)), make([]any, len(writes))
	for i, w := range writes {
		name := "w" + strconv.Itoa(i)
		parts[i], args = w.buildSQL(db, args)
		if counts[i], cells[i] = "0", &changed[i]; w.update {
			parts[i], counts[i] = parts[i]+" RETURNING 1", "(SELECT count(*) FROM "+name+")"
		}
		parts[i] = name + " AS (" + parts[i] + ")"
	}
	rows, err := tx.QueryContext(ctx, "WITH "+strings.Join(parts, ", ")+" SELECT "+strings.Join(counts, ", "), args...)
	if err != nil {
		return err
	}
	// The inserts run after the row has been sent, so their errors come at the end.
	for err == nil && rows.Next() {
		err = rows.Scan(cells...)
	}
	err = errors.Join(err, rows.Err(), rows.Close())
	for i := 0; i < len(writes) && err == nil; i++ {
		err = writes[i].checkRowCount(changed[i])
	}
	return err
}

func (w Write) checkRowCount(changed int64) error {
	if w.update && changed != int64(w.rows) {
		return fmt.Errorf("updated %d rows of %s, not %d", changed, w.table, w.rows)
	}
	return nil
}
