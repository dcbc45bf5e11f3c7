package models

import "cmp"

// Factors multiply a machine's times, in the groups of its Spread.
type Factors struct{ Compute, G, L, Link float64 }

// Scaled returns a copy of the machine with its times multiplied by the factors, which must be positive.
// Compute has no effect on an abstract machine, where an operation costs 1 by definition.
func (m *Machine) Scaled(by Factors) *Machine {
	scaled := *m
	if !m.Abstract {
		scaled.Rate /= by.Compute
		if by.Compute != 1 {
			scaled.Slowdown = cmp.Or(m.Slowdown, 1) * by.Compute
		}
	}
	if m.Steps != nil {
		scaled.Steps = make(map[string]Curve, len(m.Steps))
		for name, curve := range m.Steps {
			scaled.Steps[name] = curve.Scaled(by.Compute)
		}
	}
	scaled.BSP, scaled.LogGP, scaled.Link = m.BSP.scaled(by), m.LogGP.scaled(by.Link), m.Link.scaled(by.Link)
	return &scaled
}

// Clone returns a copy whose parameters can be changed without changing the original's.
func (m *Machine) Clone() *Machine { return m.Scaled(Factors{1, 1, 1, 1}) }

func (l *Link) scaled(factor float64) *Link {
	if l == nil {
		return nil
	}
	s := *l
	for _, time := range s.times() {
		*time *= factor
	}
	s.Wire, s.Send, s.Receive = l.Wire.Scaled(factor), l.Send.Scaled(factor), l.Receive.Scaled(factor)
	s.Exchange, s.Resent, s.Node = l.Exchange.Scaled(factor), l.Resent.Scaled(1), l.Node.scaled(factor)
	return &s
}

func (l *Link) times() map[string]*float64 {
	return map[string]*float64{
		"transmit time": &l.Transmit, "process time": &l.Process, "packet gap": &l.PacketGap,
		"network overhead": &l.Network, "request overhead": &l.Request, "creation overhead": &l.Creation,
		"termination overhead": &l.Termination, "barrier": &l.Barrier, "card time": &l.Card,
		"connection time": &l.Connect, "combining time": &l.Combine, "copying time": &l.Copy,
	}
}

func (b *BSP) scaled(by Factors) *BSP {
	if b == nil {
		return nil
	}
	s := *b
	s.G, s.L, s.Card, s.Block, s.Node = b.G*by.G, b.L*by.L, b.Card*by.G, b.Block.Scaled(by.G), b.Node.scaled(by)
	return &s
}

func (g *LogGP) scaled(factor float64) *LogGP {
	if g == nil {
		return nil
	}
	s := *g
	for _, time := range s.times() {
		*time *= factor
	}
	if g.LatencyByBytes != nil {
		s.LatencyByBytes = new(g.LatencyByBytes.Scaled(factor))
	}
	s.Node = g.Node.scaled(factor)
	return &s
}

func (g *LogGP) times() map[string]*float64 {
	return map[string]*float64{
		"latency": &g.Latency, "overhead": &g.Overhead, "gap": &g.Gap, "gap per byte": &g.GapPerByte,
		"overhead per byte": &g.OverheadPerByte,
	}
}
