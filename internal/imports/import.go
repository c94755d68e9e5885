package imports

import (
	"context"
	"io"

	"golang.org/x/text/encoding/htmlindex"

	"doorbuster/ent"
	"doorbuster/ent/upload"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/sheets"
	"doorbuster/internal/store/database"
)

// PreviewValues is how many values a Result shows.
const PreviewValues = 20

// A Request is a file to read, and how.
type Request struct {
	File   io.ReadSeeker
	DryRun bool
	// These may be nil. Encoding is a label of the WHATWG Encoding Standard.
	Column, Encoding, ProgressKey *string
}

// Result says what an import did, or what a dry run would do. A refused import has one too.
type Result struct {
	Added, Duplicates int
	Preview           []string
	sheets.Report
}

// A target is what a file is imported into: a voucher's pool or a campaign's list.
type target interface {
	headers() sheets.Headers
	table() stagedTable
	parse(cell sheets.Value) (value, *sheets.Problem)
	// findStored finds the stored rows that have these values' keys.
	findStored(ctx context.Context, values []value) (map[string]storedRow, error)
	// insert adds the values whose keys are free, and counts them.
	insert(ctx context.Context, tx *ent.Tx, uploadID int64, values []value) (int64, error)
	// activate takes the target's locks, makes room for n more rows and describes the change.
	activate(ctx context.Context, tx *ent.Tx, n int) (audit.Entry, error)
}

// A storedRow is a code or an invitation that the database already has.
type storedRow struct {
	id, uploadID int64
	state        upload.State
	// voucherID is 0 unless the key is a code of another voucher.
	voucherID int64
	text      string
}

// A job is one import under way.
type job struct {
	*Service
	target target
	dryRun bool
	lease  *lease
	pacer  pacer
	values sorter
	total  int
	result Result
}

// runImport reads a file, stages its new values under an upload like owner, and activates them all or none.
func (s *Service) runImport(ctx context.Context, who domain.Caller, to target, owner ent.Upload, in Request) (Result, error) {
	options, err := in.Options(to.headers())
	if err != nil {
		return Result{}, err
	}
	if err := s.running.Acquire(ctx, 1); err != nil {
		return Result{}, database.Explain(err)
	}
	defer s.running.Release(1)

	j := &job{Service: s, target: to, dryRun: in.DryRun, lease: &lease{db: s.DB, log: s.Log}}
	defer j.values.close()
	// A dry run writes nothing, unless its progress is to be seen from other servers.
	if owner.ProgressKey = in.ProgressKey; !in.DryRun || in.ProgressKey != nil {
		if err := j.lease.begin(ctx, owner); err != nil {
			return Result{}, err
		}
		defer j.lease.end(ctx)
	}
	err = j.run(ctx, who, in.File, options)
	if err != nil {
		j.result.Added = 0
	}
	return j.result, database.Explain(err)
}

// Options checks the request, and says how to read its file.
func (in Request) Options(headers sheets.Headers) (sheets.Options, error) {
	options := sheets.Options{Headers: headers}
	var problems domain.Problems
	if in.Column != nil {
		options.Column = *in.Column
		problems.Add(domain.CheckText("column", *in.Column, 0, domain.MaxNameChars))
	}
	if in.Encoding != nil {
		var err error
		if options.Encoding, err = htmlindex.Get(*in.Encoding); err != nil {
			problems.Add(domain.Invalid("encoding", "imports.unknownEncoding"))
		}
	}
	if in.ProgressKey != nil {
		problems.Add(checkProgressKey(*in.ProgressKey))
	}
	return options, problems.Err()
}

func (j *job) run(ctx context.Context, who domain.Caller, file io.ReadSeeker, options sheets.Options) error {
	if err := j.read(ctx, file, options); err != nil {
		return err
	}
	// A file past the limit is refused without further work.
	if problems := len(j.result.Problems); problems == 0 || problems < sheets.MaxProblems && j.total < sheets.MaxRows {
		j.lease.total.Store(int64(j.total))
		if err := j.stage(ctx); err != nil {
			return err
		}
	}
	if len(j.result.Problems) > 0 {
		return Refusal(j.result.Report)
	}
	if j.dryRun || j.result.Added == 0 {
		return nil
	}
	return j.DB.Tx(ctx, func(tx *ent.Tx) error {
		entry, err := j.target.activate(ctx, tx, j.result.Added)
		if err != nil {
			return err
		}
		if err := j.lease.save(ctx, tx, upload.StateActive); err != nil {
			return err
		}
		entry.Changes = entry.Changes.With("added", nil, j.result.Added).With("duplicates", nil, j.result.Duplicates)
		return audit.Record(ctx, tx, who, j.Clock.Now(), entry)
	})
}

// read gathers the file's values. It fails if the fault is with the whole file rather than a line.
func (j *job) read(ctx context.Context, file io.ReadSeeker, options sheets.Options) error {
	report, err := sheets.Read(ctx, file, options, func(cell sheets.Value) error {
		v, problem := j.target.parse(cell)
		if problem != nil {
			return problem
		}
		if j.total++; j.total <= PreviewValues {
			j.result.Preview = append(j.result.Preview, v.text)
		}
		return j.values.add(v)
	})
	if err != nil {
		return err
	}
	if len(report.Problems) > 0 && report.Problems[0].Line == 0 {
		return Refusal(report)
	}
	j.result.Report = report
	return nil
}

// Refusal is the error for a report that has problems.
func Refusal(report sheets.Report) error {
	first := report.Problems[0]
	if first.Line == 0 {
		return &domain.Error{Code: domain.InvalidInput, Field: []string{"file"}, Text: first.Message}
	}
	return domain.Invalid("file", "imports.nothingImported", "Line", first.Line, "Problem", first.Message)
}
