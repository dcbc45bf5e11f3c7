package main

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gongbench/gong/kernels"
)

func TestHPLReport(t *testing.T) {
	run := func(rate, verdict string) string {
		return "WR11C2R4 3000 128 1 2 0.40 " + rate + "\n-----\nresidual= 0.003 ...... " + verdict + "\n"
	}
	slow, peer := strings.Repeat(run("2.000e+01", "PASSED"), hplRuns-1), hpl{n: 3000}
	if seconds, err := peer.fastestIn(run("3.600e+01", "PASSED") + slow); err != nil || math.Abs(seconds-0.5) > 1e-12 {
		t.Errorf("got %v, %v, want 0.5", seconds, err)
	}
	for _, report := range []string{"", slow, slow + run("9e+01", "FAILED"), strings.ReplaceAll(slow+run("1", "PASSED"), "3000", "1000")} {
		if _, err := peer.fastestIn(report); err == nil {
			t.Errorf("accepted %q", report)
		}
	}
}

func TestBothSidesOfTheDotProduct(t *testing.T) {
	w := &workshop{dir: t.TempDir()}
	cell := kernelCell{kernels.Params{Kernel: "dot", Runner: "bsp", P: 1, N: 10_000, Seed: 1}, 3}
	for _, measure := range []side{cell.side(slices.Max), onOpenBLAS(10_000, 3)} {
		seconds, err := measure(t.Context(), w)
		if errors.As(err, new(missing)) {
			t.Skip(err)
		}
		if err != nil || seconds <= 0 {
			t.Errorf("got %v s, %v", seconds, err)
		}
	}
}
