package releases

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/testenv"
	"doorbuster/internal/testing/webhooktest"
)

// Each part of the interface is described as a list of facts, one to a line. An addition only adds lines, so a line
// of a release's that is missing today is something removed or changed.

func missingFrom(today, released []string) []string {
	present := map[string]bool{}
	for _, line := range today {
		present[line] = true
	}
	return slices.DeleteFunc(slices.Clone(released), func(line string) bool { return present[line] })
}

func requireKept(t *testing.T, file string, today []string) {
	t.Helper()
	for _, release := range releaseFolders(t) {
		text := readFile(t, release, file)
		if filepath.Ext(file) == ".gz" {
			packed, err := gzip.NewReader(bytes.NewReader(text))
			require.NoError(t, err)
			text, err = io.ReadAll(packed)
			require.NoError(t, err)
		}
		if lost := missingFrom(today, strings.Split(strings.TrimSpace(string(text)), "\n")); len(lost) > 0 {
			t.Errorf("removed or changed since %s:\n%s", filepath.Base(release), strings.Join(lost, "\n"))
		}
	}
}

func moduleRoot(t *testing.T) string {
	root, err := testenv.ModuleRoot()
	require.NoError(t, err)
	return root
}

func TestTheSchemaOnlyGrows(t *testing.T) {
	t.Parallel()
	requireKept(t, "schema.txt", schemaFacts(t, moduleRoot(t)))
}

func TestCommandsAndFlagsOnlyGrow(t *testing.T) {
	t.Parallel()
	requireKept(t, "flags.txt", flagFacts(t, testenv.Binary(t)))
}

func TestRoutesAndWebhookBodiesOnlyGrow(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	k := fillShop(t, s, webhooktest.Start(t).URL, s.Clock.Advance)
	requireKept(t, "routes.txt", routeFacts(s, k))
	requireKept(t, "webhooks.txt", webhookFacts(t, s, k))
}

func schemaFacts(t *testing.T, root string) (facts []string) {
	files, err := filepath.Glob(filepath.Join(root, "graph", "*.graphqls"))
	require.NoError(t, err)
	var sources []*ast.Source
	for _, file := range files {
		sources = append(sources, &ast.Source{Name: file, Input: string(readFile(t, file))})
	}
	schema, err := gqlparser.LoadSchema(sources...)
	require.NoError(t, err)

	// What must be given is one fact, since a new required input breaks every caller.
	describeInputs := func(owner string, inputs ast.ArgumentDefinitionList) {
		var required []string
		for _, input := range inputs {
			facts = append(facts, fmt.Sprintf("%s(%s: %s = %s)", owner, input.Name, input.Type, input.DefaultValue))
			if input.Type.NonNull && input.DefaultValue == nil {
				required = append(required, input.Name)
			}
		}
		slices.Sort(required)
		facts = append(facts, fmt.Sprint(owner, " requires ", required))
	}
	for name, definition := range schema.Types {
		if definition.BuiltIn {
			continue
		}
		facts = append(facts, name+" is "+string(definition.Kind))
		for _, value := range definition.EnumValues {
			facts = append(facts, name+"."+value.Name)
		}
		var inputs ast.ArgumentDefinitionList
		for _, field := range definition.Fields {
			if definition.Kind == ast.InputObject {
				inputs = append(inputs, &ast.ArgumentDefinition{Name: field.Name, Type: field.Type, DefaultValue: field.DefaultValue})
				continue
			}
			facts = append(facts, fmt.Sprintf("%s.%s: %s", name, field.Name, field.Type))
			describeInputs(name+"."+field.Name, field.Arguments)
		}
		if len(inputs) > 0 {
			describeInputs(name, inputs)
		}
	}
	return facts
}

var (
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*(?: [a-z][a-z-]*)*)((?: \S+)*)$`)
	flagInHelp    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+(?:=(?:\d+|"[^"]*"))?)|(\$DOORBUSTER_\w+|\(default:[^)]*\))`)
)

// flagFacts has each command with what it requires, and its flags, their defaults and their variables.
func flagFacts(t *testing.T, binary string) (facts []string) {
	help := func(command string) string {
		text, err := exec.CommandContext(t.Context(), binary, append(strings.Fields(command), "--help")...).Output()
		require.NoError(t, err, command)
		return string(text)
	}
	for _, command := range commandInHelp.FindAllStringSubmatch(help(""), -1) {
		facts = append(facts, command[1]+strings.TrimSuffix(command[2], " [flags]"))
		for _, flag := range flagInHelp.FindAllStringSubmatch(help(command[1]), -1) {
			facts = append(facts, command[1]+" has "+strings.Join(strings.Fields(flag[1]+flag[2]), " "))
		}
	}
	return facts
}

// routeFacts has each route's status and type for a stranger and for the owner, the exports' columns and the metrics.
func routeFacts(s *apptest.Shop, k keepsakes) (facts []string) {
	owner := s.Bearer(k.OwnerKey)
	for _, path := range []string{
		"/", "/admin", "/admin/orders", "/sale/1", "/sale/1/", "/playground", "/healthz", "/readyz", "/metrics",
		"/graphql?query=%7BserverTime%7D", "/export/orders.csv", "/export/orders.xlsx", "/export/ranking.csv?voucherId=" + k.Draw.VoucherID,
		"/export/invited.csv?campaignId=" + k.Pooled.CampaignID, "/export/invited.xlsx?campaignId=" + k.Pooled.CampaignID,
	} {
		for who, client := range map[string]*apptest.Client{"anyone": s.Anonymous(), "owner": owner} {
			answer := client.Get(path)
			kind, _, _ := strings.Cut(answer.Header.Get("Content-Type"), ";")
			facts = append(facts, fmt.Sprintf("GET %s by %s: %d %s", path, who, answer.Status, kind))
			if kind == "text/csv" && answer.Status == http.StatusOK {
				header, _, _ := strings.Cut(answer.Body, "\n")
				for i, column := range strings.Split(strings.Trim(header, "\ufeff\r"), ",") {
					facts = append(facts, fmt.Sprintf("GET %s column %d: %s", path, i+1, column))
				}
			}
		}
	}
	return append(facts, regexp.MustCompile(`TYPE doorbuster_\w+ \w+`).FindAllString(owner.Get("/metrics").Body, -1)...)
}

// webhookFacts has every value of every event that fillShop causes, or its type where it differs from run to run.
func webhookFacts(t *testing.T, s *apptest.Shop, k keepsakes) (facts []string) {
	varies := regexp.MustCompile(`\.(id|code|reference|version)$`)
	var describe func(path string, value any)
	describe = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for name, member := range value {
				describe(path+"."+name, member)
			}
		case []any:
			facts = append(facts, path+": a list")
			for _, item := range value {
				describe(path+"[]", item)
			}
		default:
			text := fmt.Sprintf("%T %[1]v", value)
			if _, err := time.Parse(time.RFC3339, fmt.Sprint(value)); err == nil {
				text = "a time"
			} else if varies.MatchString(path) {
				text = fmt.Sprintf("%T", value)
			}
			facts = append(facts, path+": "+text)
		}
	}
	for _, body := range deliveryBodies(s, k) {
		var event map[string]any
		require.NoError(t, json.Unmarshal([]byte(body), &event))
		describe(fmt.Sprint(event["type"], " "), event)
	}
	return facts
}
