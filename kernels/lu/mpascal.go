package lu

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// mpascalProgram has a worker on each rank. Only those that have something to say, or to hear, communicate.
func mpascalProgram(ep transport.Endpoint, s *share, region *kernels.Region) {
	m := mpascal.New(ep)
	p := m.Ranks()
	network := mpascal.NewNetwork(m, "inchan")
	rows := mpascal.NewChannels[float64](m, "rows", p*p)
	rowsTo := func(rank int) mpascal.Channels[float64] { return rows.Slice(rank*p, (rank+1)*p) }

	worker := mpascal.NewProcedure(m, "Eliminate", func(w *mpascal.Process, self int) {
		for region.Next() {
			for s.nextPanel() {
				if s.hasPanel() {
					mpascalPanel(w, network, s)
				}
				mpascal.Broadcast(w, network, s.gridRow(s.row), schedule.OnePhase, s.panelPivots(), s.panelCol)
				if s.looksAhead() && !s.last {
					mpascal.Broadcast(w, network, s.gridRow(s.row), schedule.OnePhase, s.lower(), s.panelCol)
					s.catchUp(w)
				}

				trades := s.swapRows(w)
				for _, t := range trades {
					if t.partner != self {
						rowsTo(t.partner).At(self).Write(w, t.leaving...)
					}
				}
				for _, t := range trades {
					if t.partner != self {
						rowsTo(self).At(t.partner).ReadInto(w, t.arriving)
					}
				}
				s.finishSwaps(w)

				if !s.looksAhead() && !s.last {
					mpascal.Broadcast(w, network, s.gridRow(s.row), s.algorithm(), s.lower(), s.panelCol)
					mpascal.Broadcast(w, network, s.gridCol(s.col), s.algorithm(), s.upper(), s.diagonalRow)
				}
				s.update(w)
			}
		}
	})
	m.Run(func(main *mpascal.Process) {
		worker.Forall(main, 0, p-1, func(i int) (int, mpascal.Place) {
			return i, mpascal.At(i).Port(network.Port(i), rowsTo(i))
		})
	})
}

func mpascalPanel(w *mpascal.Process, network *mpascal.Network, s *share) {
	if s.rows.owners == 1 {
		s.factorPanel(w)
		return
	}
	for j := range s.width {
		mpascal.AllGather(w, network, s.gridCol(s.col), schedule.Direct, s.search(w, j))
		s.eliminate(w, j)
	}
}
