package collective

// Van de Geijn's broadcast scatters the vector down a binomial tree, and then gathers it on all ranks.

// scatterDoublingBroadcast needs a power of two of ranks.
func scatterDoublingBroadcast(g group, c *Call) {
	g = g.rootedAt(c.Root)
	scatterDown(g, split(c.Bytes, g.size))
	double(g, split(c.Bytes, g.size))
}

func scatterRingBroadcast(g group, c *Call) {
	g = g.rootedAt(c.Root)
	scatterDown(g, split(c.Bytes, g.size))
	circulate(g, split(c.Bytes, g.size))
}
