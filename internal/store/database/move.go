package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"entgo.io/ent/dialect/sql/schema"
	"entgo.io/ent/schema/field"
	"github.com/lib/pq"

	entmigrate "doorbuster/ent/migrate"
)

// Move copies every table of a stopped embedded shop into an empty PostgreSQL database, in one transaction.
// It calls progress after each table. The folder keeps its data, but is marked so that no server starts on it.
func Move(ctx context.Context, dataDir, url string, progress func(table string, rows int64)) error {
	cfg := Config{URL: url, Log: slog.Default()}
	servers, err := newPostgresServers(cfg)
	if err != nil {
		return err
	}
	if _, err := existingSQLite(dataDir); err != nil {
		return err
	}
	release, err := lockFolder(dataDir)
	if err != nil {
		return fmt.Errorf("orders made during a move would be left behind: %w", err)
	}
	defer release() //nolint:errcheck // The system drops the lock at exit in any case.
	source, err := Open(ctx, Config{DataDir: dataDir})
	if err != nil {
		return err
	}
	defer source.Close() //nolint:errcheck // It was only read.
	if err := migratePostgres(ctx, cfg, servers); err != nil {
		return err
	}
	// A plain connection, since the sale's timeouts would end a long copy.
	target := sql.OpenDB(servers.plainConnector())
	defer target.Close() //nolint:errcheck // The commit has decided the outcome.

	from, err := source.pools.read.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer from.Rollback() //nolint:errcheck // Nothing was written.
	to, err := target.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer to.Rollback() //nolint:errcheck // It does nothing after a commit.
	if err := copyTables(ctx, from, to, progress); err != nil {
		return fmt.Errorf("nothing was moved: %w", err)
	}
	// Marked first, so that no crash leaves two shops that can both sell.
	if err := markMoved(dataDir); err != nil {
		return fmt.Errorf("nothing was moved: %w", err)
	}
	if err := to.Commit(); err != nil {
		return errors.Join(ErrCommitUnknown, err)
	}
	return nil
}

func copyTables(ctx context.Context, from, to *sql.Tx, progress func(table string, rows int64)) error {
	const settings = `SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0;
		SET LOCAL lock_timeout = '10s'; SET LOCAL synchronous_commit = on`
	if _, err := to.ExecContext(ctx, settings); err != nil {
		return err
	}
	tables := parentsFirst(nil, entmigrate.Tables)
	for _, table := range tables {
		if err := lockEmptyTable(ctx, to, table.Name); err != nil {
			return err
		}
	}
	for _, table := range tables {
		rows, err := copyRows(ctx, from, to, table)
		if err == nil {
			err = continueIDs(ctx, from, to, table)
		}
		if err == nil {
			_, err = to.ExecContext(ctx, "ANALYZE "+pq.QuoteIdentifier(table.Name))
		}
		if err != nil {
			return fmt.Errorf("table %s: %w", table.Name, err)
		}
		progress(table.Name, rows)
	}
	return nil
}

// parentsFirst appends tables to sorted, each after those that its foreign keys lead to.
func parentsFirst(sorted, tables []*schema.Table) []*schema.Table {
	for _, table := range tables {
		if slices.Contains(sorted, table) {
			continue
		}
		for _, key := range table.ForeignKeys {
			if key.RefTable != table {
				sorted = parentsFirst(sorted, []*schema.Table{key.RefTable})
			}
		}
		sorted = append(sorted, table)
	}
	return sorted
}

func lockEmptyTable(ctx context.Context, to *sql.Tx, table string) error {
	if _, err := to.ExecContext(ctx, "LOCK TABLE "+pq.QuoteIdentifier(table)); err != nil {
		return fmt.Errorf("cannot lock the table %s; is a server using the PostgreSQL database? %w", table, err)
	}
	var used bool
	if err := to.QueryRowContext(ctx, "SELECT EXISTS (SELECT FROM "+pq.QuoteIdentifier(table)+")").Scan(&used); err != nil {
		return err
	}
	if used {
		return fmt.Errorf("the PostgreSQL database is not empty (its table %s has rows): use one that no server has been started on", table)
	}
	return nil
}

func copyRows(ctx context.Context, from, to *sql.Tx, table *schema.Table) (copied int64, err error) {
	names := make([]string, len(table.Columns))
	cells := make([]any, len(table.Columns))
	for i, column := range table.Columns {
		names[i] = pq.QuoteIdentifier(column.Name)
		if cells[i] = cellFor(column.Type); cells[i] == nil {
			return 0, fmt.Errorf("column %s has the type %s, which cannot be moved", column.Name, column.Type)
		}
	}
	name, columns := pq.QuoteIdentifier(table.Name), strings.Join(names, ", ")
	rows, err := from.QueryContext(ctx, "SELECT "+columns+" FROM "+name)
	if err != nil {
		return 0, err
	}
	defer rows.Close() //nolint:errcheck // Err reports what matters.
	sink, err := to.PrepareContext(ctx, "COPY "+name+" ("+columns+") FROM STDIN")
	if err != nil {
		return 0, err
	}
	defer sink.Close() //nolint:errcheck // The last Exec reports what matters.
	for ; rows.Next(); copied++ {
		if err := rows.Scan(cells...); err != nil {
			return 0, err
		}
		if _, err := sink.ExecContext(ctx, cells...); err != nil {
			return 0, err
		}
	}
	if err := rows.Err(); err != nil {
		return 0, err
	}
	_, err = sink.ExecContext(ctx)
	return copied, err
}

// cellFor gives a value that reads a column of this type from SQLite and writes it to PostgreSQL.
func cellFor(kind field.Type) any {
	switch {
	case kind == field.TypeBool:
		return new(sql.NullBool)
	case kind == field.TypeTime:
		return new(sql.NullTime)
	case kind == field.TypeBytes:
		return new(sql.Null[[]byte])
	case kind == field.TypeString, kind == field.TypeEnum, kind == field.TypeJSON, kind == field.TypeUUID:
		return new(sql.NullString)
	case kind.Integer():
		return new(sql.NullInt64)
	case kind.Float():
		return new(sql.NullFloat64)
	}
	return nil
}

// continueIDs starts after the highest ID that SQLite ever gave out, so that a deleted row's is not used again.
func continueIDs(ctx context.Context, from, to *sql.Tx, table *schema.Table) error {
	var last int64
	err := from.QueryRowContext(ctx, "SELECT seq FROM sqlite_sequence WHERE name = ?", table.Name).Scan(&last)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = to.ExecContext(ctx, fmt.Sprintf("ALTER TABLE %s ALTER COLUMN %s RESTART WITH %d",
		pq.QuoteIdentifier(table.Name), pq.QuoteIdentifier(table.PrimaryKey[0].Name), last+1))
	return err
}
