package lu

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/schedule"
)

// An axis deals n rows, or n columns, to so many owners, a block at a time and in turn.
type axis struct{ n, block, owners int }

// owner returns the owner of a global index.
func (a axis) owner(i int) int { return i / a.block % a.owners }

// before returns how many of the indices below i an owner has: for one of its own, the local index.
func (a axis) before(i, owner int) int {
	round := a.block * a.owners
	return i/round*a.block + min(a.block, max(0, i%round-owner*a.block))
}

// from returns how many of the indices from i on an owner has.
func (a axis) from(i, owner int) int { return a.before(a.n, owner) - a.before(i, owner) }

// global returns the global index of an owner's local one.
func (a axis) global(local, owner int) int {
	return (local/a.block*a.owners+owner)*a.block + local%a.block
}

// A layout is the block-cyclic distribution of the matrix. Ranks fill the grid row by row.
type layout struct {
	n, block   int
	rows, cols axis
}

func newLayout(params kernels.Params) layout {
	n, block := params.N, min(params.Block, params.N)
	return layout{n, block, axis{n, block, params.Grid.Rows}, axis{n, block, params.Grid.Columns}}
}

// rank returns the rank at a place in the grid.
func (l layout) rank(row, col int) int { return row*l.cols.owners + col }

// place is the inverse of rank.
func (l layout) place(rank int) (row, col int) { return rank / l.cols.owners, rank % l.cols.owners }

// gridRow and gridCol return the ranks in a row and in a column of the grid. Their numbers wrap around.
func (l layout) gridRow(row int) schedule.Team {
	return schedule.Team{First: l.rank(row%l.rows.owners, 0), Stride: 1, Size: l.cols.owners}
}

func (l layout) gridCol(col int) schedule.Team {
	return schedule.Team{First: col % l.cols.owners, Stride: l.cols.owners, Size: l.rows.owners}
}

func (l layout) panels() int { return (l.n + l.block - 1) / l.block }

// A stage is the elimination of one panel: the columns from start up to end.
type stage struct {
	start, end, width int
	// diagonalRow is the grid row that owns the panel's top block, and panelCol the grid column that owns the panel.
	diagonalRow, panelCol int
	// last says that nothing lies right of the panel or below it.
	last bool
}

// stageAt returns the stage whose panel starts at a column.
func (l layout) stageAt(start int) stage {
	end := min(start+l.block, l.n)
	return stage{start, end, end - start, l.rows.owner(start), l.cols.owner(start), end == l.n}
}

// urgentColumns returns how many of its columns a grid column updates at the end of a stage. With look-ahead, the
// owner of the next panel updates only that.
func (l layout) urgentColumns(st stage, col int, variant string) int {
	if next := l.stageAt(st.end); variant == lookAhead && next.panelCol == col {
		return next.width
	}
	return l.cols.from(st.end, col)
}
