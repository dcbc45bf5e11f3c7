package machineflags

import (
	"cmp"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
)

// setNodes reads --node-machine, and puts the machine's link, if it has one, on a cluster. The other models'
// parameters may then be derived from it.
func (f *Flags) setNodes(request Request, r *Resolved) (err error) {
	m := r.Machine
	if f.nodeMachine != "" {
		if r.node, err = f.pickNode(request, r); err != nil {
			return err
		}
		m.Spread.Link = max(m.Spread.Link, r.node.Spread.Link)
		if !m.Computes() {
			m.Rate, m.Steps = r.node.Rate, r.node.Steps
			m.Ranges.Steps, m.Spread.Compute = r.node.Ranges.Steps, r.node.Spread.Compute
		}
	}
	if m.Link == nil && r.Model == Link && r.node != nil {
		if !f.givesDelay(request.Network) {
			return usage.Errorf("--node-machine needs the link between nodes too: give --machine or --delay")
		}
		m.Link = &models.Link{}
	}
	if m.Link == nil {
		return nil
	}
	m.Link.RanksPerNode = cmp.Or(f.ranksPerNode, m.Link.RanksPerNode)
	if r.node != nil && r.node.Link != nil {
		m.Link.Node = withinNode(cmp.Or(r.node.Link.Node, r.node.Link))
	}
	return nil
}

func (f *Flags) pickNode(request Request, r *Resolved) (*models.Machine, error) {
	if f.ranksPerNode == 0 {
		return nil, usage.Errorf("--node-machine needs --ranks-per-node")
	}
	node, err := f.pick(f.nodeMachine, Request{P: f.ranksPerNode, Runner: request.Runner}, r)
	switch {
	case err != nil:
		return nil, err
	case node.Link == nil && !has(node, r.Model):
		return nil, usage.Errorf("%s has no link: --node-machine needs a file from gong probe, osu_latency, "+
			"IMB PingPong or NetPIPE", node.Name)
	case node.Abstract != r.Machine.Abstract:
		return nil, usage.Errorf("--machine and --node-machine must both be in real time, or both in abstract units")
	}
	return node, nil
}

// withinNode returns a link as that between the ranks of one node. One pair's rate says nothing of how much the
// node's memory carries in all, so they do not share it.
func withinNode(link *models.Link) *models.Link {
	node := *link
	node.Topology, node.Node, node.RanksPerNode, node.Card = "", nil, 0, 0
	return &node
}

func (r *Resolved) warnOfOneLevel() {
	r.warn("ranks of one node use the same link as those of different nodes: --node-machine gives their own")
}

// setSharedRate applies a flag in GB/s to a word's time in something that a node's ranks share.
func setSharedRate(flag string, rate float64, m *models.Machine, ranksPerNode int, perWord *float64) error {
	switch {
	case rate == 0:
	case ranksPerNode == 0:
		return usage.Errorf("%s needs --ranks-per-node", flag)
	case m.Abstract && m.Rate == 0:
		return usage.Errorf("%s needs a machine in real time: give its times a unit, or add --r MFLOPS", flag)
	case m.Abstract:
		*perWord = 8 / (rate * 1e9) * m.Rate
	default:
		*perWord = 8 / (rate * 1e9)
	}
	return nil
}
