package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

// beside runs a command on a running shop's database, and gives what it printed on each stream.
func beside(t *testing.T, s *apptest.Shop, status int, input string, args ...string) (out, remarks string) {
	t.Helper()
	db := s.App.Config.Database
	var stdout, stderr strings.Builder
	got := run(t.Context(), append(args, "--data-dir", db.DataDir, "--database-url", db.URL),
		&console{In: strings.NewReader(input), Out: &stdout, Err: &stderr})
	require.Equal(t, status, got, stderr.String())
	return stdout.String(), stderr.String()
}

func TestAdminCommandsWorkBesideAServer(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		browser := s.Browser()
		signIn := func(password string) *apptest.Answer {
			return browser.Do(`mutation($p: String!) { signIn(email: "kim@example.com", password: $p) { me { role } userErrors { code } } }`, apptest.Vars{"p": password})
		}
		out, _ := beside(t, s, 0, "", "admin", "create", "--email", "Kim@example.com", "--name", "Kim")
		first := strings.TrimSuffix(out, "\n")
		assert.Equal(t, "OWNER", signIn(first).OK().String("signIn.me.role"))

		for cause, args := range map[string][]string{
			"already":         {"create", "--email", "kim@example.com"},
			"one of these":    {"create", "--email", "lee@example.com", "--role", "boss"},
			"at least 10":     {"reset-password", "--email", "kim@example.com", "--password-stdin"},
			"no such account": {"reset-password", "--email", "lee@example.com"},
		} {
			out, remarks := beside(t, s, exitFailure, "short\n", append([]string{"admin"}, args...)...)
			assert.Empty(t, out)
			assert.Contains(t, remarks, cause)
		}

		out, _ = beside(t, s, 0, "\ufeff two spaces kept \r\n", "admin", "reset-password", "--email", "KIM@example.com", "--password-stdin")
		assert.Empty(t, out)
		apptest.Eventually(t, "the old sign-in ends", func() bool { return browser.Must(`{ me { name } }`, nil).Get("me") == nil })
		assert.Equal(t, domain.InvalidInput, signIn(first).Code())
		signIn(" two spaces kept ").OK()
		assert.JSONEq(t, `[{"action":"staff.password_reset","actorKind":"system"},{"action":"staff.created","actorKind":"system"}]`,
			browser.Must(`{ auditLog { nodes { action actorKind } } }`, nil).JSON("auditLog.nodes"))
	})
}

func TestKeyCommandsWorkBesideAServer(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		out, _ := beside(t, s, 0, "", "key", "create", "--name", "Back\x1b[2Jend", "--role", "shop")
		require.Regexp(t, `^dbk_\w+\n$`, out)
		secret := strings.TrimSpace(out)
		assert.Equal(t, "SHOP", s.Bearer(secret).Must(`{ me { role } }`, nil).String("me.role"))

		_, remarks := beside(t, s, exitFailure, "", "key", "create", "--name", "Till", "--role", "cashier", "--merchant", "9")
		assert.Contains(t, remarks, "no such merchant")

		list, _ := beside(t, s, 0, "", "key", "list")
		lines := strings.Split(strings.TrimSpace(list), "\n")
		require.Len(t, lines, 2)
		assert.Contains(t, list, secret[:10]+"...")
		assert.NotContains(t, list, "\x1b")

		beside(t, s, 0, "", "key", "revoke", strings.Fields(lines[1])[0])
		apptest.Eventually(t, "the key stops", func() bool { return s.Bearer(secret).Do(`{ me { role } }`, nil).Code() == domain.Unauthenticated })
	})
}
