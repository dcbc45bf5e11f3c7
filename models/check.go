package models

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gongbench/gong/internal/usage"
)

// maxParameter keeps every cost finite, at the largest p and n.
const maxParameter = 1e30

// Check refuses a machine that cannot price anything soundly, such as one with a negative or NaN parameter.
func (m *Machine) Check() error {
	values := map[string]float64{
		"p": float64(m.P), "rate": m.Rate, "cores": float64(m.Cores), "switch": m.Switch, "wake": m.Wake,
		"spread": min(m.Spread.Compute, m.Spread.G, m.Spread.L, m.Spread.Link),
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
	if m.BSP != nil {
		values["g"], values["l"], curves["block"] = m.BSP.G, m.BSP.L, m.BSP.Block
	}
	if g := m.LogGP; g != nil {
		values["latency"], values["overhead"], values["gap"], values["gap per byte"] = g.Latency, g.Overhead, g.Gap, g.GapPerByte
	}
	if m.Rate > 0 && m.Rate < 1/maxParameter {
		return usage.Errorf("the machine's rate of %g operations a second is too small", m.Rate)
	}
	if err := checkParameters(values, curves); err != nil {
		return err
	}
	return m.Link.check()
}

func (l *Link) check() error {
	if l == nil {
		return nil
	}
	if l.Node != nil && l.RanksPerNode < 1 {
		return usage.Errorf("the machine has a link within nodes, but no ranks_per_node")
	}
	for _, time := range l.times() {
		if err := checkParameters(map[string]float64{"link time": *time}, nil); err != nil {
			return err
		}
	}
	err := checkParameters(map[string]float64{"packet": float64(l.Packet), "ranks per node": float64(l.RanksPerNode)},
		map[string]Curve{"wire": l.Wire, "send": l.Send, "receive": l.Receive})
	if err != nil {
		return err
	}
	if err := l.Topology.Check(1); err != nil {
		return err
	}
	return l.Node.check()
}

func checkParameters(values map[string]float64, curves map[string]Curve) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if value := values[name]; !(value >= 0 && value <= maxParameter) {
			return usage.Errorf("the machine's %s is %g: it must be from 0 to %g", name, value, maxParameter)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(curves)) {
		for i, piece := range curves[name] {
			if !(math.Abs(piece.Fixed)+math.Abs(piece.Slope) <= maxParameter) || i > 0 && piece.From < curves[name][i-1].From {
				return usage.Errorf("the machine's %s curve is out of order or out of range at piece %d", name, i+1)
			}
		}
	}
	return nil
}
