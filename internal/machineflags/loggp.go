package machineflags

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
)

func (f *Flags) setLogGP(request Request, r *Resolved) error {
	m := r.Machine
	names := []string{"latency", "overhead", "gap", "gap-per-byte"}
	switch missing := f.missing(request, names...); {
	case f.cardBandwidth > 0:
		return usage.Errorf("--card-bandwidth does not apply to loggp, whose card takes --gap-per-byte for each byte")
	case m.LogGP != nil:
	case len(missing) == 0:
		m.LogGP = &models.LogGP{}
	case m.Link != nil:
		m.LogGP = logGPOf(m.Link)
		r.warnOfDerivation("LogGP parameters", "they are taken from its link")
	case len(missing) == len(names) || request.Only != nil:
		return usage.Errorf("the loggp model needs %s, or a --machine with a link", strings.Join(missing, ", "))
	default:
		m.LogGP = &models.LogGP{}
		r.warn("the machine lacks %s, for which 0 is used", strings.Join(missing, ", "))
	}
	g := m.LogGP
	if f.latency.Given {
		g.SetLatency(f.latency.in(m))
	}
	f.overhead.override(m, &g.Overhead)
	f.gap.override(m, &g.Gap)
	f.gapPerByte.override(m, &g.GapPerByte)
	f.overheadPerByte.override(m, &g.OverheadPerByte)
	g.Eager = cmp.Or(int64(f.eager), g.Eager)
	g.RanksPerNode = cmp.Or(f.ranksPerNode, g.RanksPerNode)
	switch {
	case r.node != nil && r.node.LogGP != nil:
		g.Node = cmp.Or(r.node.LogGP.Node, r.node.LogGP)
	case r.node != nil:
		g.Node = logGPOf(cmp.Or(r.node.Link.Node, r.node.Link))
	case g.RanksPerNode > 0 && g.Node == nil:
		r.warnOfOneLevel()
	}
	if g.Node != nil {
		g.Node.Eager = cmp.Or(int64(f.eager), g.Node.Eager)
	}
	return nil
}

// logGPOf takes L and o from a link's empty message, and G from its longest. One line misses the sizes between them
// by a factor of two or more where a library changes its protocol, so L by size carries the rest of each measured time.
func logGPOf(link *models.Link) *models.LogGP {
	empty := link.Over(1, 0)
	overhead := (empty.Send + empty.Receive) / 2
	g := &models.LogGP{Latency: empty.Delay, Overhead: overhead, Gap: overhead, GapPerByte: timeForEachWord(link) / 8,
		Eager: link.Eager, RanksPerNode: link.RanksPerNode}
	if link.Node != nil {
		g.Node = logGPOf(link.Node)
	}
	sizes := []float64{0}
	for _, piece := range slices.Concat(link.Wire, link.Send, link.Receive) {
		sizes = append(sizes, piece.From)
	}
	slices.Sort(sizes)
	if sizes = slices.Compact(sizes); len(sizes) == 1 {
		return g
	}
	rest := func(words float64) float64 {
		return link.Over(1, words).Total() - 2*overhead - (8*words-1)*g.GapPerByte
	}
	g.LatencyByBytes = new(models.Curve)
	for i, from := range sizes {
		inside := 2 * from
		if i+1 < len(sizes) {
			inside = (from + sizes[i+1]) / 2
		}
		slope := (rest(inside) - rest(from)) / (8 * (inside - from))
		piece := models.Piece{From: 8 * from, Fixed: rest(from) - 8*from*slope, Slope: slope}
		*g.LatencyByBytes = append(*g.LatencyByBytes, piece)
	}
	return g
}
