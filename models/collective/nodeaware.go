package collective

import "slices"

// The node-aware algorithms work in two levels, so that only one rank of each node, its leader, uses the network.

// A hierarchy is a rank's view of a communicator on a cluster.
type hierarchy struct {
	// node has the members on the rank's own node, with the leader first.
	node group
	// leaders has a rank of each node, with the root's first. Only they may use it.
	leaders group
}

// hierarchyOf makes the root the leader of its node, and the first member the leader of each other one.
func (s *Selector) hierarchyOf(g group, c *Call) hierarchy {
	if c.Members == nil {
		return s.worldHierarchy(g, c.Root)
	}
	var node, leaders []int
	own, seen := g.worldRank(g.rank)/s.ranksPerNode, map[int]bool{}
	for i := range g.size {
		member := (c.Root + i) % g.size
		at := g.worldRank(member) / s.ranksPerNode
		if !seen[at] {
			seen[at], leaders = true, append(leaders, member)
		}
		if at == own {
			node = append(node, member)
		}
	}
	subset := func(ranks []int) group {
		return g.renumbered(len(ranks), slices.Index(ranks, g.rank), func(i int) int { return ranks[i] })
	}
	return hierarchy{subset(node), subset(leaders)}
}

// worldHierarchy needs no lists, since a node's ranks are consecutive.
func (s *Selector) worldHierarchy(g group, root int) hierarchy {
	width := s.ranksPerNode
	leader := func(node int) int {
		if node == root/width {
			return root
		}
		return node * width
	}
	first := g.rank / width * width
	node := g.renumbered(min(width, g.size-first), g.rank-first, func(i int) int { return first + i })
	leaders := g.renumbered((g.size+width-1)/width, g.rank/width, leader)
	return hierarchy{node.rootedAt(leader(g.rank/width) - first), leaders.rootedAt(root / width)}
}

// nodeAware reduces within each node, runs the operation among the leaders, and broadcasts within each node. Each of
// those stages uses the algorithm that the library would choose for it alone.
func (s *Selector) nodeAware(g group, c *Call) {
	h := s.hierarchyOf(g, c)
	stage := func(g group, kind Kind) {
		call := &Call{Kind: kind, Rank: g.rank, Bytes: c.Bytes}
		s.plan(g, call, s.rules(query{kind: kind, ranks: g.size, bytes: c.Bytes}))
	}
	if c.Kind != Broadcast {
		stage(h.node, Reduce)
	}
	if h.node.rank == 0 {
		stage(h.leaders, c.Kind)
	}
	if c.Kind != Reduce {
		stage(h.node, Broadcast)
	}
}
