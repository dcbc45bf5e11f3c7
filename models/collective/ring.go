package collective

// circulate gathers the blocks on all ranks, each passing on the one that it got last.
func circulate(g group, b blocks) {
	g.repeat(g.size-1, func(i int) { g.exchange(g.ahead(1), b.at(g.ahead(-i)), g.ahead(-1)) })
}

// accumulate reduces each block on its way round to its own rank.
func accumulate(g group, b blocks) {
	g.repeat(g.size-1, func(i int) {
		g.exchange(g.ahead(1), b.at(g.ahead(-i-1)), g.ahead(-1))
		g.combine(b.at(g.ahead(-i - 2)))
	})
}

func ringAllgather(g group, c *Call) {
	b := blocksOf(c, g.size)
	g.copy(b.at(g.rank))
	circulate(g, b)
}

func ringReduceScatter(g group, c *Call) { accumulate(g, blocksOf(c, g.size)) }

func ringAllreduce(g group, c *Call) {
	accumulate(g, split(c.Bytes, g.size))
	circulate(g, split(c.Bytes, g.size))
}
