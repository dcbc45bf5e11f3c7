package cli_test

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gongbench/gong/cli"
	"github.com/gongbench/gong/kernels/suite"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"gong":    func() { cli.Main(suite.All()...) },
		"predict": func() { cli.Predict(suite.All()...) },
		"trouble": troubleMain,
		"toy":     toyMain,
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Cmds: scriptCommands})
}

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){"status": status}

// status runs a program and checks its exit status: status N program arguments...
func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N program arguments...")
	}
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
