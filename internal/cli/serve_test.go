package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/testenv"
)

// printed gives the group in the last match of pattern.
func printed(t *testing.T, process *testenv.Process, pattern string) string {
	t.Helper()
	output, err := process.Output()
	require.NoError(t, err)
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(output, -1)
	require.NotEmpty(t, matches, "%s is not in %s", pattern, output)
	return matches[len(matches)-1][1]
}

func TestTheDemoPrintsThingsThatWorkAndMakesItsCampaignOnce(t *testing.T) {
	t.Parallel()
	process := testenv.Serve(t, "--demo")
	firstKey := printed(t, process, `--key (\S+)`)
	require.NoError(t, process.Stop())
	require.NoError(t, process.Start())
	s := apptest.Remote(t, process.URL(), printed(t, process, `--key (\S+)`))
	assert.Equal(t, domain.Unauthenticated, s.Bearer(firstKey).Do(`{ me { role } }`, nil).Code())

	campaigns := s.Anonymous().Must(`{ campaigns { nodes { id status vouchers { id } } } }`, nil)
	require.Equal(t, []string{"LIVE"}, campaigns.Strings("campaigns.nodes.*.status"))
	token := printed(t, process, `/sale/`+campaigns.String("campaigns.nodes.0.id")+`#token=(\S+)`)
	s.Bearer(token).Buy(campaigns.String("campaigns.nodes.0.vouchers.0.id"), "k").OK()

	paste := func(pattern string) string {
		output, err := exec.CommandContext(t.Context(), "sh", "-c", printed(t, process, pattern)).CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	if _, err := exec.LookPath("curl"); err == nil {
		assert.Contains(t, paste(`(curl .*\n.*\n.*)`), `"status":"CONFIRMED"`)
	}
	assert.Contains(t, paste(`(.* loadtest .*)`), "exactly 100 of 100 units were sold")

	s.Browser().Must(`mutation($token: String!) {
		createOwner(token: $token, name: "Owner", email: "owner@example.com", password: "correct horse battery") { userErrors { message } }
	}`, apptest.Vars{"token": printed(t, process, `/admin/setup#token=(\S+)`)})
	require.NoError(t, process.Restart())
	output, err := process.Output()
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(output, "/admin/setup"), "with an owner there is no link")
}

func TestSIGTERMFinishesThePurchasesInFlight(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	operate(t, 0, "migrate", "--data-dir", dir) // Or the key would come with a remark about the new shop.
	key := strings.TrimSpace(operate(t, 0, "key", "create", "--name", "test", "--role", "owner", "--data-dir", dir))
	process := testenv.Serve(t, "--data-dir", dir, "--log-format", "json")
	s := apptest.Remote(t, process.URL(), key)
	sale := s.Sale(nil, apptest.Vars{"stock": 1_000_000, "perBuyerLimit": 1000})
	held := s.Buyer("held")

	var shown, unsure atomic.Int64
	var crowd sync.WaitGroup
	var buyers []*apptest.Client
	for i := range 32 {
		buyers = append(buyers, s.Buyer(fmt.Sprint("buyer-", i)))
	}
	for _, buyer := range buyers {
		crowd.Go(func() {
			for n := 0; ; n++ {
				answer, err := buyer.Try(apptest.PurchaseMutation, apptest.Vars{"voucher": sale.VoucherID, "key": fmt.Sprint(n)})
				switch {
				case err != nil:
					return
				case answer.Code() == "":
					shown.Add(1)
				case answer.Code() == domain.Unavailable: // On a machine that is very busy.
					unsure.Add(1)
				}
			}
		})
	}
	apptest.Eventually(t, "the crowd is buying", func() bool { return shown.Load() > 100 })

	// The server asks for this purchase's body before the signal, and gets it once it has stopped listening.
	body, err := json.Marshal(apptest.Vars{"query": apptest.PurchaseMutation, "variables": apptest.Vars{"voucher": sale.VoucherID, "key": "k"}})
	require.NoError(t, err)
	conn, err := net.Dial("tcp", process.Addr())
	require.NoError(t, err)
	defer conn.Close() //nolint:errcheck // The server has closed it.
	require.NoError(t, conn.SetDeadline(time.Now().Add(apptest.Patience)))
	_, err = fmt.Fprintf(conn, "POST /graphql HTTP/1.1\r\nHost: test\r\nContent-Type: application/json\r\nAuthorization: %s\r\n"+
		"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n", held.Header.Get("Authorization"), len(body))
	require.NoError(t, err)
	replies := bufio.NewReader(conn)
	reply, err := http.ReadResponse(replies, nil)
	require.NoError(t, err)
	require.Equal(t, http.StatusContinue, reply.StatusCode)

	require.NoError(t, process.Signal(syscall.SIGTERM))
	crowd.Wait()
	_, err = conn.Write(body)
	require.NoError(t, err)
	reply, err = http.ReadResponse(replies, nil)
	require.NoError(t, err)
	text, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	assert.Contains(t, string(text), "CONFIRMED")
	require.NoError(t, process.Wait())
	assert.True(t, json.Valid([]byte(printed(t, process, `(.*"msg":"stopping".*)`))))

	require.NoError(t, process.Start())
	unseen := int64(1_000_000-s.Remaining(sale.VoucherID)) - shown.Load() - 1
	assert.True(t, 0 <= unseen && unseen <= unsure.Load(), "%d orders were stored and not shown", unseen)
}

