package graph

import (
	"context"
	"encoding/base64"
	"strconv"
	"strings"

	"doorbuster/graph/model"
	"doorbuster/internal/domain"
)

// list names a kind of list, so that one kind's cursor is refused by another.
type list string

func (l list) cursor(key string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(string(l) + ":" + key))
}

// keyAfter checks the paging arguments, and gives the key in the cursor, or "" without one.
func (l list) keyAfter(first int, after *string) (string, error) {
	if problem := domain.CheckRange("first", first, 0, domain.MaxPageRows); problem != nil {
		return "", problem
	}
	if after == nil {
		return "", nil
	}
	text, err := base64.RawURLEncoding.DecodeString(*after)
	key, ours := strings.CutPrefix(string(text), string(l)+":")
	if err != nil || !ours || domain.CheckText("after", key, 1, domain.MaxBuyerIDBytes) != nil {
		return "", badCursor()
	}
	return key, nil
}

// page reads the paging arguments of a list that is ordered by ID.
func (l list) page(first int, after *string) (domain.PageRequest, error) {
	key, err := l.keyAfter(first, after)
	if err != nil || key == "" {
		return domain.PageRequest{First: first}, err
	}
	id, problem := domain.ParseID(key)
	if problem != nil || id == 0 {
		return domain.PageRequest{}, badCursor()
	}
	return domain.PageRequest{First: first, After: id}, nil
}

func badCursor() error {
	return domain.Invalid("after", "request.wrongCursor")
}

func idKey(id int64) string { return strconv.FormatInt(id, 10) }

// connect dresses a page as a connection. Count runs only if the client asks for totalCount.
func connect[T any](l list, page domain.Page[T], after *string, key func(T) string, count func(context.Context) (*int, error)) *model.Connection[T] {
	c := &model.Connection[T]{Nodes: page.Rows, Count: count, PageInfo: model.PageInfo{HasNextPage: page.HasNext, HasPreviousPage: after != nil}}
	for _, row := range page.Rows {
		c.Edges = append(c.Edges, &model.Edge[T]{Cursor: l.cursor(key(row)), Node: row})
	}
	if n := len(c.Edges); n > 0 {
		c.PageInfo.StartCursor, c.PageInfo.EndCursor = &c.Edges[0].Cursor, &c.Edges[n-1].Cursor
	}
	return c
}
