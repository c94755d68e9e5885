package graph

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"unicode/utf8"

	"doorbuster/internal/domain"
)

// params are a GraphQL request as it was sent.
type params struct {
	Query         string      `json:"query"`
	OperationName string      `json:"operationName"`
	Variables     variableMap `json:"variables"`
}

// variableMap also reads [], which is how PHP writes an empty object.
type variableMap map[string]any

func (v *variableMap) UnmarshalJSON(text []byte) error {
	if string(text) == "[]" {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(v))
}

func readParams(body io.Reader) (params, error) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer recycle(buffer)
	if err := readBody(buffer, body); err != nil {
		return params{}, err
	}
	if p, ok := parsePlain(buffer.Bytes()); ok {
		return p, nil
	}
	var p params
	err := decodeJSON(buffer.Bytes(), &p)
	return p, err
}

func readBody(buffer *bytes.Buffer, body io.Reader) error {
	if _, err := buffer.ReadFrom(io.LimitReader(body, maxBodyBytes+1)); err != nil {
		return readProblem(err)
	}
	if buffer.Len() > maxBodyBytes {
		return errBodyTooLarge
	}
	return nil
}

// decodeJSON keeps every digit of a number. Its errors quote nothing, since the text may hold secrets.
func decodeJSON(text []byte, into any) error {
	text = bytes.TrimPrefix(text, []byte("\uFEFF")) // Windows tools write one.
	if !utf8.Valid(text) {
		return badRequest("request.notUTF8")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return domain.Invalid(wrong.Field, "request.wrongJSONType", "Field", wrong.Field)
	}
	if err != nil || len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return badRequest("request.notJSON")
	}
	return nil
}

func readProblem(err error) error {
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return errSlowBody
	case isType[*http.MaxBytesError](err):
		return errFileTooLarge
	}
	return errCutBody
}
