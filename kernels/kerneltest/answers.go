package kerneltest

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"maps"
	"math"
	"os"
	"strconv"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// knownAnswers holds the answers of Gong's own kernels, computed independently of Gong.
//
//go:embed answers.jsonl
var knownAnswers []byte

// A Case is a problem, and its answer if that is known.
type Case struct {
	// P is 0 where the answer does not depend on it.
	N, P   int
	Seed   uint64
	Answer kernels.Answer
}

// Answers runs the cases, and those known for Gong's own kernels, on every runner, variant and transport, at
// p = 1, 2, 3, 7 and 16 where p is free. Each run must pass its check, give the answer, and agree bit for bit
// with the other transports. With no case at all it tries n = 1, 10 and 100.
//
// The slow known cases run only with GONG_ALL_ANSWERS=1 in the environment. Under -short p stays below 8.
func (k *Tester) Answers(t *testing.T, cases ...Case) {
	if cases = append(k.knownCases(t), cases...); len(cases) == 0 {
		cases = []Case{{N: 1}, {N: 10}, {N: 100}}
	}
	k.each(t, everyProgram, func(t *testing.T, _ kernels.Program, params kernels.Params) {
		for _, known := range cases {
			for _, p := range known.ranks(params.Runner) {
				params.P, params.N, params.Seed = p, known.N, known.Seed
				k.agree(t, params, known.Answer)
			}
		}
	})
}

func everyCase() bool { return os.Getenv("GONG_ALL_ANSWERS") == "1" }

func (c Case) ranks(runner string) []int {
	switch {
	case runner == kernels.Sequential && c.P > 1:
		return nil
	case runner == kernels.Sequential:
		return []int{1}
	case c.P != 0:
		return []int{c.P}
	case testing.Short():
		return []int{1, 3, 7}
	}
	return []int{1, 2, 3, 7, 16}
}

func (k *Tester) agree(t *testing.T, params kernels.Params, want kernels.Answer) {
	t.Helper()
	first := k.Run(t, Cell{Params: params})
	if want != nil && !maps.EqualFunc(first.Answer, want, sameNumber) {
		t.Errorf("%s: the answer is %v, want %v", describe(first.Params), first.Answer, want)
	}
	others := []string{"sim"}
	if params.P <= usualWorkers || everyCase() {
		others = append(others, "tcp")
	}
	for _, name := range others {
		if got := k.Run(t, Cell{Params: params, Transport: name}).Answer; !maps.Equal(got, first.Answer) {
			t.Errorf("%s: the answer is %v on %s, but %v on goroutine", describe(first.Params), got, name, first.Answer)
		}
	}
}

// sameNumber compares integers exactly, and reals to 1e-9, relative or absolute.
func sameNumber(got, want json.Number) bool {
	if _, err := want.Int64(); err == nil {
		return got == want
	}
	x, xErr := got.Float64()
	y, yErr := want.Float64()
	return xErr == nil && yErr == nil && math.Abs(x-y) <= 1e-9*max(1, math.Abs(y))
}

func (k *Tester) knownCases(t *testing.T) []Case {
	var cases []Case
	for line := range bytes.Lines(knownAnswers) {
		var row struct {
			Kernel string
			N      int
			P      json.RawMessage
			Seed   uint64
			Answer kernels.Answer
		}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		if row.Kernel == k.kernel.Name && (everyCase() || k.quick(row.N)) {
			p, _ := strconv.Atoi(string(row.P)) // "any" gives 0
			cases = append(cases, Case{row.N, p, row.Seed, row.Answer})
		}
	}
	return cases
}

func (k *Tester) quick(n int) bool {
	const mostItems, mostOperations = 1000, 1e7
	if n > mostItems || k.kernel.Work == nil {
		return n <= mostItems
	}
	params, err := k.kernel.Settle(kernels.Params{Runner: k.kernel.Programs[0].Runner, P: 1, N: n})
	return err != nil || models.Superstep{Work: k.kernel.Work(params)}.W() <= mostOperations
}
