// Package graphtest builds queries for tests. It is apart from apptest, which graph's own tests cannot import.
package graphtest

import (
	"fmt"
	"strings"
)

// AliasedTimes selects field n times, each under an alias of its own.
func AliasedTimes(n int, field string) string {
	var fields strings.Builder
	for i := range n {
		fmt.Fprintf(&fields, "a%d: %s ", i, field)
	}
	return fields.String()
}
