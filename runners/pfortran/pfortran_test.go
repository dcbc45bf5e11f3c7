package pfortran_test

import (
	"math"
	"os"
	"testing"

	"github.com/gongbench/gong/models"
	rt "github.com/gongbench/gong/runners/internal/runnertest"
	pf "github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestMain(m *testing.M) {
	launch.Serve()
	os.Exit(m.Run())
}

func TestPrograms(t *testing.T) { programs.Run(t) }

func on(p int, wantError string, program func(f *pf.Process, me int)) rt.Case {
	return rt.Case{P: p, Error: wantError, Program: func(ep transport.Endpoint) {
		pf.Run(ep, func(f *pf.Process) { program(f, f.MyProc()) })
	}}
}

// input stands for a file of two values for each rank.
var input = []float64{1, 2, 3, 4, 5, 6}

const here = `pfortran_test.go:\d+`

var programs = rt.New("pfortran", map[string]rt.Case{
	"copy and assign": on(3, "", func(f *pf.Process, me int) {
		a := []int{-1, -1}
		pf.Copy(f, a, []int{me, 2 * me}, 2)
		stored := pf.Assign(f, a, 0, []int{me}, 1)
		rt.Expect(append(a, stored), [][]int{{1, 4, 1}, {2, 4, 0}, {2, 4, 0}}[me])
	}),
	"all read before any stores": on(4, "", func(f *pf.Process, me int) {
		x := []int{me}
		pf.Shift(f, x, x, -1)
		rt.Expect(x[0], max(0, me-1))
		pf.Fetch(f, x, x, func(myProc int) int { return []int{3, 3, 9, 0}[myProc] })
		rt.Expect(x[0], []int{2, 2, 1, 0}[me])
	}),
	"a strided section arrives in place": on(3, "", func(f *pf.Process, me int) {
		c := make([]int, 6)
		c[me], c[3+me] = 10+me, 20+me
		for j := range 3 {
			row := pf.Section[int]{Values: c[j:], Count: 2, Stride: 3}
			pf.CopySection(f, row, row, j)
		}
		rt.Expect(c, []int{10, 11, 12, 20, 21, 22})
		pf.AssignSection(f, pf.Section[int]{Values: c, Count: 2, Stride: 5}, 1,
			pf.Section[int]{Values: []int{7, 8}, Count: 2, Stride: 1}, 2)
		rt.Expect(c[0] == 7 && c[5] == 8, me == 1)
	}),
	"reals travel at full width": on(2, "", func(f *pf.Process, me int) {
		rt.Expect(pf.Sum(f, []float64{1, 0x1p-52}[me]), math.Nextafter(1, 2))
	}),
	"each algorithm has one order, on all ranks": on(5, "", func(f *pf.Process, me int) {
		v := []float64{1e16, 1, -1e16, 1, 3}
		for _, c := range []struct {
			algorithm schedule.Algorithm
			want      float64
		}{
			{schedule.Tree, ((v[0] + v[4]) + v[2]) + (v[1] + v[3])},
			{schedule.Butterfly, ((v[0] + v[4]) + v[1]) + (v[2] + v[3])},
			{schedule.Direct, (((v[0] + v[1]) + v[2]) + v[3]) + v[4]},
		} {
			x := []float64{v[me]}
			pf.AllReduce(f, schedule.Everyone(5), c.algorithm, x, schedule.Sum)
			rt.Expect(x[0], c.want)
		}
	}),
	"operators": on(3, "", func(f *pf.Process, me int) {
		a, b := []int{0, 0}, []int{me + 2, -me}
		pf.ReduceTo(f, a, 1, schedule.Max, b)
		rt.Expect(append(a, b[0]), [][]int{{0, 0, 2}, {4, 0, 3}, {0, 0, 4}}[me])
		pf.Reduce(f, a, schedule.Product, b)
		rt.Expect(a, []int{24, 0})
		pf.Reduce(f, a, schedule.Min, b)
		rt.Expect(a, []int{2, -2})
		pf.Reduce(f, b, schedule.Each(func(x, y int) int { return x ^ y }), b)
		rt.Expect(b[0], 2^3^4)
	}),
	"the three ways to read input": on(3, "", func(f *pf.Process, me int) {
		scattered, inTurn, read := make([]float64, 2), make([]float64, 2), make([]float64, 2)
		for p := range f.NProc() {
			if me == 0 {
				copy(read, input[2*p:])
			}
			pf.Assign(f, scattered, p, read, 0)
			if me == p {
				copy(inTurn, input[2*p:])
			}
			f.Synchronize()
		}
		own := input[2*me:][:2]
		rt.Expect([][]float64{scattered, inTurn}, [][]float64{own, own})
	}),

	"a skipped reduction": on(3, `F\{b\} at `+here+`.*(Synchronize at `+here+`)|`+
		`Synchronize at `+here+`.*F\{b\} at `+here, func(f *pf.Process, me int) {
		if me != 1 {
			pf.Sum(f, 1)
		}
		f.Synchronize()
	}),
	"a skipped broadcast, followed by its twin": on(2,
		`rank 1 has statement 1, a = b@0 at `+here+` where rank 0 has statement 1, a = b@0 at `+here,
		func(f *pf.Process, me int) {
			x := []int{0}
			if me == 0 {
				pf.Copy(f, x, x, 0)
			}
			pf.Copy(f, x, x, 0)
			pf.Assign(f, x, 0, x, 1)
		}),
	"a skipped statement that makes nobody wait": on(3,
		`rank 0 has statement 1, a@0 = b@1 at `+here+` where rank 2 has the end`, func(f *pf.Process, me int) {
			if x := []int{0}; me != 2 {
				pf.Assign(f, x, 0, x, 1)
			}
		}),
	"different addresses that deadlock": on(2, `a = b@1 at `+here+`.*a = b@0 at `+here, func(f *pf.Process, me int) {
		x := []int{0}
		pf.Copy(f, x, x, 1-me)
	}),
	"different addresses that do not": on(2, `a = b@0 at `+here+`.*a = b@1 at `+here, func(f *pf.Process, me int) {
		x := []int{0}
		pf.Copy(f, x, x, me)
	}),
	"different address functions": on(2, `every rank must execute`, func(f *pf.Process, me int) {
		x := []int{0}
		pf.Fetch(f, x, x, func(int) int { return me })
	}),
	"an address out of range": on(2, here+`: statement 1: the address @2 is outside 0 to 1`,
		func(f *pf.Process, _ int) { pf.Assign[int](f, nil, 2, nil, 0) }),
	"two reductions through one wrapper": on(2,
		`statements differ.*`+here+` where rank . has statement 1, a = F\{b\} at `+here, func(f *pf.Process, me int) {
			total := func(x int) int { return pf.Sum(f.At(pf.Caller(1)), x) }
			total0 := func() { total(1) }
			total1 := func() { total(2) }
			[]func(){total0, total1}[me]()
		}),
	"an explicit place joins two lines": on(2, "", func(f *pf.Process, me int) {
		if f.At(pf.Line(7)); me == 0 {
			rt.Expect(pf.Sum(f, 1), 3)
		} else {
			rt.Expect(pf.Sum(f, 2), 3)
		}
	}),
	"the first disagreement is found behind later statements": on(4,
		`x.pf:5: addresses differ.* a@2 = b@2 at line 5 .* a@3 = b@2 at line 5`, func(f *pf.Process, me int) {
			f.SetSource("x.pf")
			x := []int{0}
			pf.Assign(f.At(pf.Line(5)), x, []int{2, 3, 2, 2}[me], x, 2)
			pf.Assign(f.At(pf.Line(6)), x, 0, x, 0)
			pf.Sum(f.At(pf.Line(7)), 1)
		}),
	"an empty operand against a full one": on(2, `lengths differ \(0 values on rank 0, 1 on rank 1\)|deadlock`,
		func(f *pf.Process, me int) {
			x := make([]int, me)
			pf.Reduce(f, x, schedule.Sum, x)
		}),
	"operands of different lengths": on(2, `lengths differ \(1 values on rank 0, 2 on rank 1\)`,
		func(f *pf.Process, me int) {
			x := make([]int, 1+me)
			pf.Reduce(f, x, schedule.Sum, x)
		}),
	"operands of different types": on(2, `types differ \(int64 on rank 0, float64 on rank 1\)`,
		func(f *pf.Process, me int) {
			if f.At(pf.Line(1)); me == 0 {
				pf.Sum(f, int64(1))
			} else {
				pf.Sum(f, 1.0)
			}
		}),
	"sections in two dimensions, along each route": on(3, "", func(f *pf.Process, me int) {
		b := pf.ArraySection[int]{Values: []int{me, 1, 2, 3, 4, 5}, First: 2,
			Axes: []pf.Axis{{Count: 2, Stride: -2}, {Count: 2, Stride: 3}}}
		for i, route := range []pf.Route{pf.From(1), pf.Between(2, 0), pf.Offset(1),
			pf.Pairs(func(r int) (int, int) { return 2 * r, r })} {
			a, from := make([]int, 4), [][]int{{1, 1, 1}, {-1, -1, 0}, {1, 2, -1}, {0, -1, 1}}[i][me]
			if rt.Expect(pf.Move(f, pf.Whole(a), route, b), from >= 0); from >= 0 {
				rt.Expect(a, []int{2, from, 5, 3})
			}
		}
	}),
	"a section that is too short": on(2, `b@0 has 1 values, but a has 2`, func(f *pf.Process, _ int) {
		pf.Move(f, pf.Whole([]int{0, 0}), pf.Between(1, 0), pf.Whole([]int{1}))
	}),
	"two values for one target": on(2, `ranks 0 and 1 both send to rank 0`, func(f *pf.Process, _ int) {
		x := pf.Whole([]int{0})
		pf.Move(f, x, pf.Pairs(func(r int) (int, int) { return 0, r }), x)
	}),
	"a fetch that is too short": on(2, `b@. has 1 values, but a has 2`, func(f *pf.Process, me int) {
		pf.FetchAt(f, []int{0, 0}, []int{1}, pf.Partner(1-me))
	}),
	"too little room": on(2, `rank 1 .* b@0 has 2 values, but a has room for 1`, func(f *pf.Process, _ int) {
		pf.Assign(f, []int{0}, 1, []int{1, 2}, 0)
	}),
})

func TestAnAssignmentInvolvesOnlyItsTwoRanks(t *testing.T) {
	done := make([]float64, 3)
	_, err := launch.Run(t.Context(), "sim", launch.Options{P: 3}, func(ep transport.Endpoint) {
		pf.Run(ep, func(f *pf.Process) {
			if f.MyProc() == 2 {
				f.Charge(models.Work{Operations: 1000})
			}
			x := []int{0}
			pf.Assign(f, x, 1, x, 0)
			done[f.MyProc()] = ep.Now()
		})
	})
	if err != nil || done[0] != 0 || done[1] != 10 {
		t.Errorf("the ranks were done at %v, %v; want 0 and one link delay", done, err)
	}
}
