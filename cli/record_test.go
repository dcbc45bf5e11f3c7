package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Each script finds pair.trace, a recording of 2 ranks whose calls record/recording_test.go lists.
func TestRecordingScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/record", Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			return os.CopyFS(filepath.Join(env.WorkDir, "pair.trace"), os.DirFS("../record/testdata/pair.trace"))
		},
	})
}
