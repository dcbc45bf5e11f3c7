package mpascal_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/mpascal"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// A trial is one run. Only main writes in the programs that run on several workers, so the ranks' outputs can be
// joined.
type trial struct {
	Source    languages.Source
	Input     string
	Settings  mpascal.Settings
	Transport string
	Machine   *models.Machine
}

type printed struct {
	Out, Err string
	Account  mpascal.Account
}

func (t trial) on(ep transport.Endpoint, program *mpascal.Program) printed {
	var out, warnings bytes.Buffer
	account := program.Prepare(ep, t.Settings,
		languages.Console{In: strings.NewReader(t.Input), Out: &out, Err: &warnings})()
	return printed{out.String(), warnings.String(), account}
}

var job = launch.Register("trial", func(ep transport.Endpoint, t trial) printed {
	program, err := mpascal.Compile(t.Source)
	if err != nil {
		ep.Abort(err)
	}
	return t.on(ep, program)
})

func TestMain(m *testing.M) {
	launch.Serve()
	os.Exit(m.Run())
}

type result struct {
	mpascal.Summary
	out, warnings string
}

func (t trial) try(tb testing.TB) (r result, err error) {
	tb.Helper()
	program, err := mpascal.Compile(t.Source)
	if err != nil {
		return r, err
	}
	options := launch.Options{P: program.Processors, Machine: t.Machine, Timeout: time.Minute}
	if t.Settings.Shared = program.Topology == models.Shared; program.Sequential {
		options.P = 1
	} else {
		options.Topology = program.Topology
	}
	ranks, err := t.launch(tb, program, options)
	if err != nil {
		return r, program.Explain(err)
	}
	var accounts []mpascal.Account
	for _, rank := range ranks {
		r.out, r.warnings, accounts = r.out+rank.Out, r.warnings+rank.Err, append(accounts, rank.Account)
	}
	r.Summary = program.Summarise(accounts)
	return r, nil
}

func (t trial) launch(tb testing.TB, program *mpascal.Program, options launch.Options) ([]printed, error) {
	if t.Transport == "" {
		t.Transport = "sim"
	}
	if t.Transport != "tcp" {
		ranks := make([]printed, options.P)
		_, err := launch.Run(tb.Context(), t.Transport, options, func(ep transport.Endpoint) {
			ranks[ep.Rank()] = t.on(ep, program)
		})
		return ranks, err
	}
	workers, err := launch.Start(tb.Context(), launch.Config{Transport: t.Transport, Workers: options.P})
	must(tb, err)
	defer func() { _ = workers.Close() }() // a failed run has ended them
	outcome, err := job.Run(tb.Context(), workers, options, t)
	return outcome.Results, err
}

func (t trial) run(tb testing.TB) result {
	tb.Helper()
	r, err := t.try(tb)
	must(tb, err)
	return r
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func ofText(text string) trial {
	return trial{Source: languages.Source{Name: "t.mp", Bytes: []byte(text)}}
}

// ofFile takes the input from the .in beside the program, and then pairs of a constant's name and value.
func ofFile(tb testing.TB, path string, set ...string) trial {
	tb.Helper()
	source, err := languages.Read(path)
	must(tb, err)
	source.Set = map[string]string{}
	for i := 0; i < len(set); i += 2 {
		source.Set[set[i]] = set[i+1]
	}
	return trial{Source: source, Input: beside(path, ".in")}
}

// beside returns the text of the file with another extension, if there is one.
func beside(path, extension string) string {
	text, _ := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + extension)
	return string(text)
}

func eachFile(t *testing.T, pattern string, test func(t *testing.T, path string)) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path) })
	}
}
