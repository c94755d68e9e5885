package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/graph/internal/access"
	"doorbuster/graph/internal/operation"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/spool"
)

const (
	maxFileBytes = 100 << 20
	// maxFormBytes leaves room for the parts before the file.
	maxFormBytes = maxFileBytes + 3*maxBodyBytes

	// uploadTimeout bounds sending a file, and then again working through it.
	uploadTimeout = 30 * time.Minute
	// uploadSilence is the longest pause in sending.
	uploadSilence = 30 * time.Second
)

var (
	errFileTooLarge = domain.NewError(domain.TooComplex, "request.fileTooLarge").At("file")
	errForm         = badRequest("request.wrongUploadParts")
)

// serveUpload follows the GraphQL multipart request specification, for one file. It checks the caller before it
// reads anything, and the operation before it reads the file, so that a stranger cannot fill the disk.
func (r *request) serveUpload(ctx context.Context, w http.ResponseWriter) {
	control := http.NewResponseController(w)
	call, file, err := r.readUpload(ctx, control)
	if err != nil {
		r.reject(ctx, w, statusOf(err), err)
		return
	}
	defer file.Close() //nolint:errcheck // Nothing in it is wanted any more.
	_ = control.SetWriteDeadline(time.Now().Add(uploadTimeout + sendTimeout))
	r.answer(w, r.server.Runner.Execute(ctx, call, uploadTimeout))
}

func (r *request) readUpload(ctx context.Context, control *http.ResponseController) (*operation.Call, *spool.File, error) {
	form, err := r.openForm(control)
	if err != nil {
		return nil, nil, err
	}
	var params *graphql.RawParams
	var places map[string][]string
	err = r.readPart(ctx, form, "operations", func(text []byte) (err error) {
		params, err = decodeParams(text)
		return err
	})
	if err == nil {
		err = r.readPart(ctx, form, "map", func(text []byte) error { return decodeJSON(text, &places) })
	}
	if err != nil {
		return nil, nil, err
	}
	part, err := form.NextPart()
	if err != nil || len(places) != 1 || len(places[part.FormName()]) == 0 || params.Variables == nil {
		return nil, nil, errForm
	}
	var variables []string
	upload := graphql.Upload{Filename: part.FileName(), ContentType: part.Header.Get("Content-Type")}
	for _, place := range places[part.FormName()] {
		name, ok := strings.CutPrefix(place, "variables.")
		if !ok {
			return nil, nil, errForm
		}
		params.Variables[name], variables = upload, append(variables, name)
	}
	call, err := r.server.Runner.Prepare(ctx, params)
	if err != nil {
		return nil, nil, err
	}
	if !call.Is(ast.Mutation) {
		return nil, nil, badRequest("request.fileNeedsMutation")
	}

	file, err := spool.New()
	if err != nil {
		return nil, nil, diskProblem(err)
	}
	if upload.Size, err = spoolPart(file, part, form); err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	upload.File = file
	for _, name := range variables {
		call.SetFile(name, upload)
	}
	return call, file, nil
}

func (r *request) openForm(control *http.ResponseController) (*multipart.Reader, error) {
	if err := r.identify(); err != nil {
		return nil, err
	}
	_, options, _ := mime.ParseMediaType(r.Header("Content-Type"))
	switch {
	case r.Identity.Kind == domain.Anonymous:
		return nil, domain.NewError(domain.Unauthenticated, "request.uploadNeedsCredentials")
	case !access.MayUpload(r.server.Runner.Schema.Schema(), r.Identity.Caller):
		return nil, domain.NewError(domain.Forbidden, "request.uploadNotAllowed")
	case r.HTTP.ContentLength > maxFormBytes:
		return nil, errFileTooLarge
	case options["boundary"] == "":
		return nil, errForm
	}
	body := &pacedReader{http.MaxBytesReader(nil, r.HTTP.Body, maxFormBytes), control, time.Now().Add(uploadTimeout)}
	_ = control.SetWriteDeadline(body.end.Add(sendTimeout))
	return multipart.NewReader(body, options["boundary"]), nil
}

func (r *request) readPart(ctx context.Context, form *multipart.Reader, name string, decode func([]byte) error) error {
	part, err := form.NextPart()
	if err != nil || part.FormName() != name {
		return errForm
	}
	return r.readBody(ctx, part, decode)
}

// spoolPart copies the form's last part to file, and rewinds it.
func spoolPart(file *spool.File, part io.Reader, form *multipart.Reader) (int64, error) {
	size, err := io.Copy(file, io.LimitReader(part, maxFileBytes+1))
	_, onDisk := errors.AsType[*fs.PathError](err)
	switch {
	case onDisk:
		return 0, diskProblem(err)
	case err != nil:
		return 0, readProblem(err)
	case size > maxFileBytes:
		return 0, errFileTooLarge
	}
	if _, err := form.NextPart(); err != io.EOF { //nolint:errorlint // A wrapped EOF means a form that was cut short.
		return 0, errForm
	}
	_, err = file.Seek(0, io.SeekStart)
	return size, err
}

func diskProblem(cause error) error {
	problem := domain.NewError(domain.Unavailable, "request.cannotKeepFile")
	problem.Cause = fmt.Errorf("keep an upload: %w", cause)
	return problem
}

// pacedReader replaces the server's short deadline for a whole request with one for each read.
type pacedReader struct {
	body    io.Reader
	control *http.ResponseController
	end     time.Time
}

func (p *pacedReader) Read(into []byte) (int, error) {
	_ = p.control.SetReadDeadline(time.Now().Add(min(uploadSilence, time.Until(p.end))))
	n, err := p.body.Read(into)
	if err == io.EOF { //nolint:errorlint // Readers give it bare.
		_ = p.control.SetReadDeadline(time.Time{}) // The server would take its passing for a client that has gone.
	}
	return n, err
}
