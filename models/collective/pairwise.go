package collective

// In round i of the pairwise algorithms, each rank sends to the one i places ahead and hears from the one i behind.

func pairwiseAlltoall(g group, c *Call) {
	g.copy(c.bytesTo(g.rank))
	g.repeat(g.size-1, func(i int) {
		if from := g.ahead(-i - 1); c.receivesFrom(from) {
			g.startReceive(from)
		}
		if to := g.ahead(i + 1); c.sendsTo(to) {
			g.startSend(to, c.bytesTo(to))
		}
		g.wait()
	})
}

func pairwiseReduceScatter(g group, c *Call) {
	b := blocksOf(c, g.size)
	g.repeat(g.size-1, func(i int) {
		g.exchange(g.ahead(i+1), b.at(g.ahead(i+1)), g.ahead(-i-1))
		g.combine(b.at(g.rank))
	})
}
