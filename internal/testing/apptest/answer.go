package apptest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"doorbuster/internal/domain"
)

// Answer is a response. A path into its data is keys and indexes with dots between: "campaign.vouchers.0.id".
// A * stands for every item of a list. What is missing reads as null, and null as the zero value.
type Answer struct {
	Status int
	Header http.Header
	Body   string
	// Errors are the top-level errors, and UserErrors those of every root field.
	Errors, UserErrors []Problem

	t    testing.TB
	data any
}

// Problem is a top-level error or a userError.
type Problem struct {
	Code    domain.Code
	Message string
	// Field has dots between its parts.
	Field string
}

func newAnswer(t testing.TB, body []byte) *Answer {
	a := &Answer{t: t, Body: string(body)}
	var whole any
	_ = json.Unmarshal(body, &whole) // Not every route answers in JSON.
	a.data = find(whole, "data")
	for _, item := range asList(find(whole, "errors")) {
		a.Errors = append(a.Errors, newProblem(item, find(item, "extensions")))
	}
	roots, _ := a.data.(map[string]any)
	for _, root := range roots {
		for _, item := range asList(find(root, "userErrors")) {
			a.UserErrors = append(a.UserErrors, newProblem(item, item))
		}
	}
	return a
}

func newProblem(item, details any) Problem {
	return Problem{
		Code:    domain.Code(asString(find(details, "code"))),
		Message: asString(find(item, "message")),
		Field:   strings.Join(asStrings(find(details, "field")), "."),
	}
}

// Problem is the first top-level error, or else the first userError, or else the zero value.
func (a *Answer) Problem() Problem {
	for _, list := range [][]Problem{a.Errors, a.UserErrors} {
		if len(list) > 0 {
			return list[0]
		}
	}
	return Problem{}
}

// Code is the code of Problem: "" if all went well.
func (a *Answer) Code() domain.Code { return a.Problem().Code }

// OK stops the test unless the answer has data and no problem.
func (a *Answer) OK() *Answer {
	a.t.Helper()
	if a.data == nil || len(a.Errors)+len(a.UserErrors) > 0 {
		a.t.Fatalf("the operation failed: %s", a.Body)
	}
	return a
}

// Get gives the value at a path as encoding/json decodes it.
func (a *Answer) Get(path string) any { return find(a.data, path) }

// String gives the value at a path as text.
func (a *Answer) String(path string) string { return asString(a.Get(path)) }

// Strings gives the list at a path as texts.
func (a *Answer) Strings(path string) []string { return asStrings(a.Get(path)) }

// Len gives the length of the list at a path.
func (a *Answer) Len(path string) int { return len(asList(a.Get(path))) }

// Bool reports whether the value at a path is true.
func (a *Answer) Bool(path string) bool { return a.Get(path) == true }

// Int gives the number at a path.
func (a *Answer) Int(path string) int { return int(a.ID(path)) }

// ID gives the ID at a path as the database holds it.
func (a *Answer) ID(path string) int64 {
	id, _ := strconv.ParseInt(a.String(path), 10, 64)
	return id
}

// Time gives the instant at a path.
func (a *Answer) Time(path string) time.Time {
	t, _ := time.Parse(time.RFC3339Nano, a.String(path))
	return t
}

// JSON gives the value at a path as JSON, with its keys sorted.
func (a *Answer) JSON(path string) string {
	text, _ := json.Marshal(a.Get(path)) // It came from JSON.
	return string(text)
}

func find(value any, path string) any {
	if path == "" {
		return value
	}
	key, rest, _ := strings.Cut(path, ".")
	switch v := value.(type) {
	case map[string]any:
		return find(v[key], rest)
	case []any:
		if key == "*" {
			each := make([]any, len(v))
			for i, item := range v {
				each[i] = find(item, rest)
			}
			return each
		}
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(v) {
			return find(v[i], rest)
		}
	}
	return nil
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}

func asString(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func asStrings(value any) []string {
	var texts []string
	for _, item := range asList(value) {
		texts = append(texts, asString(item))
	}
	return texts
}
