package imports

import (
	"context"
	"database/sql"
	"unicode/utf8"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/ent/poolcode"
	"doorbuster/ent/upload"
	"doorbuster/ent/voucher"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/sheets"
	"doorbuster/internal/store/database"
)

// stateOfRow selects the state of a probed row's upload, in the same statement and so at the same instant.
const stateOfRow = "COALESCE((SELECT u.state FROM uploads AS u WHERE u.id = t.upload_id), 'ABANDONED')"

var (
	byCodeKey = []database.Column[value]{{Name: "code_key", Cell: func(v value) any { return &v.key }}}
	poolProbe = database.Probe[value]{
		Table: poolcode.Table, Keys: byCodeKey, Where: "t.code_key = %[1]s",
		Select: "t.code_key, t.code_text, t.voucher_id, t.id, t.upload_id, " + stateOfRow,
	}
	issuedProbe = database.Probe[value]{
		Table: order.Table, Keys: byCodeKey, Where: "t.code_key = %[1]s",
		Select: "t.code_key, COALESCE(t.code_text, ''), t.voucher_id",
	}
)

// Codes adds the codes in a file to a voucher's pool, each as one unit.
func (s *Service) Codes(ctx context.Context, who domain.Caller, voucherID int64, in Request) (Result, error) {
	v, err := database.FindVoucher(ctx, s.DB.Client, voucherID)
	if err != nil {
		return Result{}, err
	}
	if err := takesCodes(v); err != nil {
		return Result{}, err
	}
	result, err := s.runImport(ctx, who, pool{s, voucherID}, ent.Upload{CampaignID: v.CampaignID, VoucherID: &voucherID}, in)
	if !in.DryRun {
		s.Sales.Changed(voucherID) // Also after a failure, which may have committed.
	}
	return result, err
}

func takesCodes(v *ent.Voucher) error {
	if v.CodeSource != domain.Imported {
		return domain.NewError(domain.InvalidState, "imports.codesAreGenerated").At("voucherId")
	}
	return nil
}

// pool is one voucher's imported codes.
type pool struct {
	*Service
	voucherID int64
}

func (pool) headers() sheets.Headers { return sheets.CodeHeaders() }
func (pool) table() stagedTable      { return poolTable{} }

func (pool) parse(cell sheets.Value) (value, *sheets.Problem) {
	key := domain.CodeKey(cell.Text)
	if key == "" {
		return value{}, sheets.NewProblem(cell.Line, "imports.emptyCode", "Text", cell.Text)
	}
	if max(utf8.RuneCountInString(cell.Text), utf8.RuneCountInString(key)) > domain.MaxCodeChars {
		return value{}, sheets.NewProblem(cell.Line, "imports.codeTooLong", "Max", domain.MaxCodeChars)
	}
	return value{key, cell.Text, cell.Line}, nil
}

func (p pool) findStored(ctx context.Context, values []value) (map[string]storedRow, error) {
	found := map[string]storedRow{}
	keep := func(key string, h storedRow) {
		if h.voucherID == p.voucherID {
			h.voucherID = 0
		}
		if _, issued := found[key]; !issued {
			found[key] = h
		}
	}
	// Generated codes are in no pool, and an order keeps even a voided one.
	err := issuedProbe.Each(ctx, p.DB, p.DB.Client, values, func(rows *sql.Rows) error {
		key, h := "", storedRow{state: upload.StateActive}
		err := rows.Scan(&key, &h.text, &h.voucherID)
		h.text = domain.DisplayCode(key, h.text)
		keep(key, h)
		return err
	})
	if err != nil {
		return nil, err
	}
	return found, poolProbe.Each(ctx, p.DB, p.DB.Client, values, func(rows *sql.Rows) error {
		key, h := "", storedRow{}
		err := rows.Scan(&key, &h.text, &h.voucherID, &h.id, &h.uploadID, &h.state)
		keep(key, h)
		return err
	})
}

func (p pool) insert(ctx context.Context, tx *ent.Tx, uploadID int64, values []value) (int64, error) {
	return database.Table[value]{Name: poolcode.Table, Columns: []database.Column[value]{
		byCodeKey[0],
		{Name: poolcode.FieldCodeText, Cell: func(v value) any { return &v.text }},
		{Name: poolcode.FieldUploadID, Cell: func(value) any { return &uploadID }},
		{Name: poolcode.FieldVoucherID, Cell: func(value) any { return &p.voucherID }},
	}}.Insert(ctx, p.DB, tx, values, "ON CONFLICT DO NOTHING")
}

func (p pool) activate(ctx context.Context, tx *ent.Tx, n int) (audit.Entry, error) {
	locked, err := p.DB.LockVouchers(ctx, tx, voucher.ID(p.voucherID))
	if err != nil {
		return audit.Entry{}, err
	}
	if len(locked) == 0 {
		return audit.Entry{}, domain.NoVoucher("voucherId")
	}
	v := locked[0]
	if err := takesCodes(v); err != nil {
		return audit.Entry{}, err
	}
	entry := audit.Entry{Subject: "voucher", Verb: "codes_imported", ID: v.ID, Name: v.Title, CampaignID: v.CampaignID,
		Changes: audit.Changes{}.With("stock", v.Stock, v.Stock+n)}
	return entry, p.Sales.AddImportedUnits(ctx, tx, v, n)
}

type poolTable struct{}

// unused keeps a code that an order has taken from ever being deleted, and lets the partial index serve.
var unused = database.Literal("order_id IS NULL")

func (poolTable) rowsOf(ctx context.Context, client *ent.Client, uploadID, afterID int64) ([]int64, error) {
	return client.PoolCode.Query().Where(poolcode.UploadID(uploadID), poolcode.IDGT(afterID), unused).
		Order(poolcode.ByID()).Limit(batchRows).IDs(ctx)
}

func (poolTable) remove(ctx context.Context, tx *ent.Tx, uploadID int64, ids []int64) error {
	_, err := tx.PoolCode.Delete().Where(database.In(poolcode.FieldID, ids), belongsToUpload(uploadID), unused).Exec(ctx)
	return err
}
