package collective

import (
	"math"
	"testing"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

// Beyond the ranks that sim can run, the formulas must still give the textbook's closed forms.
func TestClosedFormsOnAMillionRanks(t *testing.T) {
	const p, levels, delay, send = 1 << 20, 20, 10, 2
	for _, c := range []struct {
		algorithm schedule.Algorithm
		topology  models.Topology
		p, n      int
		send      float64
		want      float64
	}{
		{schedule.Butterfly, models.Hypercube, p, 1, 0, levels * (delay + 1)},
		{schedule.Butterfly, models.Line, p, 1, 0, (p-1)*delay + levels},
		{schedule.Butterfly, models.FullConnect, 2*p - 1, 1, 0, (levels+2)*delay + levels + 1},
		{schedule.Tree, models.Hypercube, p, 1, send, 2*levels*(delay+send) + levels},
		{schedule.Tree, models.Line, p, 1, 0, 2*(p-1)*delay + levels},
		{schedule.Direct, models.FullConnect, p, 1, 0, delay + p - 1},
		{schedule.Hypercube, models.Shared, p, 1, send, levels * send},
		{schedule.OnePhase, models.Line, p, 1, send, (p - 1) * (delay + send)},
		{schedule.TwoPhase, models.FullConnect, p, p, send, 2*(p-1)*send + 2*delay},
	} {
		operation := Operation{Algorithm: c.algorithm, P: c.p, N: c.n, Local: func(int) models.Work { return models.Work{} }}
		if c.algorithm == schedule.Butterfly || c.algorithm == schedule.Tree || c.algorithm == schedule.Direct {
			operation.Combine = &models.Work{Operations: 1}
		}
		link := &models.Link{Topology: c.topology, Transmit: delay / 2, Process: delay / 2, Send: models.Constant(c.send)}
		if got := operation.Link(&models.Machine{Abstract: true, Link: link}).Sum().Total(); math.Abs(got/c.want-1) > 0.005 {
			t.Errorf("%s on a %s of %d costs %g, want %g", c.algorithm, c.topology, c.p, got, c.want)
		}
	}
}
