package docs_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// floors lists the top folders from the bottom up. The root's internal stands beside them, and may import only models.
var floors = []string{
	"models", "transport", "runners", "record", "languages", "kernels", "predict", "results", "bench", "cli", "cmd",
	"examples",
}

// fault says why one of the module's packages may not import another, or is empty if it may.
func fault(importer, imported string) string {
	from, to := strings.Split(importer+"/", "/"), strings.Split(imported+"/", "/")
	switch {
	case to[0] == "internal":
		return ""
	case from[0] == "internal" && to[0] == "models":
		return ""
	case !slices.Contains(floors, from[0]) || !slices.Contains(floors, to[0]):
		return "it leaves the floors"
	case slices.Index(floors, to[0]) > slices.Index(floors, from[0]):
		return "imports run only downward"
	case from[0] != to[0] || from[1] == to[1]:
		return ""
	case to[0] == "runners" && !slices.Contains([]string{"internal", "schedule"}, to[1]):
		return "no runner imports another, and what they share imports none"
	case slices.Contains([]string{"transport", "kernels"}, importer) && to[1] != "internal":
		return "a package that defines an interface does not list its implementations"
	}
	return ""
}

// TestFloors reads the files itself, so that it sees those of every platform and build tag. Tests may import upward.
func TestFloors(t *testing.T) {
	must(t, fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || file != "." && strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, file), nil, parser.ImportsOnly)
		must(t, err)
		for _, spec := range syntax.Imports {
			name, err := strconv.Unquote(spec.Path.Value)
			must(t, err)
			if imported, ours := strings.CutPrefix(name, module+"/"); ours && fault(path.Dir(file), imported) != "" {
				t.Errorf("%s imports %s: %s", file, imported, fault(path.Dir(file), imported))
			}
		}
		return nil
	}))
}

func TestFloorsRefuse(t *testing.T) {
	for _, pair := range [][2]string{
		{"models/engine", "transport"},
		{"predict", "results/table"},
		{"runners/pfortran", "runners/bsp"},
		{"runners/internal/vote", "runners/ng"},
		{"transport", "transport/tcp"},
		{"kernels", "kernels/lu"},
		{"internal/usage", "kernels"},
		{"newcomer", "models"},
	} {
		if fault(pair[0], pair[1]) == "" {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
