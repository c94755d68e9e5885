package releases

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestImportableGoNamesOnlyGrow(t *testing.T) {
	t.Parallel()
	requireKept(t, "go-names.txt.gz", goFacts(t, moduleRoot(t)))
}

// goFacts has each exported name, field and method of the packages that another module can import, with its type.
func goFacts(t *testing.T, root string) (facts []string) {
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps",
		"-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`, "./ent/...", "./graph/...", "./web", "./bench/...")
	list.Dir, list.Stderr = root, os.Stderr
	output, err := list.Output()
	require.NoError(t, err)
	compiled := map[string]string{}
	for line := range strings.Lines(string(output)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for path := range compiled {
		if !strings.HasPrefix(path, "doorbuster/") || strings.Contains(path, "/internal/") {
			continue
		}
		pkg, err := packages.Import(path)
		require.NoError(t, err)
		add := func(prefix string, object types.Object) {
			if !object.Exported() {
				return
			}
			fact := path + " " + prefix + object.Name()
			// gqlgen's functions take a parameter for each of a field's arguments, so they grow with the schema.
			if _, isType := object.(*types.TypeName); !isType && path != "doorbuster/graph/generated" {
				fact += " " + describeType(object.Type())
			}
			facts = append(facts, fact)
		}
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			add("", object)
			if _, isType := object.(*types.TypeName); isType && object.Exported() {
				for _, member := range membersOf(object.Type()) {
					add(name+".", member)
				}
			}
		}
	}
	return facts
}

func membersOf(named types.Type) (members []types.Object) {
	if fields, ok := named.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			members = append(members, field)
		}
	}
	if !types.IsInterface(named) {
		named = types.NewPointer(named)
	}
	for method := range types.NewMethodSet(named).Methods() {
		members = append(members, method.Obj())
	}
	return members
}

var (
	parameterName = regexp.MustCompile(`(\(|, )\w+ `)
	internalType  = regexp.MustCompile(`\binternal\.\w+`)
)

// describeType leaves out what a caller cannot depend on: the names of parameters, and of internal types.
func describeType(described types.Type) string {
	text := types.TypeString(described, func(pkg *types.Package) string {
		if strings.Contains(pkg.Path(), "/internal/") {
			return "internal"
		}
		return pkg.Name()
	})
	return internalType.ReplaceAllString(parameterName.ReplaceAllString(text, "$1"), "internal")
}
