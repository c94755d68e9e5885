package transport

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"unicode"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"
	"github.com/goccy/go-json"

	"doorbuster/graph/internal/operation"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/overload"
)

const (
	maxBodyBytes = 1 << 20
	// Anyone may have smallBodyBytes in memory. Only maxLargeBodies of the public's bodies and WebSocket messages may
	// go past that at once, so that unfinished ones cannot use up the server's memory.
	smallBodyBytes = 8 << 10
	maxLargeBodies = 16
)

var (
	errBodyTooLarge = domain.NewError(domain.TooComplex, "request.bodyTooLarge")
	errSlowBody     = badRequest("request.bodyTooSlow")
	errCutBody      = badRequest("request.bodyCutShort")
)

// readBody reads a body, a part of a form or a WebSocket message, and lends its text to decode.
func (r *request) readBody(ctx context.Context, body io.Reader, decode func(text []byte) error) error {
	buffer := newBuffer()
	defer recycle(buffer)
	if _, err := buffer.ReadFrom(io.LimitReader(body, smallBodyBytes+1)); err != nil {
		return readProblem(err)
	}
	if buffer.Len() <= smallBodyBytes {
		return decode(buffer.Bytes())
	}
	if !r.Identity.IsStaff() {
		if !overload.Take(ctx, r.server.largeBodies, overload.MaxWait) {
			return operation.ErrOverloaded
		}
		defer func() {
			r.server.Runner.Gate.Charge(ctx, r.ReadClass(), overload.CostOfReceiving(buffer.Len()))
			<-r.server.largeBodies
		}()
	}
	if _, err := buffer.ReadFrom(io.LimitReader(body, maxBodyBytes-smallBodyBytes)); err != nil {
		return readProblem(err)
	}
	if buffer.Len() > maxBodyBytes {
		return errBodyTooLarge
	}
	return decode(buffer.Bytes())
}

func readProblem(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return errSlowBody
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errFileTooLarge
	}
	return errCutBody
}

// sentParams are a GraphQL request as it was sent.
type sentParams struct {
	Query         string    `json:"query"`
	OperationName string    `json:"operationName"`
	Variables     sentValue `json:"variables"`
	Extensions    sentValue `json:"extensions"`
}

// sentValue is any JSON value, with every digit of its numbers.
type sentValue struct{ value any }

// UnmarshalJSON needs a Decoder for that, which would be slow on the query's long text.
func (s *sentValue) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(&s.value)
}

func decodeParams(text []byte) (*graphql.RawParams, error) {
	var sent sentParams
	if err := decodeJSON(text, &sent); err != nil {
		return nil, err
	}
	return sent.check()
}

func paramsInURL(values url.Values) (*graphql.RawParams, error) {
	sent := sentParams{Query: values.Get("query"), OperationName: values.Get("operationName")}
	for name, into := range map[string]*sentValue{"variables": &sent.Variables, "extensions": &sent.Extensions} {
		if text := values.Get(name); text != "" {
			if err := decodeJSON([]byte(text), into); err != nil {
				return nil, err
			}
		}
	}
	return sent.check()
}

func (s sentParams) check() (params *graphql.RawParams, err error) {
	params = &graphql.RawParams{Query: s.Query, OperationName: s.OperationName}
	if params.Variables, err = asObject("variables", s.Variables.value); err != nil {
		return nil, err
	}
	params.Extensions, err = asObject("extensions", s.Extensions.value)
	return params, err
}

// asObject also takes [], which is how PHP writes an empty object.
func asObject(name string, value any) (map[string]any, error) {
	if list, isList := value.([]any); value == nil || isList && len(list) == 0 {
		return nil, nil
	}
	object, isObject := value.(map[string]any)
	if !isObject {
		return nil, domain.Invalid(name, "request.wrongJSONType", "Field", name)
	}
	return object, nil
}

// decodeJSON's errors quote nothing, since the text may hold secrets.
func decodeJSON(text []byte, into any) error {
	text = bytes.TrimPrefix(text, []byte("\uFEFF")) // Windows tools write one.
	if !utf8.Valid(text) {
		return badRequest("request.notUTF8")
	}
	err := json.Unmarshal(bytes.TrimRightFunc(text, unicode.IsSpace), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return domain.Invalid(wrong.Field, "request.wrongJSONType", "Field", wrong.Field)
	}
	if err != nil {
		return badRequest("request.notJSON")
	}
	return nil
}
