package database

import (
	"context"
	"database/sql"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
)

// columnTypeCache is a driver whose transactions describe a result's columns once. Given a column that is not a field,
// ent asks again for each row, which was a third of the cost of locking many vouchers.
type columnTypeCache struct{ *entsql.Driver }

func (d columnTypeCache) Tx(ctx context.Context) (dialect.Tx, error) {
	tx, err := d.Driver.Tx(ctx)
	if err != nil {
		return nil, err
	}
	return columnTypeCacheTx{tx.(*entsql.Tx)}, nil
}

type columnTypeCacheTx struct{ *entsql.Tx }

func (tx columnTypeCacheTx) Query(ctx context.Context, query string, args, into any) error {
	if err := tx.Tx.Query(ctx, query, args, into); err != nil {
		return err
	}
	rows := into.(*entsql.Rows)
	rows.ColumnScanner = &typedRows{ColumnScanner: rows.ColumnScanner}
	return nil
}

type typedRows struct {
	entsql.ColumnScanner
	types []*sql.ColumnType
}

func (r *typedRows) ColumnTypes() (_ []*sql.ColumnType, err error) {
	if r.types == nil {
		r.types, err = r.ColumnScanner.ColumnTypes()
	}
	return r.types, err
}
