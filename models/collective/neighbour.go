package collective

// neighbourAllgather exchanges with the left and the right neighbour by turns (Chen, Zhang, Zhang and Yuan, 2005).
// It needs an even number of ranks. After the first round, each passes on the pair of blocks that it got last.
func neighbourAllgather(g group, c *Call) {
	b, pairs := blocksOf(c, g.size), g.size/2
	mate := 1 - 2*(g.rank%2)
	g.copy(b.at(g.rank))
	g.exchange(g.ahead(mate), b.at(g.rank), g.ahead(mate))
	g.repeat(pairs-1, func(i int) {
		side := mate
		if i%2 == 0 {
			side = -mate
		}
		pair := (g.rank/2 - side*((i+1)/2) + pairs) % pairs
		g.exchange(g.ahead(side), b.sum(2*pair, 2*pair+2), g.ahead(side))
	})
}
