package lu

import (
	"cmp"
	"math"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// A sampling bounds the stages that a formula evaluates, so that it answers at once for any size.
type sampling struct{ exact, samples int }

var (
	countSampling = sampling{exact: 8192, samples: 512}
	linkSampling  = sampling{exact: 256, samples: 96}
)

// eachStage visits every stage with a weight of 1, if there are at most by.exact. Otherwise it samples them, and the
// weight is the number that a sample stands for. The stages after which the panel returns to the first grid column
// are sampled apart: they are few, but their messages may cross the whole network.
func (l layout) eachStage(by sampling, visit func(st stage, weight float64)) {
	sample := func(count, samples int, panel func(i int) int) {
		samples = min(samples, count)
		for i := range samples {
			from, to := i*count/samples, (i+1)*count/samples
			// A fixed place in each stretch could fall in step with the grid.
			chosen := from + int(kernels.Random(0, i)%uint64(to-from))
			visit(l.stageAt(panel(chosen)*l.block), float64(to-from))
		}
	}
	last, cols := l.panels()-1, l.cols.owners
	if last < by.exact {
		sample(last, last, func(i int) int { return i })
	} else {
		sample(last/cols, by.samples, func(i int) int { return (i+1)*cols - 1 })
		sample(last-last/cols, by.samples, func(i int) int { return i + i/(cols-1) })
	}
	visit(l.stageAt(last*l.block), 1)
}

// A costing gives the local work of any stage, on any rank, without running it.
type costing struct {
	layout
	// topFlops remembers the part of a panel's work that does not grow with its height.
	topFlops map[[2]int]float64
}

func newCosting(params kernels.Params) costing {
	return costing{newLayout(params), map[[2]int]float64{}}
}

// below returns the rows below the top block in the grid row so many places after the diagonal's, and right
// the columns right of the panel in the grid column so many places after the panel's. One place on has the most.
func (c costing) below(st stage, places int) int {
	return c.rows.from(st.end, (st.diagonalRow+places)%c.rows.owners)
}

func (c costing) right(st stage, places int) int {
	return c.cols.from(st.end, (st.panelCol+places)%c.cols.owners)
}

func (c costing) lowerWords(st stage, places int) int {
	return st.width * (st.width + c.below(st, places))
}

func (c costing) upperWords(st stage, places int) int { return st.width * c.right(st, places) }

// matrixBytes is the size of the largest rank's matrix.
func (c costing) matrixBytes() float64 {
	return 8 * float64(c.rows.from(0, 0)) * float64(c.cols.from(0, 0))
}

// panelWork is the sum, over the panel's columns, of the work of whichever rank has the most free rows then.
func (c costing) panelWork(st stage) models.Work {
	fewest := c.below(st, 0)
	key := [2]int{st.width, c.below(st, 1) - fewest}
	flops, known := c.topFlops[key]
	if !known {
		for j := range st.width {
			flops += float64(searchFlops(j, st.width, max(st.width-j, key[1])))
			flops += float64(eliminateFlops(j, st.width, max(st.width-j-1, key[1])))
		}
		c.topFlops[key] = flops
	}
	return panelStep.Work(flops+float64(fewest)*float64(st.width*st.width), 8*float64(c.lowerWords(st, 1)))
}

func (c costing) loadWork(st stage) models.Work {
	return transposeStep.Work(float64(st.width*c.rows.from(st.start, st.diagonalRow)), c.matrixBytes())
}

func (c costing) storeWork(st stage) models.Work {
	return transposeStep.Work(float64(st.width*c.below(st, 1)), c.matrixBytes())
}

// swapWork is the diagonal grid row's: it writes two rows for each interchange.
func (c costing) swapWork(st stage) models.Work {
	words := 2 * st.width * c.cols.from(0, 0)
	if c.rows.owners > 1 {
		words += 2 * c.upperWords(st, 1)
	}
	return moveStep.Work(float64(words), c.matrixBytes())
}

func (c costing) solveWork(st stage, colPlaces int) models.Work {
	words := float64(c.upperWords(st, colPlaces))
	return solveStep.Work(float64(st.width-1)*words, 8*words)
}

func (c costing) updateWork(st stage, rowPlaces, colPlaces int) models.Work {
	elements := float64(c.below(st, rowPlaces)) * float64(c.right(st, colPlaces))
	return updateStep.Work(2*float64(st.width)*elements, 8*elements)
}

// A trading is the trades that the diagonal rank of a grid column can expect: with so many peers, out of the
// holders of rows, each of so many words.
type trading struct{ peers, holders, words float64 }

// trades takes every remaining row to be as likely a pivot as any other.
func (c costing) trades(st stage, colPlaces int) trading {
	width := float64(st.width)
	chance := float64(c.n-st.end-c.below(st, 0)) / float64(c.n-st.start)
	cols := float64(c.cols.from(0, (st.panelCol+colPlaces)%c.cols.owners))
	if chance == 0 || cols == 0 {
		return trading{}
	}
	holders := float64(min(c.rows.owners-1, (c.n-st.end+c.block-1)/c.block))
	peers := holders * (1 - math.Pow(1-chance/holders, width))
	return trading{peers, holders, chance * width * cols / peers}
}

// widestTrades is the trades in grid column 0, which has the most columns.
func (c costing) widestTrades(st stage) trading { return c.trades(st, c.cols.owners-st.panelCol) }

// addWork adds to a list that has an entry for each step and each power of two in the working set.
func addWork(list []models.Work, weight float64, works ...models.Work) []models.Work {
	for _, work := range works {
		if work.Operations *= weight; work.Operations == 0 {
			continue
		}
		i := slices.IndexFunc(list, func(entry models.Work) bool {
			return entry.Step == work.Step && math.Ilogb(entry.Bytes) == math.Ilogb(work.Bytes)
		})
		if i < 0 {
			list = append(list, work)
			continue
		}
		list[i].Operations += work.Operations
		list[i].Bytes += (work.Bytes - list[i].Bytes) * work.Operations / list[i].Operations
	}
	return list
}

// sequentialWork is the work of one rank that has the whole matrix.
func sequentialWork(params kernels.Params) (list []models.Work) {
	params.Grid = kernels.Grid{Rows: 1, Columns: 1}
	params.Block = cmp.Or(params.Block, defaultBlock(params.N, params.Grid))
	c := newCosting(params)
	c.eachStage(countSampling, func(st stage, weight float64) {
		list = addWork(list, weight, c.loadWork(st), c.panelWork(st), c.swapWork(st), c.storeWork(st), c.solveWork(st, 0), c.updateWork(st, 0, 0))
	})
	return list
}
