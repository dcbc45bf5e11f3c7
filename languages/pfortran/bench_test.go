package pfortran_test

import (
	"fmt"
	"io"
	"os"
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

// A contender runs once, and returns what it printed and the seconds that it took.
type contender func() (answer string, seconds float64)

// race runs the two in turns, and reports the medians of their times and of the ratios.
func race(b *testing.B, ours, theirs contender) {
	var mine, peers, ratios []float64
	for b.Loop() {
		answer, x := ours()
		want, y := theirs()
		if answer != want || strings.Count(answer, "\n") != 2 {
			b.Fatalf("the answers are %q and %q", answer, want)
		}
		mine, peers, ratios = append(mine, x), append(peers, y), append(ratios, x/y)
	}
	b.ReportMetric(0, "ns/op")
	for unit, samples := range map[string][]float64{"s": mine, "peer-s": peers, "ratio": ratios} {
		slices.Sort(samples)
		b.ReportMetric(samples[len(samples)/2], unit)
	}
}

// A stopwatch times a sequential program from its first line of output, a title, to its last, the answer.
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

func watched(run func(io.Writer)) contender {
	return func() (string, float64) {
		var s stopwatch
		run(&s)
		return string(s.text), s.last.Sub(s.first).Seconds()
	}
}

// selfTimed runs an MPI program on two ranks, and takes the slower one's time between MPI_Init and MPI_Finalize.
// A stopwatch would not do, since mpirun passes lines on late while the ranks keep the cores busy.
func selfTimed(b *testing.B, text string) contender {
	program := build(b, strings.NewReplacer(
		"call mpi_init(ierror)", "call mpi_init(ierror); call mpi_barrier(mpi_comm_world, ierror); call stamp",
		"call mpi_finalize(ierror)", "call stamp; call mpi_finalize(ierror)",
	).Replace(text)+`
subroutine stamp
  integer(8) :: start = 0, now, rate
  call system_clock(now, rate)
  if (start /= 0) write (0, '(a, f12.9)') 'seconds ', real(now - start, 8)/rate
  start = now
end subroutine
`, "mpif90", "-O2", "-falign-loops=64") // otherwise the place of LU's inner loop can decide the race
	return func() (answer string, seconds float64) {
		c := mpirun(b, 2, program)
		answer = output(b, c, "")
		for _, match := range regexp.MustCompile(`seconds +(\S+)`).FindAllStringSubmatch(fmt.Sprint(c.Stderr), -1) {
			own, err := strconv.ParseFloat(match[1], 64)
			must(b, err)
			seconds = max(seconds, own)
		}
		return answer, seconds
	}
}

// twin returns the plain Fortran twin of an example, with the same constants.
func twin(b *testing.B, name string, tr trial) string {
	text, err := os.ReadFile("testdata/native/" + name + ".f90")
	must(b, err)
	for constant, value := range tr.Source.Set {
		text = regexp.MustCompile(`(parameter ::.* `+constant+` = )\d+`).ReplaceAll(text, []byte("${1}"+value))
	}
	return string(text)
}

// eachSize has for each example a size that fits the caches, and one that does not.
func eachSize(b *testing.B, run func(b *testing.B, name string, tr trial)) {
	for _, size := range []struct {
		name string
		set  map[string]string
	}{
		{"lu", map[string]string{"n": "300"}}, {"lu", map[string]string{"n": "1000"}},
		{"jacobi", map[string]string{"n": "200", "sweeps": "3000"}}, {"jacobi", map[string]string{"n": "1000"}},
	} {
		b.Run(size.name+"/n="+size.set["n"], func(b *testing.B) { run(b, size.name, example(b, size.name, size.set)) })
	}
}

// BenchmarkInterpreter sets one rank against sequential Fortran. The target is a ratio of at most 5.
func BenchmarkInterpreter(b *testing.B) {
	need(b, "gfortran")
	eachSize(b, func(b *testing.B, name string, tr trial) {
		program, err := pfortran.Compile(tr.Source, pfortran.Auto)
		must(b, err)
		interpret := func(out io.Writer) {
			program.Prepare(goroutine.New(1)[0], languages.Console{Out: out}, pfortran.Options{})()
		}
		peer := build(b, twin(b, name, tr), "gfortran", "-O2")
		race(b, watched(interpret), watched(func(out io.Writer) {
			c := command(b, peer)
			c.Stdout = out
			must(b, c.Run())
		}))
	})
}

// BenchmarkTranslation sets it against a twin that calls MPI itself, on two ranks. The target is at most 1.1.
func BenchmarkTranslation(b *testing.B) {
	need(b, "gfortran", "mpif90", "mpirun")
	eachSize(b, func(b *testing.B, name string, tr trial) {
		program, err := pfortran.Compile(tr.Source, pfortran.Auto)
		must(b, err)
		race(b, selfTimed(b, program.Translate()), selfTimed(b, twin(b, name+"_mpi", tr)))
	})
}
