package database

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"doorbuster/ent"
)

// Column says where a table's column is found in a row. Cell returns a pointer to the value: a *string, *int, *int64,
// *bool or *time.Time, with nil for NULL, or a *[]byte or *json.RawMessage.
type Column[T any] struct {
	Name string
	Cell func(row T) any
	// Set and Guard are optional SQL for Update, with %s for the value: what to store in its place, and a
	// condition that the row must meet.
	Set, Guard string
}

// Table writes many rows with one short statement. ent's CreateBulk sends a parameter for each value of each row,
// in a statement that is new for each number of rows.
type Table[T any] struct {
	Name    string
	Columns []Column[T]
}

// Insert adds the rows, in order. A suffix, such as an ON CONFLICT clause, must suit both dialects.
func (t Table[T]) Insert(ctx context.Context, db *DB, tx *ent.Tx, rows []T, suffix ...string) (added int64, err error) {
	if len(rows) == 0 {
		return 0, nil
	}
	query, args := t.Inserting(rows).buildSQL(db, nil)
	return exec(ctx, tx, query+" "+strings.Join(suffix, " "), args)
}

// Update finds each row by the first column, and sets the others. It fails unless it finds them all.
func (t Table[T]) Update(ctx context.Context, db *DB, tx *ent.Tx, rows []T) error {
	return db.Apply(ctx, tx, t.Updating(rows))
}

// Inserting is Insert, for Apply.
func (t Table[T]) Inserting(rows []T) Write {
	return Write{table: t.Name, rows: len(rows), buildSQL: func(db *DB, args []any) (string, []any) {
		values, source, args := rowsAsTable(db, t.Columns, rows, args)
		names := make([]string, len(t.Columns))
		for i, column := range t.Columns {
			names[i] = column.Name
		}
		// Without a WHERE, SQLite reads ON CONFLICT as the ON of a join.
		return "INSERT INTO " + t.Name + " (" + strings.Join(names, ", ") + ") SELECT " + strings.Join(values, ", ") +
			" FROM " + source + " WHERE true", args
	}}
}

// Updating is Update, for Apply.
func (t Table[T]) Updating(rows []T) Write {
	return Write{table: t.Name, rows: len(rows), update: true, buildSQL: func(db *DB, args []any) (string, []any) {
		keys := db.placeholder(len(args) + 1)
		values, source, args := rowsAsTable(db, t.Columns, rows, args)
		key := t.Name + "." + t.Columns[0].Name
		var sets []string
		where := key + " = " + values[0]
		for i, column := range t.Columns[1:] {
			sets = append(sets, column.Name+" = "+fmt.Sprintf(cmp.Or(column.Set, "%s"), values[i+1]))
			if column.Guard != "" {
				where += " AND " + fmt.Sprintf(column.Guard, values[i+1])
			}
		}
		if db.postgres() {
			where += " AND " + key + " = ANY(" + keys + ")" // Whichever join is planned, it reads only these rows.
		}
		return "UPDATE " + t.Name + " SET " + strings.Join(sets, ", ") + " FROM " + source + " WHERE " + where, args
	}}
}

func exec(ctx context.Context, tx *ent.Tx, query string, args []any) (int64, error) {
	result, err := tx.ExecContext(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// rowsAsTable turns rows into a FROM item named r, an expression for each column, and more arguments. A column after the
// first that is the same in every row, as most are in a batch, is sent once.
func rowsAsTable[T any](db *DB, columns []Column[T], rows []T, args []any) (values []string, source string, _ []any) {
	values = make([]string, len(columns))
	var varying []Column[T]
	var constant []int
	for i, column := range columns {
		if i > 0 && isConstant(column, rows) {
			constant = append(constant, i)
			continue
		}
		values[i] = db.fieldOfRow(len(varying), column.Cell(rows[0]))
		varying = append(varying, column)
	}
	if db.postgres() {
		source, args = unnest(varying, rows, args)
	} else {
		source, args = jsonEach(varying, rows)
	}
	for _, i := range constant {
		cell := columns[i].Cell(rows[0])
		args = append(args, parameter(cell))
		if values[i] = db.placeholder(len(args)); db.postgres() {
			values[i] += "::" + postgresType(cell)
		}
	}
	return values, source, args
}

func isConstant[T any](column Column[T], rows []T) bool {
	first := column.Cell(rows[0])
	for _, row := range rows[1:] {
		if !equalCells(first, column.Cell(row)) {
			return false
		}
	}
	return true
}

func (db *DB) fieldOfRow(n int, cell any) string {
	if db.postgres() {
		return "r.c" + strconv.Itoa(n)
	}
	field := "(r.value ->> " + strconv.Itoa(n) + ")"
	if _, binary := cell.(*[]byte); binary {
		return "unhex" + field
	}
	return field
}

func unnest[T any](columns []Column[T], rows []T, args []any) (source string, _ []any) {
	var arrays, names []string
	for n, column := range columns {
		args = append(args, encodeList(true, len(rows), func(i int) any { return column.Cell(rows[i]) }))
		arrays = append(arrays, "$"+strconv.Itoa(len(args))+"::"+postgresType(column.Cell(rows[0]))+"[]")
		names = append(names, "c"+strconv.Itoa(n))
	}
	return "unnest(" + strings.Join(arrays, ", ") + ") AS r(" + strings.Join(names, ", ") + ")", args
}

func jsonEach[T any](columns []Column[T], rows []T) (source string, args []any) {
	list := []byte{'['}
	for _, row := range rows {
		list = append(list, '[')
		for _, column := range columns {
			list = append(appendCell(list, false, column.Cell(row)), ',')
		}
		list = append(list[:len(list)-1], ']', ',')
	}
	return "jsonb_each(?1) AS r", []any{string(append(list[:len(list)-1], ']'))}
}
