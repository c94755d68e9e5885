package domain

// Limits on lists.
const (
	MaxPageRows  = 500
	MaxCountRows = 100_000
)

// PageRequest asks for a page of a list that is ordered by ID, newest first. Rows that are added later get higher
// IDs or fill gaps, so following the pages gives each existing row once.
type PageRequest struct {
	First int
	// After is the last ID of the page before, or 0.
	After int64
}

// Page is part of a list.
type Page[T any] struct {
	Rows    []T
	HasNext bool
}

// PageOf makes a page from up to First+1 rows: the extra one only shows that there is more.
func PageOf[T any](rows []T, request PageRequest) Page[T] {
	if len(rows) > request.First {
		return Page[T]{rows[:request.First], true}
	}
	return Page[T]{rows, false}
}
