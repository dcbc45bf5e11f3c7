package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// A twin is a program in both Kap²l and Haskell, with the number of values that it prints and the last of them.
// Each side is timed from the start of its process. That includes compilation for Gong and Hugs, but not for GHC.
type twin struct {
	Name   string
	Values int64
	Last   string
}

func hugsRows() []row {
	beside := func(name string, target float64, t twin) []row {
		return []row{
			{name: name, peerName: "Hugs", target: target, gong: t.onNG, peer: t.onHugs},
			{name: name, peerName: "GHC -O0", gong: t.onNG, peer: t.onGHC},
		}
	}
	return slices.Concat(
		beside("ng nfib 28, 1 rank", 1.0/40, twin{"testdata/hugs_nfib", 1, "1028457"}),
		beside("ng 1,500 primes, 1 rank", 1.0/25, twin{"testdata/hugs_primes", 1500, "12553"}),
	)
}

var kaplJob = launch.Register("peers/kapl", func(ep transport.Endpoint, t twin) (last string) {
	source, err := files.ReadFile(t.Name + ".kap")
	if err != nil {
		ep.Abort(err)
	}
	program, err := ng.Compile(t.Name, source, ng.Options{})
	if err != nil {
		ep.Abort(err)
	}
	output := func(values []ng.Value) bool {
		for _, value := range values {
			last = value.String()
		}
		return true
	}
	if _, err := program.NewMachine(ep, ng.RunOptions{Take: t.Values, Output: output}).Run(); err != nil {
		ep.Abort(err)
	}
	return last
})

func (t twin) onNG(ctx context.Context, _ *workshop) (float64, error) {
	start := time.Now()
	last, err := inFreshRanks(ctx, kaplJob, "goroutine", 1, t)
	return t.verified(start, strings.Join(last, ""), err)
}

func (t twin) onHugs(ctx context.Context, w *workshop) (float64, error) {
	hugs, err := find("hugs", "runhugs")
	if err != nil {
		return 0, err
	}
	source, err := w.extract(t.Name + ".hs")
	if err != nil {
		return 0, err
	}
	start := time.Now()
	out, err := w.output(ctx, nil, hugs, source)
	return t.verified(start, out, err)
}

func (t twin) onGHC(ctx context.Context, w *workshop) (float64, error) {
	ghc, err := find("ghc", "ghc")
	if err != nil {
		return 0, err
	}
	source, err := w.extract(t.Name + ".hs")
	if err != nil {
		return 0, err
	}
	executable := strings.TrimSuffix(source, ".hs")
	if _, unbuilt := os.Stat(executable); unbuilt != nil {
		if _, err := w.output(ctx, nil, ghc, "-O0", "-o", executable, source); err != nil {
			return 0, err
		}
	}
	start := time.Now()
	out, err := w.output(ctx, nil, executable)
	return t.verified(start, out, err)
}

func (t twin) verified(start time.Time, output string, err error) (float64, error) {
	if err == nil && !strings.HasSuffix("\n"+strings.TrimSpace(output), "\n"+t.Last) {
		err = fmt.Errorf("the last value is not %s", t.Last)
	}
	return time.Since(start).Seconds(), err
}
