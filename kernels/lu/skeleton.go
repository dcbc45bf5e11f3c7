package lu

import (
	"slices"
	"sync"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/skeleton"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// Up to this n the skeleton has the matrix's own pivots. Beyond it there are enough for random ones to serve.
const mostFactored = 400

func newSkeleton(params kernels.Params, style style) kernels.Skeleton {
	l, synced := newLayout(params), style == supersteps
	p, rows, cols := float64(params.P), float64(l.rows.owners), float64(l.cols.owners)
	const eachMessage, eachStage = 2, 14
	perStage, perColumn := eachStage*p, eachMessage*rows*rows
	if params.Variant == twoPhase {
		perStage += eachMessage * p * (rows + cols - 2)
	}
	if synced && rows > 1 {
		perColumn += p
	}
	interchanges := sync.OnceValue(func() []interchanges { return l.interchanges(pivotsOf(params)) })
	return kernels.Skeleton{
		Events: perStage*float64(l.panels()) + perColumn*float64(l.n),
		Run: func(ep transport.Endpoint) {
			r := &skeletonRank{Rank: skeleton.New(ep, params, synced), layout: l, variant: params.Variant}
			r.row, r.col = l.place(ep.Rank())
			for i, swaps := range interchanges() {
				r.stage = l.stageAt(i * l.block)
				r.factorPanel()
				if synced {
					r.catchUp()
				}
				r.Mark("pivots")
				r.Check(r.rowPlan.Broadcast(schedule.OnePhase, r.col, l.cols.owners, r.width, r.panelCol))
				r.Follow(l.gridRow(r.row), &r.rowPlan)
				if r.variant == lookAhead && !synced {
					r.broadcast()
					r.catchUp()
					r.swapRows(swaps, style)
				} else {
					r.swapRows(swaps, style)
					r.broadcast()
				}
				r.update()
			}
		},
	}
}

type unmetered struct{}

func (unmetered) Charge(models.Work) {}

func pivotsOf(params kernels.Params) []float64 {
	if params.N > mostFactored {
		pivots := make([]float64, params.N)
		for i := range pivots {
			pivots[i] = float64(i + int(kernels.Random(params.Seed, i)%uint64(params.N-i)))
		}
		return pivots
	}
	params.Grid = kernels.Grid{Rows: 1, Columns: 1}
	s := newShare(params, 0)
	s.Restore()
	s.factor(unmetered{})
	return s.pivots
}

// interchanges sums up a stage's pivots.
type interchanges struct {
	// local counts those within the diagonal grid row.
	local int
	// travellers counts the rows that each other grid row trades with it, for those that trade any, in their order.
	travellers []travellers
}

type travellers struct{ gridRow, rows int }

func (l layout) interchanges(pivots []float64) []interchanges {
	stages := make([]interchanges, l.panels())
	for i := range stages {
		st := l.stageAt(i * l.block)
		var away []traveller
		for top := st.start; top < st.end; top++ {
			if row := int(pivots[top]); l.rows.owner(row) != st.diagonalRow {
				away = append(away, traveller{gridRow: l.rows.owner(row), row: row})
			} else if row != top {
				stages[i].local++
			}
		}
		slices.SortFunc(away, byOwnerAndRow)
		for j, t := range away {
			switch list := &stages[i].travellers; {
			case j == 0 || t.gridRow != away[j-1].gridRow:
				*list = append(*list, travellers{t.gridRow, 1})
			case t.row != away[j-1].row:
				(*list)[len(*list)-1].rows++
			default:
				// A row that is chosen again has already arrived.
				stages[i].local++
			}
		}
	}
	return stages
}

// A skeletonRank goes through a share's stages without a matrix.
type skeletonRank struct {
	*skeleton.Rank
	layout
	stage
	variant          string
	postponed        models.Work
	row, col         int
	rowPlan, colPlan schedule.Plan
}

func (r *skeletonRank) below() int { return r.rows.from(r.end, r.row) }
func (r *skeletonRank) right() int { return r.cols.from(r.end, r.col) }

// move charges a step that writes so many words all over the rank's matrix.
func (r *skeletonRank) move(step kernels.Prober, words int) {
	if words > 0 {
		r.Charge(step.Work(float64(words), 8*float64(r.rows.from(0, r.row))*float64(r.cols.from(0, r.col))))
	}
}

func (r *skeletonRank) factorPanel() {
	r.Mark("pivot search")
	if r.col != r.panelCol {
		for j := 0; j < r.width && r.Synced && r.rows.owners > 1; j++ {
			r.Sync()
		}
		return
	}
	r.move(&transposeStep, r.width*r.rows.from(r.start, r.row))
	free := func(j int) int {
		if r.row == r.diagonalRow {
			return r.below() + r.width - j
		}
		return r.below()
	}
	bytes := 8 * float64(r.width*(r.width+r.below()))
	r.Check(r.colPlan.AllGather(schedule.Direct, r.row, r.rows.owners, offerWords(r.width)))
	for j := range r.width {
		r.Charge(panelStep.Work(float64(searchFlops(j, r.width, free(j))), bytes))
		r.Follow(r.gridCol(r.col), &r.colPlan)
		r.Charge(panelStep.Work(float64(eliminateFlops(j, r.width, free(j+1))), bytes))
	}
}

func (r *skeletonRank) swapRows(swaps interchanges, style style) {
	r.Mark("swaps")
	cols, diagonal := r.cols.from(0, r.col), r.row == r.diagonalRow
	var mine []travellers
	rows := 0
	for _, t := range swaps.travellers {
		if cols == 0 || !diagonal && t.gridRow != r.row {
			continue
		}
		if !diagonal {
			t.gridRow = r.diagonalRow
		}
		mine, rows = append(mine, t), rows+t.rows
	}
	if diagonal {
		r.move(&moveStep, 2*swaps.local*cols)
	}
	r.move(&moveStep, rows*cols)
	for _, t := range mine {
		r.Send(r.rank(t.gridRow, r.col), t.rows*cols)
		if style == statements {
			r.Await(r.rank(t.gridRow, r.col))
		}
	}
	if r.rows.owners > 1 {
		r.Sync()
	}
	if style == channels {
		for _, t := range mine {
			r.Await(r.rank(t.gridRow, r.col))
		}
	}
	r.move(&moveStep, rows*cols)
	if diagonal && r.rows.owners > 1 {
		r.move(&moveStep, r.width*r.right())
	}
}

func (r *skeletonRank) broadcast() {
	if r.last {
		return
	}
	r.Mark("broadcasts")
	r.Check(r.rowPlan.Broadcast(broadcastOf(r.variant), r.col, r.cols.owners, r.width*(r.width+r.below()), r.panelCol))
	r.Check(r.colPlan.Broadcast(broadcastOf(r.variant), r.row, r.rows.owners, r.width*r.right(), r.diagonalRow))
	if !r.Synced {
		r.Follow(r.gridRow(r.row), &r.rowPlan)
		r.Follow(r.gridCol(r.col), &r.colPlan)
		return
	}
	for phase := range max(len(r.rowPlan.Rounds), len(r.colPlan.Rounds)) {
		if phase < len(r.rowPlan.Rounds) {
			r.SendRound(r.gridRow(r.row), &r.rowPlan.Rounds[phase])
		}
		if phase < len(r.colPlan.Rounds) {
			r.SendRound(r.gridCol(r.col), &r.colPlan.Rounds[phase])
		}
		r.Sync()
	}
}

func (r *skeletonRank) update() {
	r.Mark("update")
	if r.col == r.panelCol {
		r.move(&transposeStep, r.width*r.below())
	}
	if r.right() == 0 {
		return
	}
	upper := float64(r.width * r.right())
	r.Charge(solveStep.Work(float64(r.width-1)*upper, 8*upper))
	if r.row == r.diagonalRow && r.rows.owners > 1 {
		r.move(&moveStep, r.width*r.right())
	}
	product := func(columns int) models.Work {
		rest := float64(r.below()) * float64(columns)
		return updateStep.Work(2*float64(r.width)*rest, 8*rest)
	}
	urgent := r.urgentColumns(r.stage, r.col, r.variant)
	r.Charge(product(urgent))
	r.postponed = product(r.right() - urgent)
}

func (r *skeletonRank) catchUp() {
	if r.postponed.Operations > 0 {
		r.Charge(r.postponed)
		r.postponed = models.Work{}
	}
}
