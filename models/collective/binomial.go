package collective

import "slices"

// subtree returns the bytes of the blocks that belong to a rank of the binomial tree and to those below it.
func subtree(b blocks, rank int) int64 { return b.sum(rank, min(b.size, rank+rank&-rank)) }

func gatherUp(g group, b blocks) {
	parent, children := binomialTree(g.rank, g.size)
	for _, child := range slices.Backward(children) {
		g.receive(child)
	}
	if g.rank > 0 {
		g.send(parent, subtree(b, g.rank))
	}
}

func scatterDown(g group, b blocks) {
	parent, children := binomialTree(g.rank, g.size)
	if g.rank > 0 {
		g.receive(parent)
	}
	for _, child := range children {
		g.send(child, subtree(b, child))
	}
}

func binomialGather(g group, c *Call) {
	g.copy(c.Bytes)
	gatherUp(g.rootedAt(c.Root), blocksOf(c, g.size))
}

func binomialScatter(g group, c *Call) {
	scatterDown(g.rootedAt(c.Root), blocksOf(c, g.size))
	g.copy(c.Bytes)
}

// binomialAllreduce reduces to rank 0 and broadcasts. With no bytes it is the tree barrier.
func binomialAllreduce(g group, c *Call) {
	tree(binomialTree).up(g, split(c.Bytes, 1))
	tree(binomialTree).down(g, split(c.Bytes, 1))
}

func binomialAllgather(g group, c *Call) {
	b := blocksOf(c, g.size)
	gatherUp(g, b)
	tree(binomialTree).down(g, split(b.total, 1))
}

// binomialReduceScatter reduces the whole vector to rank 0, which hands each rank its block.
func binomialReduceScatter(g group, c *Call) {
	b := blocksOf(c, g.size)
	tree(binomialTree).up(g, split(b.total, 1))
	fanOut(g, 0, b.at)
}
