package models

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

// maxParameter keeps every cost finite, at the largest p and n.
const maxParameter = 1e30

// Check refuses a machine that cannot price anything soundly, such as one with a negative or NaN parameter.
func (m *Machine) Check() error {
	values := map[string]float64{
		"p": float64(m.P), "rate": m.Rate, "cores": float64(m.Cores), "switch": m.Switch, "wake": m.Wake,
		"slowdown": m.Slowdown, "spread": min(m.Spread.Compute, m.Spread.G, m.Spread.L, m.Spread.Link),
	}
	curves := map[string]Curve{}
	for name, curve := range m.Steps {
		curves["step "+name] = curve
	}
	for name, shares := range m.Uneven {
		for rank, share := range shares {
			values[fmt.Sprintf("share of step %s on rank %d", name, rank)] = share
		}
	}
	if m.Rate > 0 && m.Rate < 1/maxParameter {
		return InputErrorf("the machine's rate of %g operations a second is too small", m.Rate)
	}
	return cmp.Or(checkParameters(values, curves), m.BSP.check(), m.LogGP.check(), m.Link.check())
}

func (b *BSP) check() error {
	if b == nil {
		return nil
	}
	values := map[string]float64{"g": b.G, "l": b.L, "card time": b.Card}
	return cmp.Or(checkParameters(values, map[string]Curve{"block": b.Block}),
		checkNodes(b.RanksPerNode, b.Node != nil), b.Node.check())
}

func (g *LogGP) check() error {
	if g == nil {
		return nil
	}
	values := map[string]float64{"eager limit": float64(g.Eager)}
	for name, time := range g.times() {
		values[name] = *time
	}
	curves := map[string]Curve{"latency": *cmp.Or(g.LatencyByBytes, new(Curve))}
	return cmp.Or(checkParameters(values, curves), checkNodes(g.RanksPerNode, g.Node != nil), g.Node.check())
}

func (l *Link) check() error {
	if l == nil {
		return nil
	}
	values := map[string]float64{"packet": float64(l.Packet), "eager limit": float64(l.Eager)}
	for name, time := range l.times() {
		values[name] = *time
	}
	curves := map[string]Curve{
		"wire": l.Wire, "send": l.Send, "receive": l.Receive, "exchange": l.Exchange, "resent": l.Resent,
	}
	return cmp.Or(checkParameters(values, curves), checkNodes(l.RanksPerNode, l.Node != nil),
		l.Topology.Check(1), l.Node.check())
}

func checkNodes(ranksPerNode int, pricedApart bool) error {
	if pricedApart && ranksPerNode < 1 {
		return InputErrorf("the machine has a link within nodes, but no ranks_per_node")
	}
	return checkParameters(map[string]float64{"ranks per node": float64(ranksPerNode)}, nil)
}

func checkParameters(values map[string]float64, curves map[string]Curve) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if value := values[name]; !(value >= 0 && value <= maxParameter) {
			return InputErrorf("the machine's %s is %g: it must be from 0 to %g", name, value, maxParameter)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(curves)) {
		for i, piece := range curves[name] {
			if !(math.Abs(piece.Fixed)+math.Abs(piece.Slope) <= maxParameter) || i > 0 && piece.From < curves[name][i-1].From {
				return InputErrorf("the machine's %s curve is out of order or out of range at piece %d", name, i+1)
			}
		}
	}
	return nil
}
