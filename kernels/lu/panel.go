package lu

import (
	"math"

	"github.com/gongbench/gong/kernels/internal/dense"
)

// leaf is the number of columns that a panel eliminates one by one; between leaves it uses matrix products.
const leaf = 12

// A panel is one rank's part of the columns being factored.
//
// It is factored recursively, but with the recursion unrolled into a search and an elimination for each column, so
// that a program can communicate between the two. A column is brought up to date only when its turn comes.
type panel struct {
	width int
	// columns holds a column in each of its rows: width places for the top block, then this rank's rows below it.
	columns dense.Matrix
	// top collects the pivot rows, on every rank of the grid column. It ends as the factored top block.
	top dense.Matrix
	// self is this rank's grid row, and diagonalRow the one that owns the rows of the top block.
	self, diagonalRow int
	// offers has each grid row's bid for the next pivot: the row's place in columns, or noRow, then its elements.
	// In the diagonal grid row's, the row that the pivot will displace follows.
	offers dense.Matrix
	// pivots says, for each column, which rank's offer won and from which place.
	pivots     []pivot
	multiplier *dense.Multiplier
}

type pivot struct{ gridRow, place int }

const noRow = -1

func offerWords(width int) int { return 1 + 2*width }

func newPanel(block, gridRows, self int, multiplier *dense.Multiplier) *panel {
	return &panel{
		top:        dense.Shape(make([]float64, block*block), block, block),
		self:       self,
		offers:     dense.Shape(make([]float64, gridRows*offerWords(block)), gridRows, offerWords(block)),
		pivots:     make([]pivot, block),
		multiplier: multiplier,
	}
}

func (p *panel) reset(columns dense.Matrix, diagonalRow int) {
	p.width, p.columns, p.diagonalRow = columns.Rows, columns, diagonalRow
	p.top = dense.Shape(p.top.Data, p.width, p.width)
	p.offers = dense.Shape(p.offers.Data, p.offers.Rows, offerWords(p.width))
}

// first returns the place of the first row that is still free to be the pivot of column j.
func (p *panel) first(j int) int {
	if p.self == p.diagonalRow {
		return j
	}
	return p.width
}

// catchUp says how column j is brought up to date: the depth columns before it update count columns from it on.
// At the start of a leaf these are the two halves of a step of the recursion.
func catchUp(j, width int) (depth, count int) {
	if j%leaf != 0 {
		return j % leaf, 1
	}
	leaves := j / leaf
	depth = leaf * (leaves & -leaves)
	return depth, min(depth, width-j)
}

// searchFlops is the work of search on a rank with so many free rows.
func searchFlops(j, width, free int) int {
	depth, count := catchUp(j, width)
	if j%leaf != 0 {
		return 2 * depth * free
	}
	return depth * count * (2*free + depth - 1)
}

// eliminateFlops is the work of eliminate on a rank that is left with so many free rows.
func eliminateFlops(j, width, free int) int {
	return free + 2*(j%leaf)*(leafEnd(j, width)-j-1)
}

func leafEnd(j, width int) int { return min(j-j%leaf+leaf, width) }

// search brings column j up to date and makes this rank's offer.
func (p *panel) search(j int) (flops int) {
	first := p.first(j)
	free := p.columns.Cols - first
	column := p.columns.Row(j)[first:]
	if depth, count := catchUp(j, p.width); depth > 0 {
		factors, earlier := p.top.View(j-depth, j, depth, count), p.columns.View(j-depth, first, depth, free)
		if j%leaf != 0 {
			dense.SubtractRows(column, factors, earlier)
		} else {
			dense.SolveUnitLower(p.top.View(j-depth, j-depth, depth, depth), factors)
			p.multiplier.SubtractProduct(p.columns.View(j, first, count, free), factors, earlier)
		}
	}
	offer := p.offers.Row(p.self)
	offer[0] = noRow
	if free > 0 {
		place := first + dense.ArgMaxAbs(column)
		offer[0] = float64(place)
		p.read(place, offer[1:1+p.width])
	}
	if p.self == p.diagonalRow {
		p.read(j, offer[1+p.width:])
	}
	return searchFlops(j, p.width, free)
}

// eliminate takes the best of the grid column's offers as the pivot of column j, and divides the column by it.
func (p *panel) eliminate(j int) (flops int) {
	winner, best := p.diagonalRow, p.offers.Row(p.diagonalRow)
	for row := range p.offers.Rows {
		if offer := p.offers.Row(row); offer[0] != noRow && math.Abs(offer[1+j]) > math.Abs(best[1+j]) {
			winner, best = row, offer
		}
	}
	p.pivots[j] = pivot{winner, int(best[0])}
	if winner == p.self {
		p.write(p.pivots[j].place, p.offers.Row(p.diagonalRow)[1+p.width:])
	}
	row, end := p.top.Row(j), leafEnd(j, p.width)
	copy(row, best[1:])
	for d := j - j%leaf; d < j; d++ {
		factor, above := row[d], p.top.Row(d)
		for c := j + 1; c < end; c++ {
			row[c] -= factor * above[c]
		}
	}
	column := p.columns.Row(j)[p.first(j+1):]
	if row[j] != 0 {
		dense.Scale(1/row[j], column)
	}
	return eliminateFlops(j, p.width, len(column))
}

// factor does the whole panel on a rank that has all of its rows.
func (p *panel) factor() (flops int) {
	for j := range p.width {
		flops += p.search(j)
		flops += p.eliminate(j)
	}
	return flops
}

func (p *panel) read(place int, row []float64) {
	data, stride := p.columns.Data[place:], p.columns.Stride
	for c := range row[:p.width] {
		row[c] = data[c*stride]
	}
}

func (p *panel) write(place int, row []float64) {
	data, stride := p.columns.Data[place:], p.columns.Stride
	for c, value := range row[:p.width] {
		data[c*stride] = value
	}
}
