package record

import (
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gongbench/gong/models/engine"
)

// callsInStep is the number of calls that each rank of testdata/calls.c makes in a step.
const callsInStep = 5

// BenchmarkOverhead reports what recording adds to a call, as the median over pairs of runs.
func BenchmarkOverhead(b *testing.B) {
	const steps = 100_000
	m := mpi("openmpi")
	program := m.compile(b, "mpicc", "calls.c", "-O2")
	nanoseconds := func(out string) float64 {
		seconds, err := strconv.ParseFloat(strings.TrimSpace(out), 64)
		must(b, err)
		return seconds * 1e9 / (steps * callsInStep)
	}
	var added []float64
	for b.Loop() {
		plain := exec.Command(program, strconv.Itoa(steps))
		plain.Env = append(os.Environ(), onLoopback...)
		out, err := plain.Output()
		must(b, err)
		recorded := m.record(b, b.TempDir(), 0, nil, program, strconv.Itoa(steps))
		added = append(added, nanoseconds(recorded.stdout)-nanoseconds(string(out)))
	}
	slices.Sort(added)
	b.ReportMetric(added[len(added)/2], "added-ns/call")
}

// BenchmarkTenMillionCalls opens and replays them. It also reports their size, and all memory that Go has taken.
func BenchmarkTenMillionCalls(b *testing.B) {
	const calls, ranks = 10_000_000, 2
	m := mpi("openmpi")
	done := m.record(b, b.TempDir(), ranks, nil, m.compile(b, "mpicc", "calls.c", "-O2"),
		strconv.Itoa(calls/ranks/callsInStep))
	for b.Loop() {
		_, err := done.open(b, 0).Replay(b.Context(), engine.Config{Machine: slowLink()})
		must(b, err)
	}
	file, err := fs.Stat(os.DirFS(done.trace), "rank-0.calls")
	must(b, err)
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(file.Size())*ranks/calls, "bytes/call")
	b.ReportMetric(float64(memory.Sys)/1e6, "MB")
}
