package imports

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSorterOrdersByKeyThenLine(t *testing.T) {
	const textBytes = 200
	for _, count := range []int{0, 1, 500, 3 * runBytes / textBytes} {
		var s sorter
		var want, got []value
		for line := range count {
			key := fmt.Sprintf("券%d", rand.IntN(count))
			v := value{key, key + strings.Repeat("x", textBytes), line + 1}
			require.NoError(t, s.add(v))
			want = append(want, v)
		}
		require.Less(t, s.heldBytes, runBytes)
		require.NoError(t, s.each(func(v value) error {
			got = append(got, v)
			return nil
		}))
		s.close()
		slices.SortStableFunc(want, func(a, b value) int { return strings.Compare(a.key, b.key) })
		require.True(t, slices.Equal(want, got), "%d values", count)
	}
}
