package lu

import (
	"github.com/gongbench/gong/kernels/internal/timeshare"
	"github.com/gongbench/gong/models"
)

// loads returns what all ranks together ask of the cores while the panel is factored, and in the rest of the stage.
func (f *linkFormula) loads(st stage, synced bool) (panel, rest timeshare.Load) {
	rows, cols, p := float64(f.rows.owners), float64(f.cols.owners), float64(f.p)
	width, remaining := float64(st.width), float64(f.n-st.end)
	// total prices so many operations at the rate of the busiest rank's.
	total := func(work models.Work, operations float64) float64 {
		work.Operations = operations
		return f.machine.Compute(work)
	}
	// talk is the load of so many messages in one round, in which so many ranks wait.
	talk := func(messages, words, waiters float64) timeshare.Load {
		passage := f.machine.Link.Message(f.p, 0, 1, words)
		return timeshare.Load{Overhead: messages * (passage.Send + passage.Receive), Wakings: waiters, OnPath: min(1, waiters)}
	}
	panel.Compute = total(f.loadWork(st), width*(remaining+width)) + total(f.panelWork(st), width*width*(remaining+width*2/3))
	rest.Compute = cols*f.machine.Compute(f.swapWork(st)) + total(f.storeWork(st), width*remaining) +
		total(f.solveWork(st, 1), rows*width*(width-1)*remaining) + total(f.updateWork(st, 1, 1), 2*width*remaining*remaining)
	if cols > 1 {
		rest.Add(talk(p-rows, width, p-rows), 1)
	}
	if rows > 1 {
		t := f.trades(st, 1)
		panel.Add(talk(rows*(rows-1), float64(offerWords(st.width)), rows-1), width)
		rest.Add(talk(2*cols*t.peers, t.words, cols*t.peers), 1)
	}
	lower, upper := width*(width+remaining/rows), width*remaining/cols
	phases := float64(len(f.broadcast))
	switch {
	case st.last:
		phases = 0
	case phases == 1:
		rest.Add(talk(p-rows, lower, p-rows), 1)
		rest.Add(talk(p-cols, upper, p-cols), 1)
	default:
		rest.Add(talk(cols*(p-rows), lower/cols, p-rows), 1)
		rest.Add(talk(rows*(p-cols), upper/rows, p-cols), 1)
	}
	if synced {
		panel.OnPath, rest.OnPath = width*min(1, rows-1), min(1, cols-1)+min(1, rows-1)+phases
		panel.Wakings, rest.Wakings = p*panel.OnPath, p*rest.OnPath
	}
	return panel, rest
}
