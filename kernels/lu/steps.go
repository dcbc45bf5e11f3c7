package lu

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/dense"
)

// A panelTask is some or all of the factoring of a panel.
type panelTask struct {
	panel *panel
	phase panelPhase
	j     int
}

type panelPhase int

const (
	factorAll panelPhase = iota
	searchColumn
	eliminateColumn
)

var panelStep = kernels.Step[panelTask]{
	Name: "lu-panel",
	Do: func(t panelTask) (flops, bytes int) {
		switch t.phase {
		case factorAll:
			flops = t.panel.factor()
		case searchColumn:
			flops = t.panel.search(t.j)
		case eliminateColumn:
			flops = t.panel.eliminate(t.j)
		}
		return flops, 8 * len(t.panel.columns.Data)
	},
	Sample: samplePanel,
	Shape:  &byBlock,
}

// A system is L·x = b, where L is the unit lower triangle of top.
type system struct{ top, b dense.Matrix }

var solveStep = kernels.Step[system]{
	Name: "lu-solve",
	Do: func(s system) (flops, bytes int) {
		dense.SolveUnitLower(s.top, s.b)
		return s.b.Rows * (s.b.Rows - 1) * s.b.Cols, 8 * s.b.Rows * s.b.Cols
	},
	Sample: sampleSystem,
	Shape:  &byBlock,
}

// A product is taken from rest. The rows of l are the columns of L.
type product struct {
	multiplier *dense.Multiplier
	rest, l, u dense.Matrix
}

var updateStep = kernels.Step[product]{
	Name: "lu-update",
	Do: func(p product) (flops, bytes int) {
		p.multiplier.SubtractProduct(p.rest, p.l, p.u)
		return 2 * p.u.Rows * p.rest.Rows * p.rest.Cols, 8 * p.rest.Rows * p.rest.Cols
	},
	Sample: sampleProduct,
	Shape:  &byBlock,
}

// A move copies a row, or exchanges two.
type move struct {
	dst, src []float64
	exchange bool
}

// rowMoves are done in order, in a matrix of so many bytes.
type rowMoves struct {
	moves []move
	bytes int
}

var moveStep = kernels.Step[rowMoves]{
	Name:     "lu-swap",
	Overhead: true,
	Do: func(r rowMoves) (written, bytes int) {
		for _, m := range r.moves {
			if m.exchange {
				dense.Swap(m.dst, m.src)
				written += 2 * len(m.dst)
			} else {
				written += copy(m.dst, m.src)
			}
		}
		return written, r.bytes
	},
	Sample: sampleMoves,
	Shape:  &byBlock,
}

// A transposition moves a panel into or out of a matrix of so many bytes.
type transposition struct {
	dst, src dense.Matrix
	bytes    int
}

var transposeStep = kernels.Step[transposition]{
	Name:     "lu-transpose",
	Overhead: true,
	Do: func(t transposition) (written, bytes int) {
		dense.Transpose(t.dst, t.src)
		return t.src.Rows * t.src.Cols, t.bytes
	},
	Sample: sampleTransposition,
	Shape:  &byBlock,
}
