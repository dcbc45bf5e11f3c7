package machineflags

import (
	"cmp"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
)

// timeForEachWord returns a word's time at the link's final rate.
func timeForEachWord(link *models.Link) float64 {
	const long = 1 << 30
	if link.Lumped && len(link.Send) > 0 {
		// The last rows of a table may be noisy or slow, while the streaming time has the rate of all the longest.
		return (link.Send.At(2*long) - link.Send.At(long)) / long
	}
	return (link.Over(1, 2*long).Total() - link.Over(1, long).Total()) / long
}

func (f *Flags) givesDelay(network Network) bool {
	return network.Delay.Given || f.transmit.Given || f.process.Given
}

func (f *Flags) setLink(network Network, r *Resolved) error {
	m := r.Machine
	switch {
	case network.Delay.Given && f.transmit.Given && f.process.Given:
		return usage.Errorf("--delay applies to nothing beside both --transmit and --process: " +
			"it sets each to half of itself")
	case m.Link != nil:
	case f.givesDelay(network):
		m.Link = &models.Link{}
	case m.Abstract:
		m.Link = &models.Link{Transmit: models.BasicDelay / 2, Process: models.BasicDelay / 2}
	default:
		return usage.Errorf("the link model needs --delay (or --transmit and --process), " +
			"or a --machine with a measured link")
	}
	link := m.Link
	f.setDelays(network, m)
	f.transit.override(m, &link.Network)
	f.creation.override(m, &link.Creation)
	f.termination.override(m, &link.Termination)
	if f.barrier.Given {
		link.Barrier, link.FreeBarrier = f.barrier.in(m), f.barrier.Value == 0
	}
	f.setOverheads(m)
	link.Packet = cmp.Or(f.packet, link.Packet)
	link.Topology = cmp.Or(network.topology(), link.Topology, models.FullConnect)
	link.Congestion = link.Congestion || network.Congestion
	for level := link; level != nil; level = level.Node {
		level.Eager = cmp.Or(int64(f.eager), level.Eager)
	}
	if err := f.setSharing(r); err != nil {
		return err
	}
	return link.Topology.Check(max(1, m.P))
}

// setDelays lets --delay replace a measured link's latency. --transmit and --process time every packet, and so
// replace its rate as well.
func (f *Flags) setDelays(network Network, m *models.Machine) {
	link := m.Link
	if (f.transmit.Given || f.process.Given) && len(link.Wire) > 0 {
		if link.Lumped {
			link.Send, link.Lumped = nil, false
		}
		link.Wire, link.Card, m.Spread.Link, m.Ranges.Words = nil, 0, 0, models.Range{}
	}
	if network.Delay.Given {
		link.SetDelay(network.Delay.in(m))
	}
	f.transmit.override(m, &link.Transmit)
	f.process.override(m, &link.Process)
}

func (f *Flags) setOverheads(m *models.Machine) {
	link := m.Link
	if f.receive.Given {
		link.Receive = models.Constant(f.receive.in(m))
	}
	switch {
	case f.send.Given && link.Lumped:
		// Send is the link's own streaming time, which no overhead replaces.
		link.Send = link.Send.Shifted(f.send.in(m) - link.Send.At(0))
	case f.send.Given:
		link.Send = models.Constant(f.send.in(m))
	}
}

// setSharing sets what a node's ranks share: the card, which by default has the link's rate, and the memory.
func (f *Flags) setSharing(r *Resolved) error {
	m, link := r.Machine, r.Machine.Link
	link.RanksPerNode = cmp.Or(f.ranksPerNode, link.RanksPerNode)
	if f.ranksPerNode > 0 && link.Node == nil {
		link.Node = withinNode(link)
		r.warnOfOneLevel()
	}
	if f.ranksPerNode > 0 && link.Card == 0 && len(link.Wire) > 0 {
		link.Card = timeForEachWord(link)
	}
	node := cmp.Or(link.Node, link)
	return cmp.Or(setSharedRate("--card-bandwidth", f.cardBandwidth, m, link.RanksPerNode, &link.Card),
		setSharedRate("--memory-bandwidth", f.memoryBandwidth, m, link.RanksPerNode, &node.Card))
}
