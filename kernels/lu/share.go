package lu

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/dense"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// A share is one rank's part of the matrix, with all the local computation on it. A program adds the communication:
//
//	for s.nextPanel() {
//		the panel's grid column: factorPanel if the grid has one row; if not, for each column j,
//			search(j), share the offers within the grid column, eliminate(j)
//		broadcast panelPivots along the grid rows
//		with look-ahead, broadcast lower here instead of below, and catchUp
//		carry out the trades that swapRows returns, then finishSwaps
//		unless s.last, broadcast lower along the grid rows and upper along the grid columns
//		update
//	}
type share struct {
	params kernels.Params
	layout
	stage
	// row and col are this rank's place in the grid.
	row, col int

	// matrix starts as A and ends as L and U. Row i was interchanged with row pivots[i].
	matrix dense.Matrix
	pivots []float64

	// Messages arrive in these.
	lowerBuffer, upperBuffer []float64
	swaps

	panel      *panel
	multiplier dense.Multiplier
	// postponed is the part of the last update that waits until the next panel has been sent.
	postponed product
}

func newShare(params kernels.Params, rank int) *share {
	s := &share{params: params, layout: newLayout(params)}
	s.row, s.col = s.place(rank)
	rows, cols := s.rows.from(0, s.row), s.cols.from(0, s.col)
	s.matrix, s.pivots = dense.NewMatrix(rows, cols), make([]float64, s.n)
	s.panel = newPanel(s.block, s.rows.owners, s.row, &s.multiplier)
	s.lowerBuffer = make([]float64, s.block*(s.block+rows))
	if s.looksAhead() {
		s.lowerBuffer = make([]float64, 2*len(s.lowerBuffer))
	}
	if s.rows.owners > 1 {
		s.upperBuffer = make([]float64, s.block*cols)
		s.tradeBuffer = make([]float64, 2*s.block*cols)
	}
	return s
}

// Restore implements kernels.Share.
func (s *share) Restore() {
	for r := range s.matrix.Rows {
		row, first := s.matrix.Row(r), s.rows.global(r, s.row)*s.n
		for c := 0; c < len(row); c += s.block {
			at := first + s.cols.global(c, s.col)
			for i := range min(s.block, len(row)-c) {
				row[c+i] = kernels.RandomReal(s.params.Seed, at+i)
			}
		}
	}
	clear(s.pivots)
	s.stage = stage{}
}

// nextPanel moves on to the next panel, and reports whether there is one.
func (s *share) nextPanel() bool {
	if s.last {
		return false
	}
	s.stage = s.stageAt(s.end)
	return true
}

func (s *share) algorithm() schedule.Algorithm { return broadcastOf(s.params.Variant) }

func (s *share) looksAhead() bool { return s.params.Variant == lookAhead }

func (s *share) hasPanel() bool    { return s.col == s.panelCol }
func (s *share) hasDiagonal() bool { return s.row == s.diagonalRow }

// below and right count this rank's rows below the panel's top block, and its columns right of the panel.
func (s *share) below() int { return s.rows.from(s.end, s.row) }
func (s *share) right() int { return s.cols.from(s.end, s.col) }

// panelPivots returns the panel's part of the pivots.
func (s *share) panelPivots() []float64 { return s.pivots[s.start:s.end] }

// lower returns the factored panel as it travels along this grid row: in each of width rows, a row of the top block
// and then a column of L.
func (s *share) lower() []float64 { return s.lowerBuffer[s.lowerAt():][:s.width*(s.width+s.below())] }

// lowerAt returns where lower starts in its buffer. With look-ahead the last panel is still needed, so they alternate.
func (s *share) lowerAt() int {
	if !s.looksAhead() {
		return 0
	}
	return s.start / s.block % 2 * len(s.lowerBuffer) / 2
}

func (s *share) lowerMatrix() dense.Matrix {
	return dense.Shape(s.lower(), s.width, s.width+s.below())
}

// upper returns the pivot rows, right of the panel, as they travel along this grid column: nil if they need not.
func (s *share) upper() []float64 {
	if s.rows.owners == 1 {
		return nil
	}
	return s.upperBuffer[:s.width*s.right()]
}

// pivotRows returns their place in the matrix of the diagonal grid row.
func (s *share) pivotRows() dense.Matrix {
	return s.matrix.View(s.rows.before(s.start, s.row), s.matrix.Cols-s.right(), s.width, s.right())
}

