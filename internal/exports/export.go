package exports

import (
	"context"
	"io"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/domain/messages"
	"doorbuster/internal/platform/sheets"
	"doorbuster/internal/platform/spool"
)

const (
	// buildTimeout bounds the wait for a turn and the snapshot together.
	buildTimeout = 15 * time.Minute
	// A client that takes longer than sendTimeout over sendBytes is dropped.
	sendTimeout = time.Minute
	sendBytes   = 256 << 10
)

// A report is one kind of export.
type report struct {
	// accessLike names a field of the schema. The staff who may use that field may fetch the report.
	accessLike string
	// title is a message's ID.
	title   string
	columns []column
	// prepare reads the parameters.
	prepare func(s *Service, who domain.Caller, p *params) source
	// nextSheet, if there is one, follows in a workbook. It takes the same parameters.
	nextSheet *report
}

// A source writes a report's rows from one view of the database.
type source func(ctx context.Context, view *ent.Client, write func(...sheets.Cell) error) error

type column struct {
	// header is a message's ID.
	header string
	width  int
}

var reports = map[string]report{
	"orders": ordersReport, "refunds": refundsReport, "ranking": rankingReport, "invited": invitedReport, "codes": codesReport,
	"settlement": settlementReport, "settlement-lines": settlementLinesReport,
}

var contentTypes = map[string]string{".csv": "text/csv; charset=utf-8", ".xlsx": sheets.XLSXContentType}

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if r.Method != http.MethodGet {
		w.Header().Set("Allow", http.MethodGet)
		refuse(w, r, http.StatusMethodNotAllowed, domain.NewError(domain.InvalidInput, "exports.needsGet"))
	} else if err := s.export(w, r); err != nil {
		s.fail(w, r, err)
	}
}

// export builds the whole file before it sends a byte. So the snapshot never waits on a client, a failure is an error
// status, and a download that is cut short falls short of its Content-Length.
func (s *Service) export(w http.ResponseWriter, r *http.Request) error {
	format := path.Ext(r.URL.Path)
	name := strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/export/"), format)
	kind, known := reports[name]
	if !known || contentTypes[format] == "" {
		return domain.NewError(domain.NotFound, "exports.unknown")
	}
	who, err := s.authorize(r, kind.accessLike)
	if err != nil {
		return err
	}
	p := readParams(r)
	lang, rows := p.language(), kind.prepare(s, who, p)
	if err := p.finish(); err != nil {
		return err
	}
	if !s.exports.TryAcquire(1) {
		return domain.NewError(domain.Busy, "exports.busy", "Max", maxExports)
	}
	defer s.exports.Release(1)

	file, err := spool.New()
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // It has been sent, or is not wanted.
	out, err := kind.start(file, format, lang)
	if err != nil {
		return err
	}
	if book, isWorkbook := out.(sheets.Workbook); isWorkbook && kind.nextSheet != nil {
		rows = rows.thenSheet(book, *kind.nextSheet, lang, kind.nextSheet.prepare(s, who, readParams(r)))
	}
	count, err := s.build(r.Context(), rows, out)
	if err != nil {
		return err
	}
	now := s.Clock.Now()
	entry := audit.Entry{Subject: "export", Verb: "downloaded", Name: name + format, Changes: p.audited().With("rows", nil, count)}
	if err := s.DB.Tx(r.Context(), func(tx *ent.Tx) error { return audit.Record(r.Context(), tx, who, now, entry) }); err != nil {
		return err
	}
	return send(w, file, name+now.Format("-20060102-150405Z")+format)
}

func (s *Service) authorize(r *http.Request, field string) (domain.Caller, error) {
	who, err := s.Auth.Identify(r)
	switch {
	case err != nil:
		return domain.Caller{}, err
	case who.Kind == domain.Anonymous:
		return domain.Caller{}, domain.NewError(domain.Unauthenticated, "exports.needsCredentials")
	case !who.IsStaff() || s.CheckAccess(who.Caller, field) != nil:
		return domain.Caller{}, domain.NewError(domain.Forbidden, "exports.notForRole")
	case who.ByCookie && slices.Contains([]string{"cross-site", "same-site"}, r.Header.Get("Sec-Fetch-Site")):
		return domain.Caller{}, domain.NewError(domain.Forbidden, "exports.foreignOrigin")
	}
	return who.Caller, nil
}

// thenSheet goes on with another report's rows, from the same view so that the two agree.
func (first source) thenSheet(book sheets.Workbook, next report, lang string, second source) source {
	return func(ctx context.Context, view *ent.Client, write func(...sheets.Cell) error) error {
		if err := first(ctx, view, write); err != nil {
			return err
		}
		if err := book.NextTable(messages.New(next.title).For(lang), next.headings(lang)); err != nil {
			return err
		}
		return second(ctx, view, write)
	}
}

func (r report) headings(lang string) []sheets.Column {
	columns := make([]sheets.Column, len(r.columns))
	for i, c := range r.columns {
		columns[i] = sheets.Column{Name: messages.New(c.header).For(lang), Width: c.width}
	}
	return columns
}

func (r report) start(file io.Writer, format, lang string) (sheets.Writer, error) {
	columns := r.headings(lang)
	if format == ".csv" {
		return sheets.NewCSV(file, columns)
	}
	return sheets.NewXLSX(file, messages.New(r.title).For(lang), columns)
}

func (s *Service) build(ctx context.Context, rows source, out sheets.Writer) (count int, err error) {
	ctx, cancel := context.WithTimeout(ctx, buildTimeout)
	defer cancel()
	if err := s.builds.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer s.builds.Release(1)
	err = s.DB.Snapshot(ctx, func(view *ent.Client) error {
		return rows(ctx, view, func(cells ...sheets.Cell) error {
			count++
			return out.Write(cells...)
		})
	})
	if err != nil {
		return 0, err
	}
	return count, out.Close()
}

func send(w http.ResponseWriter, file *spool.File, name string) error {
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
	control, whole := http.NewResponseController(w), io.NewSectionReader(file, 0, size)
	// Without deadlines the download only lacks this guard. The last one must not outlast the request.
	defer control.SetWriteDeadline(time.Time{}) //nolint:errcheck
	for err == nil {
		_ = control.SetWriteDeadline(time.Now().Add(sendTimeout))
		_, err = io.CopyN(w, whole, sendBytes)
	}
	return nil // The status has gone out. After a failure, net/http closes the connection short of the length.
}
