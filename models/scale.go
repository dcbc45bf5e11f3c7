package models

// Factors multiply a machine's times, in the groups of its Spread.
type Factors struct{ Compute, G, L, Link float64 }

// Scaled returns a copy of the machine with its times multiplied by the factors, which must be positive.
// Compute has no effect on an abstract machine, where an operation costs 1 by definition.
func (m *Machine) Scaled(by Factors) *Machine {
	scaled := *m
	if !m.Abstract {
		scaled.Rate /= by.Compute
	}
	if m.Steps != nil {
		scaled.Steps = make(map[string]Curve, len(m.Steps))
		for name, curve := range m.Steps {
			scaled.Steps[name] = curve.Scaled(by.Compute)
		}
	}
	if b := m.BSP; b != nil {
		scaled.BSP = &BSP{G: b.G * by.G, L: b.L * by.L, Block: b.Block.Scaled(by.G)}
	}
	if g := m.LogGP; g != nil {
		scaled.LogGP = &LogGP{g.Latency * by.Link, g.Overhead * by.Link, g.Gap * by.Link, g.GapPerByte * by.Link}
	}
	scaled.Link = m.Link.scaled(by.Link)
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
	s.Node = l.Node.scaled(factor)
	return &s
}

func (l *Link) times() []*float64 {
	return []*float64{&l.Transmit, &l.Process, &l.Network, &l.Request, &l.Creation, &l.Termination, &l.Barrier, &l.Card}
}
