package ng_test

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestMain(m *testing.M) {
	launch.Serve()
	os.Exit(m.Run())
}

var transports = []string{"goroutine", "tcp", "sim"}

// A setting is one way to run a program. The zero value is in parallel, on one goroutine, to the end of the stream.
type setting struct {
	Transport                         string
	P, Buffer                         int
	Mode                              ng.Mode
	Take, MaxReductions, MaxProcesses int64
	Record                            bool
}

type (
	task struct {
		Source string
		setting
	}
	rankResult struct {
		Values []string
		Report ng.Report
		Error  string
	}
)

var job = launch.Register("ng test", func(ep transport.Endpoint, t task) (result rankResult) {
	program, err := compile(t.Source, t.Mode)
	if err == nil {
		options := ng.RunOptions{Take: t.Take, Buffer: t.Buffer, MaxReductions: t.MaxReductions,
			MaxProcesses: t.MaxProcesses, Record: t.Record}
		options.Output = func(values []ng.Value) bool {
			for _, value := range values {
				result.Values = append(result.Values, value.String())
			}
			return true
		}
		result.Report, err = program.NewMachine(ep, options).Run()
	}
	if err != nil {
		result.Error = err.Error()
	}
	return result
})

func compile(source string, mode ng.Mode) (*ng.Program, error) {
	unused := func(primitive ng.Primitive) bool { return !strings.Contains(source, primitive.Name) }
	primitives := slices.DeleteFunc(slices.Clone(testPrimitives), unused)
	return ng.Compile("test.kap", []byte(source), ng.Options{Mode: mode, Inputs: testInputs, Primitives: primitives})
}

func mustCompile(t testing.TB, source string) *ng.Program {
	t.Helper()
	program, err := compile(source, ng.Parallel)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

type outcome struct {
	values []string
	report ng.Report
	seen   launch.Observations
	// err is the program's error, or the launch's.
	err error
}

func (o outcome) text() string { return strings.Join(o.values, " ") }

// A bench runs programs, and keeps its ranks from one to the next.
type bench struct {
	t       testing.TB
	workers map[launch.Config]*launch.Workers
}

func newBench(t testing.TB) *bench {
	b := &bench{t, map[launch.Config]*launch.Workers{}}
	t.Cleanup(func() {
		for _, workers := range b.workers {
			if err := workers.Close(); err != nil {
				t.Error(err)
			}
		}
	})
	return b
}

func (b *bench) run(source string, s setting) (out outcome) {
	b.t.Helper()
	config := launch.Config{Transport: cmp.Or(s.Transport, "goroutine"), Workers: max(1, s.P)}
	if b.workers[config] == nil {
		workers, err := launch.Start(b.t.Context(), config)
		if err != nil {
			b.t.Fatal(err)
		}
		b.workers[config] = workers
	}
	options := launch.Options{P: config.Workers, Count: s.Record, Timeout: 2 * time.Minute}
	ran, err := job.Run(b.t.Context(), b.workers[config], options, task{source, s})
	if err != nil {
		// A launch serves no job after one has failed.
		err = errors.Join(err, b.workers[config].Close())
		delete(b.workers, config)
		return outcome{err: err}
	}
	for _, result := range ran.Results {
		out.report.Add(result.Report)
	}
	if out.values, out.seen = ran.Results[0].Values, ran.Observations; ran.Results[0].Error != "" {
		out.err = errors.New(ran.Results[0].Error)
	}
	return out
}

// expect runs a program that must give the values, which have spaces between them.
func (b *bench) expect(source string, s setting, want string) outcome {
	b.t.Helper()
	out := b.run(source, s)
	if out.err != nil || out.text() != want {
		b.t.Errorf("%s\nwith %+v\ngives %q and the error %v\nwant  %q", source, s, out.text(), out.err, want)
	}
	return out
}

// expectError runs a program that must fail with a message that has all the parts.
func (b *bench) expectError(source string, s setting, parts ...string) outcome {
	b.t.Helper()
	out := b.run(source, s)
	for _, part := range parts {
		if out.err == nil || !strings.Contains(out.err.Error(), part) {
			b.t.Errorf("%.300s\nwith %+v\ngives %.100q and the error %v\nwant an error with %q", source, s, out.text(),
				out.err, part)
		}
	}
	return out
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