func TestBadSettingsAreNamedAtTheStart(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close() //nolint:errcheck // Nothing used it.
	running := apptest.Embedded(t)
	for flags, cause := range map[string]string{
		"--database-url postgres://127.0.0.1:1/shop": "without --redis-url",
		"--redis-url redis://127.0.0.1:1":            "without --database-url",
		"--id-generator snowflake":                   "needs --worker-id",
		"--id-generator snowflake --worker-id 1024":  "--worker-id",
		"--cors-origin shop.example.com":             "--cors-origin",
		"--trusted-proxy balancer":                   "--trusted-proxy",
		"--public-url https://example.com/sale":      "--public-url",
		"--tls-cert cert.pem":                        "--tls-key",
		"--jwt-secret short":                         "--jwt-secret",
		"--max-subscriptions=0":                      "--max-subscriptions",
		"--listen " + taken.Addr().String():          "--listen",
		"--metrics-listen " + taken.Addr().String():  "--metrics-listen",

		"--data-dir " + running.App.Config.Database.DataDir: running.App.Config.Database.DataDir,
	} {
		ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
		command := exec.CommandContext(ctx, testenv.Binary(t), append([]string{"serve"}, strings.Fields(flags)...)...)
		command.Dir, command.Env = t.TempDir(), append(testenv.Environment(), "DOORBUSTER_LISTEN=127.0.0.1:0")
		output, err := command.CombinedOutput()
		cancel()
		assert.Error(t, err, flags)
		assert.Contains(t, string(output), cause, flags)
		assert.NotContains(t, string(output), "is ready", flags)
	}
	assert.Contains(t, operate(t, exitUsage, "--colour"), "unknown flag --colour")
}

func TestEveryFlagIsAnEnvironmentVariableAndTheFlagWins(t *testing.T) {
	t.Setenv("DOORBUSTER_CORS_ORIGIN", "https://a.example.com,https://b.example.com")
	t.Setenv("DOORBUSTER_NO_PLAYGROUND", "true")
	t.Setenv("DOORBUSTER_JWKS_URL", "https://id.example.com/keys")
	t.Setenv("DOORBUSTER_DB_MAX_CONNS", "7")
	t.Setenv("DOORBUSTER_BUYER_RATE", "7")
	// Compose files and unit files leave unused settings empty.
	for _, name := range []string{"WORKER_ID", "TRUSTED_PROXY", "DEMO", "LISTEN", "MAX_SUBSCRIPTIONS", "LOG_LEVEL"} {
		t.Setenv("DOORBUSTER_"+name, "")
	}
	dropEmptySettings()
	parser := newParser(&console{Out: io.Discard, Err: io.Discard})
	_, err := parser.Parse([]string{"--buyer-rate", "9"})
	require.NoError(t, err)
	serve := parser.Model.Target.Interface().(commands).Serve
	cfg := serve.config(nil)
	assert.Equal(t, []string{"https://a.example.com", "https://b.example.com"}, cfg.CORSOrigins)
	assert.True(t, cfg.NoPlayground)
	assert.Equal(t, "https://id.example.com/keys", cfg.JWKSURL)
	assert.Equal(t, 7, cfg.Database.MaxConns)
	assert.Equal(t, 9, cfg.BuyerRate)
	assert.Nil(t, cfg.WorkerID)
	assert.Equal(t, "127.0.0.1:8080", serve.Listen)
}

func TestTheManualHasEveryCommandAndFlag(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile(filepath.Join("..", "..", "docs", "settings.md"))
	require.NoError(t, err)
	for _, command := range newParser(&console{}).Model.Leaves(true) {
		name := command.Name
		if command.Parent.Type == kong.CommandNode {
			name = command.Parent.Name + " " + name
		}
		assert.True(t, strings.Contains(string(manual), "`"+name), name)
		for _, flag := range command.Flags {
			assert.True(t, strings.Contains(string(manual), "`--"+flag.Name), "%s --%s", name, flag.Name)
		}
	}
}

func TestMigrateVersionAndVerify(t *testing.T) {
	assert.Regexp(t, `^doorbuster \S+ \(go`, operate(t, 0, "version"))
	dir := t.TempDir()
	assert.Contains(t, operate(t, exitFailure, "verify", "--data-dir", dir), "there is no database")
	assert.Contains(t, operate(t, 0, "migrate", "--data-dir", dir), "up to date")
	assert.Contains(t, operate(t, 0, "verify", "--data-dir", dir), "orders checked: 0")

	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		stores := s.App.Config.Database
		verify := []string{"verify", "--data-dir=" + stores.DataDir, "--database-url=" + stores.URL}
		s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "k").OK()
		assert.Contains(t, operate(t, 0, verify...), "Everything adds up (vouchers checked: 1, orders checked: 1)")

		require.NoError(t, s.App.DB.Tx(t.Context(), func(tx *ent.Tx) error {
			return tx.Voucher.Update().AddRemaining(1).AddConfirmed(-1).Exec(t.Context()) // The unit is on sale again.
		}))
		assert.Regexp(t, `(?is)voucher.*problems found`, operate(t, exitFailure, verify...))
	})
}

func TestTheDemoNamesTheProgramAsItWasRun(t *testing.T) {
	assert.Equal(t, "go run .", programName("/tmp/go-build12/b001/exe/doorbuster"))
	assert.Equal(t, "./doorbuster", programName("./doorbuster"))
	assert.Equal(t, `'/opt/my shop/doorbuster'`, programName("/opt/my shop/doorbuster"))
}
