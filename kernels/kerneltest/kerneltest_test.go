package kerneltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport"
)

// A cell holds 1 once its program has run. Its check accepts that, or anything if it is lax.
type cell struct {
	lax   bool
	value int64
}

func (c *cell) Restore() { c.value = 0 }

func (c *cell) Check(kernels.Group) (kernels.Answer, error) {
	if c.value != 1 && !c.lax {
		return nil, errors.New("the cell is empty")
	}
	return kernels.Answer{"value": kernels.Integer(c.value)}, nil
}

var tester = New(kernels.Kernel{
	Name:     "cell",
	Variants: []string{"strict", "lax"},
	Programs: []kernels.Program{{Runner: "any", Run: kernels.Bind(
		func(params kernels.Params, _ int) *cell { return &cell{lax: params.Variant == "lax"} },
		func(_ transport.Endpoint, c *cell, region *kernels.Region) {
			for region.Next() {
				c.value++
			}
		})}},
})

func TestMain(m *testing.M) { tester.Main(m) }

func TestAUsersOwnCase(t *testing.T) {
	tester.Answers(t, Case{N: 1, P: 2, Answer: kernels.Answer{"value": "1"}})
}

// A recorder keeps the errors that would fail a test.
type recorder struct {
	testing.TB
	errors []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

func TestRejectsFindsACheckThatCannotFail(t *testing.T) {
	for variant, want := range map[string]int{"strict": 0, "lax": 1} {
		r := &recorder{TB: t}
		tester.Rejects(r, kernels.Params{Runner: "any", Variant: variant, P: 2, N: 1}, 1, kernels.Share.Restore)
		if len(r.errors) != want {
			t.Errorf("the %s check draws the errors %q, want %d", variant, r.errors, want)
		}
	}
}

func TestIntegersAreComparedExactly(t *testing.T) {
	for pair, want := range map[[2]json.Number]bool{
		{"37550402023", "37550402023"}: true,
		{"37550402024", "37550402023"}: false,
		{"0.5000000001", "0.5"}:        true,
		{"0.50000001", "0.5"}:          false,
	} {
		if sameNumber(pair[0], pair[1]) != want {
			t.Errorf("%v: the same is %v", pair, !want)
		}
	}
}
