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
	// diagonal says that this rank owns the rows of the top block.
	diagonal bool
	// offer is this rank's bid for the next pivot: the row's place in columns, or noRow, then its elements.
	// On the diagonal rank the row that the pivot will displace follows.
	offer []float64
	// pivots says, for each column, which rank's offer won and from which place.
	pivots     []pivot
	multiplier *dense.Multiplier
}

type pivot struct{ gridRow, place int }

const noRow = -1

// offerWords returns the length of an offer.
func offerWords(width int, diagonal bool) int {
	if diagonal {
		return 1 + 2*width
	}
	return 1 + width
}

func newPanel(block int, multiplier *dense.Multiplier) *panel {
	return &panel{
		top:        dense.Shape(make([]float64, block*block), block, block),
		offer:      make([]float64, offerWords(block, true)),
		pivots:     make([]pivot, block),
		multiplier: multiplier,
	}
}

func (p *panel) reset(columns dense.Matrix, diagonal bool) {
	p.width, p.columns, p.diagonal = columns.Rows, columns, diagonal
	p.top = dense.Shape(p.top.Data, p.width, p.width)
	p.offer = p.offer[:offerWords(p.width, diagonal)]
}

// first returns the place of the first row that is still free to be the pivot of column j.
func (p *panel) first(j int) int {
	if p.diagonal {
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
	p.offer[0] = noRow
	if free > 0 {
		place := first + dense.ArgMaxAbs(column)
		p.offer[0] = float64(place)
		p.read(place, p.offer[1:1+p.width])
	}
	if p.diagonal {
		p.read(j, p.offer[1+p.width:])
	}
	return searchFlops(j, p.width, free)
}

// eliminate takes the best of the grid column's offers as the pivot of column j, and divides the column by it.
func (p *panel) eliminate(j int, offers [][]float64, self, diagonalRow int) (flops int) {
	winner := diagonalRow
	for row, offer := range offers {
		if offer[0] != noRow && math.Abs(offer[1+j]) > math.Abs(offers[winner][1+j]) {
			winner = row
		}
	}
	p.pivots[j] = pivot{winner, int(offers[winner][0])}
	if winner == self {
		p.write(p.pivots[j].place, offers[diagonalRow][1+p.width:])
	}
	row, end := p.top.Row(j), leafEnd(j, p.width)
	copy(row, offers[winner][1:])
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
	offers := [][]float64{p.offer}
	for j := range p.width {
		flops += p.search(j)
		flops += p.eliminate(j, offers, 0, 0)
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
