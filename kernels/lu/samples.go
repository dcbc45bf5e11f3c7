package lu

import (
	"math"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/dense"
)

// The probes' inputs have the cell's block, and the shape that its grid gives a rank's matrix.

// byBlock is the shape of every step: a product with a panel of one column is bound by memory, and one with a wide
// panel by arithmetic.
var byBlock = kernels.Shape{
	Of: func(params kernels.Params) float64 { return float64(newLayout(params).block) },
	Probed: func(usual kernels.Params) (cells []kernels.Params) {
		for _, usual.Block = range []int{1, 3, 8, 16, 32, 48, 96} {
			cells = append(cells, usual)
		}
		return cells
	},
}

func randomMatrix(rows, cols int) dense.Matrix {
	m := dense.NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = kernels.RandomReal(1, i)
	}
	return m
}

// sampleShape returns the sides of a rank's matrix of about so many bytes. As in a run, it has whole blocks of columns.
func sampleShape(l layout, bytes int) (rows, cols int) {
	words := float64(bytes / 8)
	side := math.Sqrt(words * float64(l.rows.owners) / float64(l.cols.owners))
	cols = l.block * max(1, int(math.Round(side/float64(l.block))))
	return max(1, bytes/8/cols), cols
}

func samplePanel(params kernels.Params, bytes int) func() panelTask {
	width := newLayout(params).block
	height := max(2, width, bytes/8/width)
	original, columns := randomMatrix(width, height), dense.Shape(make([]float64, width*height), width, height)
	p := newPanel(width, 1, 0, new(dense.Multiplier))
	return func() panelTask {
		dense.Copy(columns, original)
		p.reset(columns, 0)
		return panelTask{panel: p, phase: factorAll}
	}
}

func sampleSystem(params kernels.Params, bytes int) func() system {
	// A block of 1 has nothing to solve, and so no rate.
	width := max(2, newLayout(params).block)
	cols := max(1, bytes/8/width)
	top, original, b := randomMatrix(width, width), randomMatrix(width, cols), dense.NewMatrix(width, cols)
	return func() system {
		dense.Copy(b, original)
		return system{top, b}
	}
}

// sampleProduct updates the ends of longer rows, as a run does: on average over its flops, a quarter of each row is
// finished. Those ends start a block further on at each stage, and so seldom at the start of a cache line.
func sampleProduct(params kernels.Params, bytes int) func() product {
	const alignments = 8
	l := newLayout(params)
	rows, cols := sampleShape(l, bytes)
	finished := cols / 3 / l.block * l.block
	whole := randomMatrix(rows, finished+cols+alignments)
	lower, upper := randomMatrix(l.block, rows), randomMatrix(l.block, whole.Cols)
	multiplier, shift := new(dense.Multiplier), 0
	return func() product {
		shift = (shift + l.block) % alignments
		first := finished + shift
		return product{multiplier, whole.View(0, first, rows, cols), lower, upper.View(0, first, l.block, cols)}
	}
}

// A sampleMatrix hands out the panels of a matrix in turn, so that a step finds each as cold as in a run.
type sampleMatrix struct {
	dense.Matrix
	block, calls int
}

func newSampleMatrix(params kernels.Params, bytes int) *sampleMatrix {
	l := newLayout(params)
	rows, cols := sampleShape(l, bytes)
	return &sampleMatrix{Matrix: randomMatrix(max(rows, l.block+1), cols), block: l.block}
}

// sweep leaves the caches as an update would: full of the end of the matrix.
func (m *sampleMatrix) sweep() {
	const mostWords = 1 << 18
	dense.Scale(1, m.Data[max(0, len(m.Data)-mostWords):])
}

// next returns the first row and column of the next panel, which has rows below its top block.
func (m *sampleMatrix) next() (row, col int) {
	m.sweep()
	m.calls++
	return m.calls * m.block % (m.Rows - m.block), m.calls * m.block % m.Cols
}

func sampleMoves(params kernels.Params, bytes int) func() rowMoves {
	m := newSampleMatrix(params, bytes)
	moves := make([]move, m.block)
	return func() rowMoves {
		first, _ := m.next()
		for j := range moves {
			top := first + j
			pivot := top + 1 + int(kernels.RandomKey(1, m.calls*m.block+j))%(m.Rows-top-1)
			moves[j] = move{m.Row(pivot), m.Row(top), true}
		}
		return rowMoves{moves, 8 * m.Rows * m.Cols}
	}
}

func sampleTransposition(params kernels.Params, bytes int) func() transposition {
	m := newSampleMatrix(params, bytes)
	buffer := make([]float64, m.block*m.Rows)
	var t transposition
	var loaded bool
	return func() transposition {
		if loaded = !loaded; !loaded {
			m.sweep()
			return transposition{t.src, t.dst, t.bytes}
		}
		row, col := m.next()
		t = transposition{
			dense.Shape(buffer, m.block, m.Rows-row), m.View(row, col, m.Rows-row, m.block), 8 * m.Rows * m.Cols,
		}
		return t
	}
}
