package launch_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"go.uber.org/goleak"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/deadlock"
	"github.com/gongbench/gong/transport/launch"
)

func TestMain(m *testing.M) {
	if os.Getenv(programVariable) != "" {
		launch.Main(ownProgram)
	}
	launch.Serve()
	goleak.VerifyTestMain(m)
}

// pass sends a number to the next rank, and returns the previous rank's.
func pass(ep transport.Endpoint, number int) int {
	buffer := ep.Allocate(8)
	transport.Values[int](buffer)[0] = number
	ep.Send((ep.Rank()+1)%ep.Size(), buffer, transport.Load{Words: 1})
	return transport.Values[int](ep.Receive().Bytes)[0]
}

var (
	ring = launch.Register("ring", func(ep transport.Endpoint, offset int) int {
		got := pass(ep, offset+ep.Rank())
		ep.Barrier(0)
		// A message that nobody reads must not reach the next job.
		ep.Send((ep.Rank()+1)%ep.Size(), ep.Allocate(8), transport.Load{Kind: transport.Bookkeeping})
		return got
	})
	pid      = launch.Register("pid", func(transport.Endpoint, struct{}) int { return os.Getpid() })
	mischief = launch.Register("mischief", func(ep transport.Endpoint, kind string) float64 {
		return misbehave(ep, kind)
	})
)

// testOver stops the ranks that a failed run has left computing in this process.
var testOver atomic.Bool

// misbehave has rank 1 go wrong while rank 0 waits, and while any other rank never reaches a wait.
func misbehave(ep transport.Endpoint, kind string) float64 {
	ep.Explain(func() string { return fmt.Sprintf("process %d reads a channel", 10+ep.Rank()) })
	ep.Barrier(0)
	if ep.Rank() > 1 {
		for !testOver.Load() {
			time.Sleep(10 * time.Millisecond)
		}
		return 0
	}
	if ep.Rank() == 1 {
		switch kind {
		case "panic":
			_ = make([]int, 1)[ep.Rank()]
		case "abort":
			ep.Abort(usage.Errorf("no such file"))
		case "goexit":
			runtime.Goexit()
		case "exit":
			os.Exit(3)
		case "kill":
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		case "freeze":
			_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		case "end":
			return 0
		}
	}
	ep.Receive()
	return 0
}

var configs = map[string]launch.Config{
	"goroutine":          {Transport: "goroutine"},
	"isolated goroutine": {Transport: "goroutine", Isolate: true},
	"sim":                {Transport: "sim"},
	"isolated sim":       {Transport: "sim", Isolate: true},
	"tcp":                {Transport: "tcp"},
}

func start(t testing.TB, name string, workers int) *launch.Workers {
	t.Helper()
	config := configs[name]
	config.Workers = workers
	w, err := launch.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	})
	return w
}

func checkRing(t testing.TB, w *launch.Workers, options launch.Options, offset int) launch.Outcome[int] {
	t.Helper()
	outcome, err := ring.Run(t.Context(), w, options, offset)
	if err != nil || len(outcome.Results) != options.P {
		t.Fatalf("%d results of %d: %v", len(outcome.Results), options.P, err)
	}
	for rank, got := range outcome.Results {
		if want := offset + (rank+options.P-1)%options.P; got != want {
			t.Fatalf("p = %d: rank %d received %d, want %d", options.P, rank, got, want)
		}
	}
	return outcome
}

func TestOneLaunchServesManyJobs(t *testing.T) {
	for name := range configs {
		t.Run(name, func(t *testing.T) {
			w := start(t, name, 5)
			for job := range 100 {
				checkRing(t, w, launch.Options{P: 1 + job*3%5}, 1000*job)
			}
			seen := checkRing(t, w, launch.Options{P: 5, Topology: models.Line, Count: true, Trace: true}, 0)
			if c := seen.Counts; c.Messages != 5 || c.Hops != 8 {
				t.Errorf("counted %+v, want 5 messages and 8 hops", c)
			}
			// The last message crosses four links of 10 units each, and the barrier's rounds one, two and four.
			line := &models.Machine{Abstract: true, Link: &models.Link{Topology: models.Line, Transmit: 10}}
			if priced, err := seen.Trace.Price(t.Context(), line, "link"); err != nil || priced.Time != 40+70 {
				t.Errorf("the trace is priced at %v: %v", priced.Time, err)
			}
			if (seen.Simulation != nil) != strings.Contains(name, "sim") || seen.Profile != nil {
				t.Errorf("observed %+v", seen.Observations)
			}
			checkRing(t, w, launch.Options{P: 4}, 7)
			if layout := w.Layout(launch.Options{P: 1}); len(layout.Hosts) != 1 || layout.Cores < 1 ||
				layout.Oversubscribed {
				t.Errorf("one rank is laid out as %+v", layout)
			}
		})
	}
}

