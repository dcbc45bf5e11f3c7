package pfortran_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/pfortran"
	"github.com/gongbench/gong/transport/goroutine"
)

// A stopwatch times a program from its first line of output, a title, to its last, the answer. That leaves out the start
// of the process and of MPI, and treats every contender alike.
type stopwatch struct {
	text        []byte
	first, last time.Time
}

func (s *stopwatch) Write(text []byte) (int, error) {
	if s.last = time.Now(); s.text == nil {
		s.first = s.last
	}
	s.text = append(s.text, text...)
	return len(text), nil
}

// race runs the two in turns, and reports the medians of their times and of the ratios.
func race(b *testing.B, ours, theirs func(io.Writer)) {
	var mine, peers, ratios []float64
	for b.Loop() {
		var x, y stopwatch
		ours(&x)
		if theirs(&y); string(x.text) != string(y.text) || strings.Count(string(x.text), "\n") != 2 {
			b.Fatalf("the answers are %q and %q", x.text, y.text)
		}
		mine, peers = append(mine, x.last.Sub(x.first).Seconds()), append(peers, y.last.Sub(y.first).Seconds())
		ratios = append(ratios, mine[len(mine)-1]/peers[len(peers)-1])
	}
	b.ReportMetric(0, "ns/op")
	for unit, samples := range map[string][]float64{"s": mine, "peer-s": peers, "ratio": ratios} {
		slices.Sort(samples)
		b.ReportMetric(samples[len(samples)/2], unit)
	}
}

func process(b *testing.B, start func() *exec.Cmd) func(io.Writer) {
	return func(out io.Writer) {
		c := start()
		c.Stdout = out
		must(b, c.Run())
	}
}

func native(b *testing.B, name string, n int, compiler string) string {
	text, err := os.ReadFile("testdata/native/" + name + ".f90")
	must(b, err)
	return build(b, regexp.MustCompile(`:: n = \d+`).ReplaceAllString(string(text), fmt.Sprint(":: n = ", n)), compiler, "-O2")
}

func eachSize(b *testing.B, run func(b *testing.B, name string, n int, tr trial)) {
	for _, size := range []struct {
		name string
		n    int
	}{{"lu", 300}, {"lu", 1000}, {"jacobi", 200}, {"jacobi", 1000}} {
		b.Run(fmt.Sprintf("%s/n=%d", size.name, size.n), func(b *testing.B) {
			run(b, size.name, size.n, example(b, size.name, map[string]string{"n": strconv.Itoa(size.n)}))
		})
	}
}

// BenchmarkInterpreter sets one rank against sequential Fortran. The target is a ratio of at most 5.
func BenchmarkInterpreter(b *testing.B) {
	need(b, "gfortran")
	eachSize(b, func(b *testing.B, name string, n int, tr trial) {
		program, err := pfortran.Compile(tr.Source, pfortran.Auto)
		must(b, err)
		peer := native(b, name, n, "gfortran")
		race(b, func(out io.Writer) {
			program.Prepare(goroutine.New(1)[0], languages.Console{Out: out}, pfortran.Options{})()
		},
			process(b, func() *exec.Cmd { return command(b, peer) }))
	})
}

// BenchmarkTranslation sets it against MPI that is written directly, on two ranks. The target is a ratio of at most 1.1.
func BenchmarkTranslation(b *testing.B) {
	need(b, "gfortran", "mpif90", "mpirun")
	eachSize(b, func(b *testing.B, name string, n int, tr trial) {
		onTwo := func(program string) func(io.Writer) {
			return process(b, func() *exec.Cmd { return mpirun(b, 2, program) })
		}
		race(b, onTwo(tr.translated(b, "-O2")), onTwo(native(b, name+"_mpi", n, "mpif90")))
	})
}
