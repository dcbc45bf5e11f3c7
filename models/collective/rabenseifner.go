package collective

// Rabenseifner's algorithms scatter the reduction by recursive halving, and then gather its blocks. Both libraries
// start with the nearest partner, so that the longest messages are the likeliest to stay within a node.

// halve reduces a vector over a power of two of ranks, and leaves each with a block.
func halve(g group, bytes int64) {
	g.repeat(floorLog(g.size), func(i int) {
		partner := g.rank ^ 1<<i
		g.exchange(partner, bytes>>(i+1), partner)
		g.combine(bytes >> (i + 1))
	})
}

func rabenseifnerAllreduce(g group, c *Call) {
	if folded, member := g.fold(c.Bytes); member {
		halve(folded, c.Bytes)
		rounds := floorLog(folded.size)
		folded.repeat(rounds, func(i int) {
			partner := folded.rank ^ 1<<(rounds-1-i)
			folded.exchange(partner, c.Bytes>>(rounds-i), partner)
		})
	}
	g.unfold(c.Bytes)
}

func rabenseifnerReduce(g group, c *Call) {
	folded, member := g.rootedAt(c.Root).fold(c.Bytes)
	if !member {
		return
	}
	halve(folded, c.Bytes)
	for i := floorLog(folded.size) - 1; i >= 0; i-- {
		if folded.rank >= 1<<i {
			folded.send(folded.rank-1<<i, c.Bytes>>(i+1))
			return
		}
		folded.receive(folded.rank + 1<<i)
	}
}

// halvingReduceScatter must leave each rank its own block, and so starts with the farthest partner.
func halvingReduceScatter(g group, c *Call) {
	b := blocksOf(c, g.size)
	if folded, member := g.fold(b.total); member {
		rounds := floorLog(folded.size)
		folded.repeat(rounds, func(i int) {
			span := 1 << (rounds - 1 - i)
			half := func(rank int) int64 {
				first := rank / span * span
				return b.sum(g.unfolded(first), g.unfolded(first+span))
			}
			partner := folded.rank ^ span
			folded.exchange(partner, half(partner), partner)
			folded.combine(half(folded.rank))
		})
	}
	g.unfold(b.at(g.ahead(1)))
}
