package machineflags

import (
	"cmp"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
)

func (f *Flags) setBSP(request Request, r *Resolved) error {
	m := r.Machine
	switch missing := f.missing(request, "g", "l"); {
	case f.eager > 0:
		return usage.Errorf("--eager belongs to the link and loggp models, and does not apply to bsp")
	case m.BSP != nil:
	case len(missing) == 0:
		m.BSP = &models.BSP{}
	case m.Link != nil:
		m.BSP = bspOf(m.Link, m.P)
		m.Spread.G, m.Spread.L = m.Spread.Link, m.Spread.Link
		r.warnOfDerivation("g and l", "g is taken from its longest messages, and l is log₂ p one-word messages")
	case len(missing) == 2:
		return usage.Errorf("the bsp model needs both --g and --l, or a --machine that has them, such as cray-t3e")
	default:
		return usage.Errorf("the machine lacks the bsp model's %s: give %s, or a --machine that has it, "+
			"such as cray-t3e", strings.TrimPrefix(missing[0], "--"), missing[0])
	}
	b := m.BSP
	if f.g.Given {
		b.G, b.Block, m.Spread.G, m.Ranges.H, m.Ranges.Words = f.g.in(m), nil, 0, models.Range{}, models.Range{}
	}
	if f.l.Given {
		b.L, m.Spread.L = f.l.in(m), 0
	}
	b.RanksPerNode = cmp.Or(f.ranksPerNode, b.RanksPerNode)
	switch {
	case r.node != nil && r.node.BSP != nil:
		b.Node = r.node.BSP
	case r.node != nil:
		b.Node = bspOf(r.node.Link, min(max(1, m.P), b.RanksPerNode))
	case b.RanksPerNode > 0 && b.Node == nil:
		r.warnOfOneLevel()
	}
	return setSharedRate("--card-bandwidth", f.cardBandwidth, m, b.RanksPerNode, &b.Card)
}

// bspOf takes g from a link's longest messages, and l from a one-word message between ranks 1, 2, 4, … apart.
func bspOf(link *models.Link, p int) *models.BSP {
	b := &models.BSP{G: timeForEachWord(link), RanksPerNode: link.RanksPerNode}
	for distance := 1; distance < p; distance *= 2 {
		b.L += link.Between(0, distance).Over(1, 1).Total()
	}
	if link.RanksPerNode > 0 {
		b.Card = cmp.Or(link.Card, b.G)
	}
	if link.Node != nil {
		b.Node = bspOf(link.Node, min(p, link.RanksPerNode))
	}
	return b
}
