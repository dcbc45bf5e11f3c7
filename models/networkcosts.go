package models

import "slices"

// WithNetworkCosts returns a copy of the machine in which every cost of a message or a sync is multiplied by one
// factor, and every cost of a word by another. A measured curve's cost of a message is its value for no words.
func (m *Machine) WithNetworkCosts(perMessage, perWord float64) *Machine {
	changed := m.Scaled(Factors{Compute: 1, G: perWord, L: perMessage, Link: perMessage})
	for g, old := changed.LogGP, m.LogGP; g != nil; g, old = g.Node, old.Node {
		g.GapPerByte, g.OverheadPerByte = old.GapPerByte*perWord, old.OverheadPerByte*perWord
		if old.LatencyByBytes != nil {
			g.LatencyByBytes = new(old.LatencyByBytes.withCosts(perMessage, perWord))
		}
	}
	for link, old := changed.Link, m.Link; link != nil; link, old = link.Node, old.Node {
		link.Wire = old.Wire.withCosts(perMessage, perWord)
		link.Send = old.Send.withCosts(perMessage, perWord)
		link.Receive = old.Receive.withCosts(perMessage, perWord)
		link.Exchange = old.Exchange.withCosts(perMessage, perWord)
		link.Card, link.Copy, link.Combine = old.Card*perWord, old.Copy*perWord, old.Combine
		if perWord != perMessage {
			link.PacketGap = old.Slot() * perWord
		}
		link.FreeBarrier = old.FreeBarrier || old.Barrier > 0 && perMessage == 0
	}
	if m.Probed != nil {
		probed := *m.Probed
		probed.Gate, changed.Probed = probed.Gate*perMessage, &probed
	}
	return changed
}

func (c Curve) withCosts(perMessage, perWord float64) Curve {
	// Noise can make an empty message the slower, and a word must not then cost less than nothing.
	return c.Scaled(perWord).Shifted(min(c.At(0), c.At(1)) * (perMessage - perWord))
}

// Shifted returns the curve with a time added to its cost at every size.
func (c Curve) Shifted(time float64) Curve {
	if len(c) == 0 && time > 0 {
		return Constant(time)
	}
	shifted := slices.Clone(c)
	for i := range shifted {
		shifted[i].Fixed += time
	}
	return shifted
}

// Delay returns the basic delay D: the time in which one word crosses one link, without the software's overheads.
func (l *Link) Delay() float64 {
	delay := l.Transmit + l.Process + l.Wire.At(1)
	if l.Lumped {
		delay += l.Send.At(1) - l.Send.At(0)
	}
	return delay
}

// SetDelay replaces the basic delay. A measured link keeps the time that further words add to a message.
func (l *Link) SetDelay(delay float64) {
	if len(l.Wire) == 0 {
		l.Transmit, l.Process = delay/2, delay/2
		return
	}
	l.Transmit, l.Process = 0, 0
	l.Wire = l.Wire.Shifted(delay - l.Delay())
}

// SetLatency replaces L. Latencies that were measured by size all move by as much.
func (g *LogGP) SetLatency(latency float64) {
	if g.LatencyByBytes != nil {
		g.LatencyByBytes = new(g.LatencyByBytes.Shifted(latency - g.Latency))
	}
	g.Latency = latency
}
