package messages

import (
	"encoding/json"
	"go/ast"
	goparser "go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCallerChoosesTheLanguage(t *testing.T) {
	text := New("common.tooShort", "Min", 8)
	for _, header := range []string{"", "fr", "en-GB,zh;q=0.5", ";;", strings.Repeat("zh,", 100)} {
		assert.Equal(t, "Use at least 8 characters.", text.For(header), header)
	}
	for _, header := range []string{"zh", "zh-TW", "fr,zh-CN;q=0.8,en;q=0.5"} {
		assert.Equal(t, "至少需要 8 个字符。", text.For(header), header)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	assert.Contains(t, New("sheets.totalsRow", "Text", "{{.Max}} <b>\u200b").String(), `"{{.Max}} <b>\u200b" looks like`)
}

func TestANewLanguageIsNewFiles(t *testing.T) {
	folder := fstest.MapFS{"catalogues/imports.art.json": {Data: []byte(
		`{"imports.nothingImported": "Zork {{.Line}}: {{.Problem}}", "sheets.noValues": "Blorp."}`)}}
	paths, err := fs.Glob(files, "catalogues/*")
	require.NoError(t, err)
	for _, path := range paths {
		data, err := fs.ReadFile(files, path)
		require.NoError(t, err)
		folder[path] = &fstest.MapFile{Data: data}
	}
	catalogue, err := Load(folder)
	require.NoError(t, err)

	lang := catalogue.Pick("fr, art-US;q=0.9, en;q=0.5")
	assert.Equal(t, "Zork 3: Blorp.", catalogue.Say(New("imports.nothingImported", "Line", 3, "Problem", New("sheets.noValues")), lang))
	assert.Equal(t, "The sale has ended.", catalogue.Say(New("sales.ended"), lang), "what is not translated yet is in English")
}

var placeholder = regexp.MustCompile(`\{\{(?:quote )?\.(\w+)\}\}`)

// placeholdersIn gives, for each message of a language, the sorted names of its placeholders.
func placeholdersIn(t *testing.T, lang string) map[string][]string {
	paths, err := fs.Glob(files, "catalogues/*."+lang+".json")
	require.NoError(t, err)
	all := map[string][]string{}
	for _, path := range paths {
		data, err := fs.ReadFile(files, path)
		require.NoError(t, err)
		var sentences map[string]string
		require.NoError(t, json.Unmarshal(data, &sentences), path)
		for id, sentence := range sentences {
			names := []string{}
			for _, match := range placeholder.FindAllStringSubmatch(sentence, -1) {
				names = append(names, match[1])
			}
			assert.NotContains(t, placeholder.ReplaceAllString(sentence, ""), "{{", id)
			assert.NotContains(t, all, id, "defined twice")
			slices.Sort(names)
			all[id] = slices.Compact(names)
		}
	}
	return all
}

func TestEveryLanguageHasEveryMessage(t *testing.T) {
	require.Contains(t, Languages(), "zh")
	for _, lang := range Languages() {
		assert.Equal(t, placeholdersIn(t, English), placeholdersIn(t, lang), lang)
	}
}

// The compiler cannot see a misspelt ID or placeholder, so this test reads the source.
func TestTheCodeAndTheCataloguesAgree(t *testing.T) {
	english := placeholdersIn(t, English)
	unused := maps.Clone(english)
	positions := token.NewFileSet()
	for _, file := range productSource(t, positions) {
		ast.Inspect(file, func(node ast.Node) bool {
			delete(unused, literal(node))
			call, ok := node.(*ast.CallExpr)
			if !ok {
				return true
			}
			at := idArgument(call)
			if at < 0 {
				at = slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return english[literal(arg)] != nil })
			}
			if at < 0 || literal(call.Args[at]) == "" {
				return true
			}
			id, where := literal(call.Args[at]), positions.Position(call.Pos()).String()
			if assert.NotNil(t, english[id], "%s: no message %s", where, id) && idArgument(call) >= 0 {
				var given []string
				for i := at + 1; i < len(call.Args); i += 2 {
					given = append(given, literal(call.Args[i]))
				}
				if strings.HasPrefix(id, "variable.") { // Its name is added once the whole path is known.
					given = append(given, "Variable")
				}
				assert.ElementsMatch(t, english[id], given, "%s: the placeholders of %s", where, id)
			}
			return true
		})
	}
	assert.Empty(t, slices.Sorted(maps.Keys(unused)), "messages that no code uses")
}

// idArgument gives the place of the message's ID in a call that makes a message, and -1 for any other call.
func idArgument(call *ast.CallExpr) int {
	var name string
	switch function := call.Fun.(type) {
	case *ast.Ident:
		name = function.Name
	case *ast.SelectorExpr:
		if name = function.Sel.Name; name == "New" {
			if from, ok := function.X.(*ast.Ident); ok && from.Name == "messages" {
				return 0
			}
		}
	}
	switch name {
	case "badRequest", "unauthenticated", "wrongState":
		return 0
	case "NewError", "NewProblem", "Invalid", "Missing":
		if len(call.Args) > 1 {
			return 1
		}
	}
	return -1
}

func literal(node ast.Node) string {
	if lit, ok := node.(*ast.BasicLit); ok && lit.Kind == token.STRING {
		text, _ := strconv.Unquote(lit.Value)
		return text
	}
	return ""
}

func productSource(t *testing.T, positions *token.FileSet) (parsed []*ast.File) {
	for _, root := range []string{"../../../graph", "../../../internal", "../../../bench"} {
		require.NoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "generated") {
				return err
			}
			file, err := goparser.ParseFile(positions, path, nil, goparser.SkipObjectResolution)
			parsed = append(parsed, file)
			return err
		}))
	}
	return parsed
}