func TestStatedLimitsAreUsable(t *testing.T) {
	if testing.Short() {
		t.Skip("starts 64 processes")
	}
	for name, p := range map[string]int{"goroutine": launch.MaxInProcess, "sim": 4096, "tcp": 64} {
		w := start(t, name, p)
		checkRing(t, w, launch.Options{P: p}, 0)
		if layout := w.Layout(launch.Options{P: p}); layout.Oversubscribed != (p > layout.Cores) {
			t.Errorf("%s: %d ranks on %d cores, oversubscribed %v", name, p, layout.Cores, layout.Oversubscribed)
		}
	}
}

func TestBadInputIsRefusedBeforeAnythingStarts(t *testing.T) {
	for _, c := range []struct {
		transport string
		options   launch.Options
		want      string
	}{
		{"pigeon", launch.Options{P: 2}, "unknown transport"},
		{"tcp", launch.Options{}, "at least one rank"},
		{"tcp", launch.Options{P: launch.MaxLocalProcesses + 1}, "limit of 128"},
		{"goroutine", launch.Options{P: 1 << 40}, "limit of 16384"},
		{"sim", launch.Options{P: 6, Topology: models.Hypercube}, "4 and 8"},
		{"goroutine", launch.Options{P: 6, Topology: models.Hypercube}, "4 and 8"},
		{"sim", launch.Options{P: 2, Profile: true}, "simulator"},
		{"sim", launch.Options{P: 2, Delay: time.Second}, "seconds"},
		{"tcp", launch.Options{P: 2, Timeout: -1}, "negative"},
		{"tcp", launch.Options{P: 2, Placement: "anywhere"}, "packed or spread"},
		{"mpi", launch.Options{P: 2}, "mpi"},
	} {
		if err := launch.Check(c.transport, c.options); !usage.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %+v: got %v, want bad input with %q", c.transport, c.options, err, c.want)
		}
	}
	w := start(t, "goroutine", 2)
	if _, err := ring.Run(t.Context(), w, launch.Options{P: 3}, 0); !usage.Is(err) {
		t.Errorf("3 ranks on 2 workers: %v", err)
	}
	checkRing(t, w, launch.Options{P: 2}, 0)
}

func TestFailuresNameTheirCauseAndLeaveNoProcess(t *testing.T) {
	testOver.Store(false)
	t.Cleanup(func() { testOver.Store(true) })
	inProcesses := []string{"isolated goroutine", "tcp"}
	onClock := append([]string{"goroutine"}, inProcesses...)
	all := append([]string{"sim", "isolated sim"}, onClock...)
	for _, c := range []struct {
		kind    string
		on      []string
		options launch.Options
		want    []string
	}{
		{"panic", all, launch.Options{P: 2}, []string{"rank 1 at launch_test.go:", "index out of range"}},
		{"panic", onClock, launch.Options{P: 3}, []string{"rank 1 at launch_test.go:"}},
		{"abort", all, launch.Options{P: 2}, []string{"rank 1 at launch_test.go:", "no such file"}},
		{"abort", inProcesses, launch.Options{P: 3, Topology: models.Line}, []string{"rank 1 at launch_test.go:"}},
		{"goexit", onClock, launch.Options{P: 2}, []string{"rank 1: ", "exited"}},
		{"exit", []string{"tcp"}, launch.Options{P: 3}, []string{"rank 1 ", "exited with status 3"}},
		{"kill", []string{"tcp"}, launch.Options{P: 3}, []string{"rank 1 ", "was killed"}},
		{"kill", []string{"isolated goroutine"}, launch.Options{P: 3}, []string{"every rank", "was killed"}},
		{"freeze", []string{"tcp"}, launch.Options{P: 2, Timeout: time.Second},
			[]string{"timed out after 1s", "1 still running"}},
		{"wait", inProcesses, launch.Options{P: 3, Timeout: time.Second},
			[]string{"timed out after 1s", "2 still running"}},
		{"wait", all, launch.Options{P: 2},
			[]string{"deadlock", "rank 0: process 10 reads", "rank 1: process 11 reads"}},
		{"end", all, launch.Options{P: 2}, []string{"deadlock", "rank 0: process 10 reads", "rank 1: ended"}},
		{"end", onClock, launch.Options{P: 2, Delay: time.Millisecond}, []string{"deadlock", "rank 1: ended"}},
	} {
		for _, name := range c.on {
			t.Run(c.kind+" on "+name, func(t *testing.T) {
				t.Parallel()
				w := start(t, name, c.options.P)
				pids, err := pid.Run(t.Context(), w, launch.Options{P: c.options.P}, struct{}{})
				if err != nil {
					t.Fatal(err)
				}
				_, err = mischief.Run(t.Context(), w, c.options, c.kind)
				for _, want := range c.want {
					if err == nil || !strings.Contains(err.Error(), want) ||
						strings.Contains(err.Error(), "goroutine 1") {
						t.Fatalf("got %v, want %q", err, want)
					}
				}
				_, isDeadlock := errors.AsType[*deadlock.Error](err)
				if usage.Is(err) != (c.kind == "abort") || isDeadlock != (c.want[0] == "deadlock") {
					t.Errorf("%#v has lost its type", err)
				}
				checkReaped(t, pids.Results)
				if _, again := ring.Run(t.Context(), w, launch.Options{P: 1}, 0); !errors.Is(again, err) {
					t.Errorf("the next job gave %v", again)
				}
			})
		}
	}
}

