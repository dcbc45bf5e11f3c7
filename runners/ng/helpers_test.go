package ng_test

import (
	"cmp"
	"os"
	"testing"
	"time"

	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// A setting is one way to run a program. The zero value is in parallel, on one goroutine, to the end of the stream.
type setting struct {
	transport           string
	p, buffer           int
	mode                ng.Mode
	take, maxReductions int64
	options             ng.Options
	discard             bool
}

type outcome struct {
	values []string
	report ng.Report
	seen   launch.Observations
	// err is the program's error, or the launch's.
	err error
}

func run(t testing.TB, source string, s setting) outcome {
	t.Helper()
	s.options.Mode = s.mode
	program, err := ng.Compile("test.kap", []byte(source), s.options)
	if err != nil {
		return outcome{err: err}
	}
	var out outcome
	options := ng.RunOptions{Take: s.take, Buffer: s.buffer, MaxReductions: s.maxReductions, Record: !s.discard && s.take < 1000}
	if !s.discard {
		options.Output = func(values []ng.Value) bool {
			for _, value := range values {
				out.values = append(out.values, value.String())
			}
			return true
		}
	}
	reports, errs := make([]ng.Report, max(1, s.p)), make([]error, max(1, s.p))
	ranks := launch.Options{P: len(reports), Count: s.p > 1, Timeout: 2 * time.Minute}
	out.seen, err = launch.Run(t.Context(), cmp.Or(s.transport, "goroutine"), ranks, func(ep transport.Endpoint) {
		reports[ep.Rank()], errs[ep.Rank()] = program.NewMachine(ep, options).Run()
	})
	for _, report := range reports {
		out.report.Add(report)
	}
	out.err = cmp.Or(err, errs[0])
	return out
}

func mustRun(t testing.TB, source string, s setting) outcome {
	t.Helper()
	out := run(t, source, s)
	if out.err != nil {
		t.Fatalf("%+v: %v", s, out.err)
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
