package machineflags

import (
	"cmp"
	"math"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
)

// settleUnit applies --r, and puts the machine in seconds if any flag has a unit. A bare time then needs a rate.
func (f *Flags) settleUnit(request Request, r *Resolved) error {
	m := r.Machine
	if f.rate > 0 {
		rate := f.rate * 1e6
		if m.BSP != nil && m.Rate > 0 && !m.Abstract {
			// The machine's g and l stay the same number of flops, as if each had been given by its flag.
			m.BSP = m.Scaled(models.Factors{Compute: 1, G: m.Rate / rate, L: m.Rate / rate, Link: 1}).BSP
		}
		m.Rate, m.Steps, m.Ranges.Steps, m.Spread.Compute = rate, nil, nil, 0
	}
	var bare, timed string
	for _, flag := range append(f.timeFlags(), timeFlag{name: "delay", value: &request.Network.Delay}) {
		if flag.value.Real {
			timed = "--" + flag.name
		} else if flag.value.Value > 0 {
			bare = "--" + flag.name
		}
	}
	if f.nodeMachine != "" && f.machine == "" {
		timed = "--node-machine"
	}
	if m.Abstract && timed != "" {
		if f.machine != "" {
			if m.Rate == 0 {
				return usage.Errorf("%s is in abstract units, but %s is real time: add --r MFLOPS, or leave the unit out", m.Name, timed)
			}
			m = m.Scaled(models.Factors{Compute: 1 / m.Rate, G: 1 / m.Rate, L: 1 / m.Rate, Link: 1 / m.Rate})
		}
		m.Abstract, r.Machine = false, m
	}
	if !m.Abstract && m.Rate == 0 && bare != "" {
		return usage.Errorf("%s is a bare time, counted in operations, but %s is in real time and there is no compute rate: "+
			"give it a unit, such as us, or add --r MFLOPS", bare, cmp.Or(timed, m.Name))
	}
	return nil
}

// in returns the time in the machine's unit.
func (t Time) in(m *models.Machine) float64 {
	if t.Real || m.Abstract || t.Value == 0 {
		return t.Value
	}
	return t.Value / m.Rate
}

func (t Time) override(m *models.Machine, parameter *float64) {
	if t.Given {
		*parameter = t.in(m)
	}
}

func (f *Flags) setCompute(_ Request, r *Resolved) error {
	if f.cores > 0 {
		r.Machine.Cores = f.cores
	} else if f.ranksPerNode > 0 {
		r.Machine.Cores = 0
	}
	return nil
}

// setCluster adds the link within a node.
func (f *Flags) setCluster(request Request, r *Resolved) error {
	m := r.Machine
	if f.nodeMachine == "" {
		return nil
	}
	if f.ranksPerNode == 0 {
		return usage.Errorf("--node-machine needs --ranks-per-node")
	}
	node, err := f.pick(f.nodeMachine, Request{P: f.ranksPerNode, Runner: request.Runner}, r)
	switch {
	case err != nil:
		return err
	case node.Link == nil:
		return usage.Errorf("%s has no link: --node-machine needs a file from gong probe, osu_latency, IMB PingPong or NetPIPE", node.Name)
	case node.Abstract != m.Abstract:
		return usage.Errorf("--machine and --node-machine must both be in real time, or both in abstract units")
	case m.Link == nil && !f.givesDelay(request.Network):
		return usage.Errorf("--node-machine needs the link between nodes too: give --machine or --delay")
	}
	m.Link = cmp.Or(m.Link, &models.Link{})
	m.Link.Node, m.Spread.Link = node.Link, max(m.Spread.Link, node.Spread.Link)
	if !m.Computes() {
		m.Rate, m.Steps, m.Ranges.Steps, m.Spread.Compute = node.Rate, node.Steps, node.Ranges.Steps, node.Spread.Compute
	}
	return nil
}

func (f *Flags) givesDelay(network Network) bool {
	return network.Delay.Given || f.transmit.Given || f.process.Given
}

func (f *Flags) setModel(request Request, r *Resolved) error {
	switch r.Model {
	case BSP:
		return f.setBSP(r)
	case LogGP:
		return f.setLogGP(r)
	}
	return f.setLink(request.Network, r)
}

// longMessage is a size, in words, at which a link has reached its final rate.
const longMessage = 1 << 30

func timeForEachWord(link *models.Link) float64 {
	return (link.Over(1, 2*longMessage).Total() - link.Over(1, longMessage).Total()) / longMessage
}

