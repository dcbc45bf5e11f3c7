package lu

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/pflib"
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
				pflib.Spread(f, s.gridRow(s.row), schedule.OnePhase, s.panelPivots(), s.panelCol)
				if s.looksAhead() && !s.last {
					pflib.Spread(f, s.gridRow(s.row), schedule.OnePhase, s.lower(), s.panelCol)
					s.catchUp(f)
				}

				for _, t := range s.swapRows(f) {
					// arriving@myProc = leaving@partner
					pfortran.FetchAt(f, t.arriving, t.leaving, pfortran.Partner(t.partner))
				}
				s.finishSwaps(f)

				if !s.looksAhead() && !s.last {
					// lower = lower@panelCol; upper = upper@diagonalRow
					pflib.Spread(f, s.gridRow(s.row), s.algorithm(), s.lower(), s.panelCol)
					pflib.Spread(f, s.gridCol(s.col), s.algorithm(), s.upper(), s.diagonalRow)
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
		pflib.Gather(f, s.gridCol(s.col), offers)
		if s.hasPanel() {
			s.eliminate(f, j)
		}
	}
}
