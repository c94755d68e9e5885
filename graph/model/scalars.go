// Package model holds the API's types that are neither table rows nor shared vocabulary.
package model

import (
	"encoding/json"
	"io"
	"strconv"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"doorbuster/internal/domain"
)

// MarshalID writes an ID as a string, since JSON numbers past 2^53 get rounded.
func MarshalID(id int64) graphql.Marshaler {
	return graphql.WriterFunc(func(w io.Writer) {
		_, _ = w.Write(append(strconv.AppendInt(append(make([]byte, 0, 21), '"'), id, 10), '"'))
	})
}

// UnmarshalID reads an ID from a string or, as GraphQL allows, an integer.
func UnmarshalID(value any) (int64, error) {
	var text string
	switch v := value.(type) {
	case string:
		text = v
	case json.Number:
		text = v.String()
	case int64:
		text = strconv.FormatInt(v, 10)
	}
	id, problem := domain.ParseID(text)
	if problem != nil {
		return 0, problem
	}
	return id, nil
}

// MarshalDateTime writes an instant in UTC.
func MarshalDateTime(t time.Time) graphql.Marshaler {
	return graphql.WriterFunc(func(w io.Writer) {
		_, _ = w.Write(append(t.UTC().AppendFormat(append(make([]byte, 0, 32), '"'), time.RFC3339Nano), '"'))
	})
}

// UnmarshalDateTime reads an instant that has an offset.
func UnmarshalDateTime(value any) (time.Time, error) {
	text, _ := value.(string)
	t, problem := domain.ParseTime(text)
	if problem != nil {
		return t, problem
	}
	return t, nil
}
