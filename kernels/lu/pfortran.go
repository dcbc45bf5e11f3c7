package lu

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// pfortranProgram has every rank execute every statement. One that has no part in a statement brings no values to it.
func pfortranProgram(ep transport.Endpoint, s *share, region *kernels.Region) {
	pfortran.Run(ep, func(f *pfortran.Process) {
		for region.Next() {
			for s.nextPanel() {
				pfortranPanel(f, s)

				// pivots = pivots@panelCol
				pfortran.Broadcast(f, s.gridRow(s.row), schedule.OnePhase, s.panelPivots(), s.panelCol)

				for _, t := range s.swapRows(f) {
					// arriving@myProc = leaving@partner
					pfortran.AllGather(f, pair(f.MyProc(), t.partner), schedule.Direct, t.rows)
				}
				s.finishSwaps(f)

				if !s.last {
					// lower = lower@panelCol; upper = upper@diagonalRow
					pfortran.Broadcast(f, s.gridRow(s.row), s.algorithm(), s.lower(), s.panelCol)
					pfortran.Broadcast(f, s.gridCol(s.col), s.algorithm(), s.upper(), s.diagonalRow)
				}
				s.update(f)
			}
		}
	})
}

func pfortranPanel(f *pfortran.Process, s *share) {
	if s.rows.owners == 1 {
		if s.hasPanel() {
			s.factorPanel(f)
		}
		return
	}
	for j := range s.width {
		var offers []float64
		if s.hasPanel() {
			offers = s.search(f, j)
		}
		// offers(q) = offers(q)@q
		pfortran.AllGather(f, s.gridCol(s.col), schedule.Direct, offers)
		if s.hasPanel() {
			s.eliminate(f, j)
		}
	}
}

// pair returns the team of two ranks, or of one if they are the same.
func pair(a, b int) schedule.Team {
	if a == b {
		return schedule.Team{First: a, Stride: 1, Size: 1}
	}
	return schedule.Team{First: min(a, b), Stride: max(a, b) - min(a, b), Size: 2}
}
