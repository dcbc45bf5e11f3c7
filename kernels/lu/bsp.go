package lu

import (
	"errors"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/runners/schedule"
)

// bspProgram is Bisseling's LU, a panel at a time. With a block of 1 a stage has his five supersteps.
func bspProgram(b *bsp.Process, s *share, region *kernels.Region) {
	var rowPlan, colPlan schedule.Plan
	offers, traded := bsp.Register(b, s.panel.offers.Data), bsp.Register(b, s.tradeBuffer)
	lower, upper := bsp.Register(b, s.lowerBuffer), bsp.Register(b, s.upperBuffer)
	b.Sync()
	for region.Next() {
		for s.nextPanel() {
			bspPanel(b, s, offers)
			// Nothing leaves before the sync, so BSP gains nothing by looking ahead.
			s.catchUp(b)

			b.Name("pivots")
			bsp.Broadcast(b, s.gridRow(s.row), schedule.OnePhase, s.panelPivots(), s.panelCol)

			b.Name("swaps")
			for _, t := range s.swapRows(b) {
				traded.Put(t.partner, t.offset, t.leaving...)
			}
			if s.rows.owners > 1 {
				b.Sync()
			}
			s.finishSwaps(b)

			// The two broadcasts share their supersteps.
			for phase := range s.planBroadcasts(b, &rowPlan, &colPlan) {
				b.Name("broadcasts")
				putPhase(lower, s.lowerAt(), s.lower(), s.gridRow(s.row), &rowPlan, phase)
				putPhase(upper, 0, s.upper(), s.gridCol(s.col), &colPlan, phase)
				b.Sync()
			}
			s.update(b)
		}
	}
}

// bspPanel factors the panel. The ranks outside its grid column only sync.
func bspPanel(b *bsp.Process, s *share, offers bsp.Area[float64]) {
	if s.rows.owners == 1 {
		if s.hasPanel() {
			s.factorPanel(b)
		}
		return
	}
	for j := range s.width {
		b.Name("pivot search")
		if !s.hasPanel() {
			b.Sync()
			continue
		}
		at := s.row * offerWords(s.width)
		offer := s.search(b, j)[at:][:offerWords(s.width)]
		for row := range s.rows.owners {
			if row != s.row {
				offers.Put(s.rank(row, s.col), at, offer...)
			}
		}
		b.Sync()
		s.eliminate(b, j)
	}
}

// planBroadcasts plans the stage's broadcasts along the grid's rows and columns, and returns their supersteps.
func (s *share) planBroadcasts(b *bsp.Process, rowPlan, colPlan *schedule.Plan) int {
	if s.last {
		return 0
	}
	if err := errors.Join(
		rowPlan.Broadcast(s.algorithm(), s.col, s.cols.owners, len(s.lower()), s.panelCol),
		colPlan.Broadcast(s.algorithm(), s.row, s.rows.owners, len(s.upper()), s.diagonalRow),
	); err != nil {
		b.Abort(err)
	}
	return max(len(rowPlan.Rounds), len(colPlan.Rounds))
}

func putPhase(area bsp.Area[float64], at int, values []float64, team schedule.Team, plan *schedule.Plan, phase int) {
	if phase < len(plan.Rounds) {
		for _, t := range plan.Rounds[phase].Sends {
			area.HPPut(team.Rank(t.Peer), at+t.Offset, values[t.Offset:][:t.Length]...)
		}
	}
}
