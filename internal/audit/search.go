package audit

import (
	"context"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/auditentry"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/periodic"
	"doorbuster/internal/store/database"
)

const (
	indexInterval = time.Minute
	chunkRows     = 500
	// chunkPause leaves SQLite's one writer to the sale.
	chunkPause = 50 * time.Millisecond
)

// searchText is stored with each entry, because the databases cannot fold case and accents alike.
func searchText(actor, action string, subjectID int64, subjectName string, changes []domain.Change) string {
	words := []string{actor, action, subjectName}
	if subjectID != 0 {
		words = append(words, strconv.FormatInt(subjectID, 10))
	}
	for _, change := range changes {
		for _, text := range []*string{&change.Field, change.Old, change.New} {
			if text != nil {
				words = append(words, *text)
			}
		}
	}
	return domain.SearchKey(strings.Join(words, " "))
}

// Indexer adds the search text to entries that an earlier version of Doorbuster has written.
type Indexer struct {
	DB  *database.DB
	Log *slog.Logger
}

// Run works until ctx ends. It keeps looking, since a server of that version may still be running beside this one.
func (x Indexer) Run(ctx context.Context) error {
	periodic.Job{Every: indexInterval, Pass: x.pass, Log: x.Log, Failure: "cannot make old audit entries searchable"}.Run(ctx)
	return nil
}

func (x Indexer) pass(ctx context.Context) error {
	for {
		rows, err := x.DB.AuditEntry.Query().Where(auditentry.SearchTextIsNil()).
			Order(ent.Desc(auditentry.FieldID)).Limit(chunkRows).All(ctx)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			var subjectID int64
			if row.SubjectID != nil {
				subjectID = *row.SubjectID
			}
			row.SearchText = new(searchText(row.Actor, row.Action, subjectID, row.SubjectName, row.Changes))
		}
		if err := x.DB.Tx(ctx, func(tx *ent.Tx) error { return searchColumns.Update(ctx, x.DB, tx, rows) }); err != nil {
			return err
		}
		time.Sleep(chunkPause)
	}
}

var searchColumns = database.Table[*ent.AuditEntry]{Name: auditentry.Table, Columns: []database.Column[*ent.AuditEntry]{
	{Name: auditentry.FieldID, Cell: func(e *ent.AuditEntry) any { return &e.ID }},
	{Name: auditentry.FieldSearchText, Cell: func(e *ent.AuditEntry) any { return e.SearchText }},
}}