// panelRows returns this rank's part of the panel in the matrix, from a global row down.
func (s *share) panelRows(from int) dense.Matrix {
	return s.matrix.View(s.rows.before(from, s.row), s.cols.before(s.start, s.col), s.rows.from(from, s.row), s.width)
}

// loadPanel copies the panel out of the matrix, turning its columns into rows.
func (s *share) loadPanel(meter transport.Meter) {
	columns, rows := s.lowerMatrix(), s.panelRows(s.start)
	s.panel.reset(columns, s.diagonalRow)
	transposeStep.Run(meter, transposition{columns.View(0, columns.Cols-rows.Rows, s.width, rows.Rows), rows, s.bytes()})
}

// closePanel readies a factored panel and its pivots for their broadcasts.
func (s *share) closePanel() {
	dense.Copy(s.panel.columns.View(0, 0, s.width, s.width), s.panel.top)
	for j, pivot := range s.panel.pivots[:s.width] {
		row := s.start + pivot.place
		if pivot.place >= s.width {
			row = s.rows.global(s.rows.before(s.end, pivot.gridRow)+pivot.place-s.width, pivot.gridRow)
		}
		s.pivots[s.start+j] = float64(row)
	}
}

// factorPanel factors a panel that lies on this rank alone.
func (s *share) factorPanel(meter transport.Meter) {
	s.loadPanel(meter)
	panelStep.Run(meter, panelTask{panel: s.panel, phase: factorAll})
	s.closePanel()
}

// search makes this rank's offer for the pivot of the panel's column j. It returns the offers of all grid rows,
// side by side, for the program to fill in the others.
func (s *share) search(meter transport.Meter, j int) (offers []float64) {
	if j == 0 {
		s.loadPanel(meter)
	}
	panelStep.Run(meter, panelTask{s.panel, searchColumn, j})
	return s.panel.offers.Data
}

// eliminate finishes column j, once all the offers are in.
func (s *share) eliminate(meter transport.Meter, j int) {
	panelStep.Run(meter, panelTask{s.panel, eliminateColumn, j})
	if j == s.width-1 {
		s.closePanel()
	}
}

// update ends the stage: it turns the pivot rows into rows of U, and takes the product of the panel and those rows
// from the rest of the matrix. Every grid row solves for U itself, which saves sending it twice.
func (s *share) update(meter transport.Meter) {
	lower, below, right := s.lowerMatrix(), s.below(), s.right()
	top, l := lower.View(0, 0, s.width, s.width), lower.View(0, s.width, s.width, below)
	if s.hasPanel() {
		transposeStep.Run(meter, transposition{s.panelRows(s.end), l, s.bytes()})
		if s.hasDiagonal() {
			dense.Copy(s.panelRows(s.start).View(0, 0, s.width, s.width), top)
		}
	}
	if right == 0 {
		return
	}
	var u dense.Matrix
	if s.rows.owners == 1 {
		u = s.pivotRows()
	} else {
		u = dense.Shape(s.upper(), s.width, right)
	}
	solveStep.Run(meter, system{top, u})
	if s.rows.owners > 1 && s.hasDiagonal() {
		s.copyRows(meter, s.pivotRows(), u)
	}
	rest := s.matrix.View(s.matrix.Rows-below, s.matrix.Cols-right, below, right)
	if urgent := s.urgentColumns(s.stage, s.col, s.params.Variant); urgent < right {
		s.postponed = product{&s.multiplier, rest.View(0, urgent, below, right-urgent), l,
			u.View(0, urgent, s.width, right-urgent)}
		rest, u = rest.View(0, 0, below, urgent), u.View(0, 0, s.width, urgent)
	}
	updateStep.Run(meter, product{&s.multiplier, rest, l, u})
}

// catchUp finishes an update that look-ahead has postponed. It must come before the next swaps.
func (s *share) catchUp(meter transport.Meter) {
	if s.postponed.multiplier != nil {
		updateStep.Run(meter, s.postponed)
		s.postponed = product{}
	}
}

// bytes returns the size of this rank's matrix: the working set of the steps that reach all over it.
func (s *share) bytes() int { return 8 * s.matrix.Rows * s.matrix.Cols }
