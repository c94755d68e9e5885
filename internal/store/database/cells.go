package database

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

// Lists are encoded here since pq.Array and encoding/json need each value boxed, and spell times and bytes in ways
// that the SQLite tables do not.
//
// A cell is a pointer to one value of a row: *string, *int, *int64, *bool, *time.Time, *[]byte or
// *json.RawMessage. Nil is NULL. Unlike the value itself, a pointer goes into an interface without an allocation.

func postgresType(cell any) string {
	switch cell.(type) {
	case *string:
		return "text"
	case *int, *int64:
		return "int8"
	case *bool:
		return "bool"
	case *time.Time:
		return "timestamptz"
	case *[]byte:
		return "bytea"
	case *json.RawMessage:
		return "jsonb"
	}
	panic(fmt.Sprintf("database: a cell cannot be a %T", cell))
}

func equalCells(a, b any) bool {
	switch a := a.(type) {
	case *string:
		return samePointee(a, b.(*string))
	case *int:
		return samePointee(a, b.(*int))
	case *int64:
		return samePointee(a, b.(*int64))
	case *bool:
		return samePointee(a, b.(*bool))
	case *time.Time:
		return samePointee(a, b.(*time.Time))
	case *[]byte:
		return bytes.Equal(*a, *b.(*[]byte))
	case *json.RawMessage:
		return bytes.Equal(*a, *b.(*json.RawMessage))
	}
	return false
}

func samePointee[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }

// parameter is a cell as a statement's argument.
func parameter(cell any) any {
	switch v := cell.(type) {
	case *[]byte:
		if *v == nil {
			return nil // The drivers would store an empty value.
		}
	case *json.RawMessage:
		return string(*v)
	}
	return cell
}

// encodeList writes n cells as a PostgreSQL array or, for SQLite, a JSON array.
func encodeList(postgres bool, n int, cell func(i int) any) string {
	const bytesPerCell = 24
	brackets := "[]"
	if postgres {
		brackets = "{}"
	}
	list := append(make([]byte, 0, 2+n*bytesPerCell), brackets[0])
	for i := range n {
		if i > 0 {
			list = append(list, ',')
		}
		list = appendCell(list, postgres, cell(i))
	}
	return string(append(list, brackets[1]))
}

func appendCell(list []byte, postgres bool, cell any) []byte {
	switch v := cell.(type) {
	case *string:
		if v != nil {
			return appendQuoted(list, postgres, *v)
		}
	case *int:
		if v != nil {
			return strconv.AppendInt(list, int64(*v), 10)
		}
	case *int64:
		if v != nil {
			return strconv.AppendInt(list, *v, 10)
		}
	case *bool:
		if v != nil {
			return strconv.AppendBool(list, *v)
		}
	case *time.Time:
		if v != nil && postgres {
			return v.UTC().AppendFormat(list, time.RFC3339Nano)
		} else if v != nil {
			return strconv.AppendInt(list, v.UnixMicro(), 10)
		}
	case *json.RawMessage:
		return appendQuoted(list, postgres, string(*v))
	case *[]byte:
		if *v != nil {
			if list = append(list, '"'); postgres {
				list = append(list, `\\x`...)
			}
			return append(hex.AppendEncode(list, *v), '"')
		}
	}
	return append(list, "null"...)
}

func appendQuoted(list []byte, postgres bool, text string) []byte {
	list = append(list, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			list = append(list, '\\', c)
		case c < ' ' && !postgres:
			list = fmt.Appendf(list, `\u%04x`, c)
		default:
			list = append(list, c)
		}
	}
	return append(list, '"')
}
