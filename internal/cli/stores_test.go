package cli

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestACommandSaysWhenItMakesANewShop(t *testing.T) {
	t.Parallel()
	for _, command := range [][]string{
		{"key", "create", "--name", "till", "--role", "cashier"}, {"admin", "create", "--email", "a@example.com"}, {"migrate"},
	} {
		dir := filepath.Join(t.TempDir(), "typo")
		require.Contains(t, operate(t, 0, append(command, "--data-dir", dir)...), "There was no shop in "+dir)
		require.NotContains(t, operate(t, 0, "migrate", "--data-dir", dir), "no shop")
	}
}
