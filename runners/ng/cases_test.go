package ng_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport/goroutine"
)

// Figures 1, 2 and 5 are those of Markhoff's paper on the NG-machine.
const (
	figure1 = "testdata/cases/evens.kap"
	figure2 = "testdata/cases/primes.kap"
	figure5 = "testdata/cases/hole.kap"
)

func TestCases(t *testing.T) {
	b := newBench(t)
	for line := range strings.Lines(readFile(t, "testdata/cases/output.jsonl")) {
		var c struct {
			File   string
			Take   int64
			Output []int64
			Unsafe bool
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		source, want := readFile(t, "testdata/cases/"+c.File), strings.Trim(fmt.Sprint(c.Output), "[]")
		if warnings := mustCompile(t, source).Warnings(); (len(warnings) > 0) != c.Unsafe {
			t.Errorf("%s has the warnings %q", c.File, warnings)
		}
		for _, on := range transports {
			for _, s := range []setting{{P: 3, Mode: ng.Sequential}, {P: 1}, {P: 3}, {P: 3, Buffer: 1}} {
				s.Transport, s.Take = on, c.Take
				created := b.expect(source, s, want).report.Created
				if spawns := s.Mode == ng.Parallel && !c.Unsafe &&
					strings.Contains(source, "||"); (created > 0) != spawns {
					t.Errorf("%s with %+v creates %d processes", c.File, s, created)
				}
			}
		}
	}
}

func TestFigure2CreatesAChainOfFilters(t *testing.T) {
	b := newBench(t)
	for _, on := range transports {
		out := b.expect(readFile(t, figure2), setting{Transport: on, P: 3, Take: 12, Record: true},
			"2 3 5 7 11 13 17 19 23 29 31 37")
		// One process counts the odd numbers, and one filters by each prime from 3 to 31.
		processes := out.report.Processes
		slices.SortFunc(processes, func(a, b ng.Process) int { return int(a.ID - b.ID) })
		if len(processes) != 11 {
			t.Fatalf("on %s the processes are %v", on, processes)
		}
		for i, process := range processes[1:] {
			feeds := func(flow ng.Flow) bool { return flow.From == processes[i].ID && flow.To == process.ID }
			if !slices.ContainsFunc(out.report.Flows, feeds) || process.Rank == processes[i].Rank {
				t.Errorf("on %s, %+v does not read %+v from another rank", on, process, processes[i])
			}
		}
		if out.seen.Counts.Words == 0 {
			t.Errorf("no value has crossed %s", on)
		}
	}
}

func TestFigure5ForcedIsABlackHole(t *testing.T) {
	b := newBench(t)
	for _, on := range transports {
		s := setting{Transport: on, P: 2, Mode: ng.ForceParallel, Take: 6}
		b.expectError(readFile(t, figure5), s, "test.kap:1:", "black hole in process 2 (argument 1 of F at 2:19)")
	}
}

// drawEvens checks the first n values of figure 1, and tells progress how many it has seen.
func drawEvens(t testing.TB, n int64, progress func(seen int64)) {
	var seen int64
	output := func(values []ng.Value) bool {
		for _, value := range values {
			if value.Int() != 2*seen {
				t.Fatalf("value %d is %v", seen, value)
			}
			seen++
		}
		progress(seen)
		return true
	}
	machine := mustCompile(t, readFile(t, figure1)).NewMachine(goroutine.New(1)[0],
		ng.RunOptions{Take: n, Output: output})
	if report, err := machine.Run(); err != nil || seen != n || report.Created != 1 {
		t.Fatalf("%d values from %d processes, and the error %v", seen, report.Created, err)
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestFigure1RunsInConstantMemory(t *testing.T) {
	n := int64(10_000_000)
	if testing.Short() {
		n = 100_000
	}
	var sizes []int64
	drawEvens(t, n, func(seen int64) {
		if seen >= int64(len(sizes)+1)*n/10 {
			sizes = append(sizes, liveBytes())
		}
	})
	if growth := slices.Max(sizes) - sizes[0]; len(sizes) != 10 || growth > 256<<10 {
		t.Errorf("the heap after each tenth of the values is %v", sizes)
	}
}

func sieveWith5000Processes(t testing.TB) {
	out := newBench(t).run(readFile(t, figure2), setting{Take: 5001})
	if out.err != nil || out.values[5000] != "48619" || out.report.Created != 5000 {
		t.Fatalf("%d processes found %d primes: %v", out.report.Created, len(out.values), out.err)
	}
}

func TestFigure2RunsWith5000Processes(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	t.Parallel()
	sieveWith5000Processes(t)
}