func checkReaped(t *testing.T, pids []int) {
	t.Helper()
	for _, pid := range pids {
		if pid != os.Getpid() && syscall.Kill(pid, 0) == nil {
			t.Errorf("process %d is left", pid)
		}
	}
}

func TestCancellingEndsRanksThatNeverWait(t *testing.T) {
	for _, name := range []string{"isolated goroutine", "isolated sim", "tcp"} {
		w := start(t, name, 3)
		pids, err := pid.Run(t.Context(), w, launch.Options{P: 3}, struct{}{})
		if err != nil || slices.Contains(pids.Results, os.Getpid()) {
			t.Fatalf("%s: ranks in processes %v: %v", name, pids.Results, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(50*time.Millisecond, cancel)
		if _, err := mischief.Run(ctx, w, launch.Options{P: 3}, "wait"); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
		checkReaped(t, pids.Results)
	}
}

func TestAMessageOnASlowLinkIsNoDeadlock(t *testing.T) {
	for _, name := range []string{"goroutine", "tcp"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkRing(t, start(t, name, 3), launch.Options{P: 3, Topology: models.Line, Delay: 250 * time.Millisecond},
				0)
		})
	}
}

var lopsided = launch.Register("lopsided", func(ep transport.Endpoint, operations int) (sum int) {
	for i := 0; ep.Rank() == 1 && i < operations; i++ {
		sum += i % (sum | 7)
	}
	ep.Barrier(0)
	return sum
})

func TestProfileIsMergedAndLabelledByRank(t *testing.T) {
	for _, name := range []string{"goroutine", "tcp"} {
		outcome, err := lopsided.Run(t.Context(), start(t, name, 2), launch.Options{P: 2, Profile: true}, 40e6)
		if err != nil {
			t.Fatal(err)
		}
		merged, err := profile.Parse(bytes.NewReader(outcome.Profile))
		if err != nil {
			t.Fatal(err)
		}
		samples := map[string]int64{}
		for _, sample := range merged.Sample {
			samples[fmt.Sprint(sample.Label["rank"])] += sample.Value[0]
		}
		split, err := launch.SplitProfile(outcome.Profile)
		if err != nil || samples["[1]"] <= samples["[0]"] || split.Computation <= split.Communication ||
			split.Waiting <= split.Communication {
			t.Errorf("%s: rank 1 computed while rank 0 waited, but the samples are %v and the split %+v: %v", name,
				samples, split, err)
		}
	}
}

// BenchmarkJob is the round trip of an empty job on two ranks.
func BenchmarkJob(b *testing.B) {
	for name := range configs {
		b.Run(name, func(b *testing.B) {
			w := start(b, name, 2)
			for b.Loop() {
				checkRing(b, w, launch.Options{P: 2}, 0)
			}
		})
	}
}
