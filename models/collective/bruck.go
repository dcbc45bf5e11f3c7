package collective

// Bruck's algorithms take ⌈log₂ p⌉ rounds for any p, between ranks 1, 2, 4, … places apart round a ring.

func disseminationBarrier(g group, _ *Call) {
	g.repeat(ceilLog(g.size), func(i int) { g.exchange(g.ahead(1<<i), 0, g.ahead(-1<<i)) })
}

func bruckAllgather(g group, c *Call) {
	b := blocksOf(c, g.size)
	g.copy(b.at(g.rank))
	g.repeat(ceilLog(g.size), func(i int) {
		g.exchange(g.ahead(-1<<i), b.sum(g.rank, g.rank+min(1<<i, g.size-1<<i)), g.ahead(1<<i))
	})
	g.copy(b.total) // the blocks are rotated into place
}

// bruckAlltoall forwards, in round i, the blocks whose distance has bit i set.
func bruckAlltoall(g group, c *Call) {
	g.copy(c.Bytes * int64(g.size))
	g.repeat(ceilLog(g.size), func(i int) {
		period := 2 << i
		forwarded := g.size/period<<i + max(0, g.size%period-1<<i)
		g.exchange(g.ahead(1<<i), c.Bytes*int64(forwarded), g.ahead(-1<<i))
	})
	g.copy(c.Bytes * int64(g.size))
}
