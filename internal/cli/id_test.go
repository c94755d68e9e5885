package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// operate runs a command that must end with the given status, and gives all that it printed.
func operate(t *testing.T, status int, args ...string) string {
	t.Helper()
	var output strings.Builder
	require.Equal(t, status, run(t.Context(), args, &console{Out: &output, Err: &output}), "%s", &output)
	return output.String()
}

func TestIDDecode(t *testing.T) {
	t.Parallel()
	require.Equal(t, "generator: redis\ntime:      2026-01-01T00:01:01Z\ncounter:   7\n",
		operate(t, 0, "id", "decode", fmt.Sprint(int64(61<<32|7))))
	require.Equal(t, "generator: snowflake\ntime:      2023-01-01T00:00:01.500Z\nworker:    67 (data centre 2, machine 3)\nsequence:  9\n",
		operate(t, 0, "id", "decode", "--id-generator", "snowflake", fmt.Sprint(int64(1500<<22|67<<12|9))))
	require.Contains(t, operate(t, 0, "id", "decode", "9223372036854775807"), "in the future")
	for _, bad := range []string{"1.23E+18", "9223372036854775808", "0", ""} {
		require.Contains(t, operate(t, exitFailure, "id", "decode", bad), "is not an order ID")
	}
}