func (f *Flags) setBSP(r *Resolved) error {
	m := r.Machine
	switch {
	case m.BSP != nil:
	case f.g.Given && f.l.Given:
		m.BSP = &models.BSP{}
	case m.Link != nil:
		rounds := math.Ceil(math.Log2(float64(max(1, m.P))))
		m.BSP = &models.BSP{G: timeForEachWord(m.Link), L: rounds * m.Link.Over(1, 1).Total()}
		m.Spread.G, m.Spread.L = m.Spread.Link, m.Spread.Link
		r.warn("%s has no g and l: g is taken from its longest messages, and l is log₂ p one-word messages", m.Name)
	default:
		return usage.Errorf("the bsp model needs both --g and --l, or a --machine that has them, such as cray-t3e")
	}
	if f.g.Given {
		m.BSP.G, m.BSP.Block, m.Spread.G, m.Ranges.H, m.Ranges.Words = f.g.in(m), nil, 0, models.Range{}, models.Range{}
	}
	if f.l.Given {
		m.BSP.L, m.Spread.L = f.l.in(m), 0
	}
	return nil
}

func (f *Flags) setLogGP(r *Resolved) error {
	m := r.Machine
	all := f.latency.Given && f.overhead.Given && f.gap.Given && f.gapPerByte.Given
	switch {
	case m.LogGP != nil:
	case m.Link != nil && !all:
		small := m.Link.Over(1, 0)
		overhead := (small.Send + small.Receive) / 2
		m.LogGP = &models.LogGP{Latency: small.Delay, Overhead: overhead, Gap: overhead, GapPerByte: timeForEachWord(m.Link) / 8}
		r.warn("%s has no LogGP parameters: they are taken from its shortest and longest messages", m.Name)
	case f.latency.Given || f.overhead.Given || f.gap.Given || f.gapPerByte.Given:
		m.LogGP = &models.LogGP{}
		if !all {
			r.warn("those of --latency, --overhead, --gap and --gap-per-byte that are not given are 0")
		}
	default:
		return usage.Errorf("the loggp model needs --latency, --overhead, --gap and --gap-per-byte, or a --machine with a link")
	}
	f.latency.override(m, &m.LogGP.Latency)
	f.overhead.override(m, &m.LogGP.Overhead)
	f.gap.override(m, &m.LogGP.Gap)
	f.gapPerByte.override(m, &m.LogGP.GapPerByte)
	return nil
}

func (f *Flags) setLink(network Network, r *Resolved) error {
	m := r.Machine
	switch {
	case network.Delay.Given && f.transmit.Given && f.process.Given:
		return usage.Errorf("--delay applies to nothing beside both --transmit and --process: it sets each to half of itself")
	case m.Link != nil:
	case f.givesDelay(network):
		m.Link = &models.Link{}
	case m.Abstract:
		m.Link = &models.Link{Transmit: models.BasicDelay / 2, Process: models.BasicDelay / 2}
	default:
		return usage.Errorf("the link model needs --delay (or --transmit and --process), or a --machine with a measured link")
	}
	link := m.Link
	if network.Delay.Given {
		link.Transmit, link.Process = network.Delay.in(m)/2, network.Delay.in(m)/2
	}
	f.transmit.override(m, &link.Transmit)
	f.process.override(m, &link.Process)
	f.transit.override(m, &link.Network)
	f.creation.override(m, &link.Creation)
	f.termination.override(m, &link.Termination)
	f.barrier.override(m, &link.Barrier)
	f.setOverheads(m)
	link.Packet = cmp.Or(f.packet, link.Packet)
	link.Topology = cmp.Or(network.topology(), link.Topology, models.FullConnect)
	link.Congestion = link.Congestion || network.Congestion
	if err := f.setCard(r); err != nil {
		return err
	}
	return link.Topology.Check(max(1, m.P))
}

func (f *Flags) setOverheads(m *models.Machine) {
	link := m.Link
	if f.receive.Given {
		link.Receive = models.Constant(f.receive.in(m))
	}
	switch {
	case f.send.Given && link.Lumped:
		// Send is the link's own streaming time, which no overhead replaces.
		for i := range link.Send {
			link.Send[i].Fixed = f.send.in(m)
		}
	case f.send.Given:
		link.Send = models.Constant(f.send.in(m))
	}
}

func (f *Flags) setCard(r *Resolved) error {
	m, link := r.Machine, r.Machine.Link
	link.RanksPerNode = cmp.Or(f.ranksPerNode, link.RanksPerNode)
	if f.ranksPerNode > 0 && link.Node == nil {
		node := *link
		node.Topology, node.RanksPerNode, node.Card = "", 0, 0
		link.Node = &node
		r.warn("ranks of one node use the same link as those of different nodes: --node-machine gives their own")
	}
	if f.ranksPerNode > 0 && link.Card == 0 && len(link.Wire) > 0 {
		link.Card = timeForEachWord(link)
	}
	switch {
	case f.cardBandwidth == 0:
	case link.RanksPerNode == 0:
		return usage.Errorf("--card-bandwidth needs --ranks-per-node")
	case m.Abstract:
		return usage.Errorf("--card-bandwidth needs a machine in real time: give --delay a unit")
	default:
		link.Card = 8 / (f.cardBandwidth * 1e9)
	}
	return nil
}
