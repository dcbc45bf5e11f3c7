package pfortran_test

import (
	"math/bits"
	"strings"
	"testing"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport/launch"
)

// Rychcik's thesis (2001) reports three faults of the original translator.

func TestABroadcastRowIsStored(t *testing.T) {
	brief("integer c(3, 2) | c = myProc | do j = 1, 3 | c(j, 1:2) = c(j, 1:2)@(j - 1) | end do | print '(6i2)', c").
		expect(t, "goroutine", 3, strings.Repeat(" 0 1 2 0 1 2\n", 3))
}

func TestAReductionTakesHalfTheTreesRounds(t *testing.T) {
	const delay = 1e6
	for _, p := range []int{2, 8, 64} {
		dimension := bits.Len(uint(p - 1))
		for algorithm, want := range map[schedule.Algorithm]int{"": dimension, schedule.Tree: 2 * dimension} {
			tr := brief("x = +{1.0}")
			tr.Options.Reduction = algorithm
			machine := &models.Machine{Abstract: true, Link: &models.Link{Transmit: delay}}
			outcome, err := tr.launch(t, "sim", launch.Options{P: p, Machine: machine})
			if must(t, err); int(outcome.Simulation.Time/delay) != want {
				t.Errorf("%q on %d ranks takes %v delays, want %d", algorithm, p, outcome.Simulation.Time/delay, want)
			}
		}
	}
}

func TestAllEightBytesOfASumTravel(t *testing.T) {
	// The sum is exact in any order, and needs the last bits of every term.
	tr := brief("real*8 part, s | do i = myProc + 1, 12, nProc | part = part + (1 + i*2d0**(-48)) | end do | " +
		"s = +{part} | print '(f4.0)', (s - 12)*2d0**48")
	for p := 1; p <= 7; p++ {
		tr.expect(t, "sim", p, strings.Repeat(" 78.\n", p))
	}
}

func TestOperationsAreChargedAsTheSourceHasThem(t *testing.T) {
	for program, want := range map[string]float64{
		"real x(100) | do i = 1, 10*10 | s = s + x(i)*x(101 - i) | end do": 200,
		"real x(100) | x = sqrt(x + 2*s)":                                  201,
		"f(x) = x*x + 1 | if (f(y - 1) > 0 .and. i < 1) z = max(x, y, z)":  6,
		"call s(x + 1) | end | subroutine s(x) | print *, x**2":            2,
		"do while (i < 3) | i = i + 1 | end do":                            7,
	} {
		machine := &models.Machine{Abstract: true, Link: &models.Link{}}
		outcome, err := brief(program).launch(t, "sim", launch.Options{P: 1, Machine: machine})
		if must(t, err); outcome.Simulation.Time != want {
			t.Errorf("%s takes %v, want %v", program, outcome.Simulation.Time, want)
		}
	}
}
