package collective

// spare returns the number of ranks beyond the largest power of two.
func (g group) spare() int { return g.size - 1<<floorLog(g.size) }

// unfolded returns the first of the one or two ranks for which rank i of the folded group stands.
func (g group) unfolded(i int) int { return i + min(i, g.spare()) }

// fold pairs the first ranks off, so that a power of two are left, and reduces each pair's vectors to its even rank.
// It returns the group of those that are left, and whether this rank is among them.
func (g group) fold(bytes int64) (folded group, member bool) {
	spare := g.spare()
	switch {
	case spare == 0:
		return g, true
	case g.rank < 2*spare && g.rank%2 == 1:
		g.send(g.rank-1, bytes)
		return group{}, false
	case g.rank < 2*spare:
		g.receive(g.rank + 1)
		g.combine(bytes)
	}
	return g.renumbered(g.size-spare, g.rank-min(g.rank/2, spare), g.unfolded), true
}

// unfold sends the result to the ranks that fold left out.
func (g group) unfold(bytes int64) {
	switch {
	case g.rank >= 2*g.spare():
	case g.rank%2 == 1:
		g.receive(g.rank - 1)
	default:
		g.send(g.rank+1, bytes)
	}
}

// doublingAllreduce exchanges the whole vector with the ranks 1, 2, 4, … away. With no bytes it is a barrier.
func doublingAllreduce(g group, c *Call) {
	if folded, member := g.fold(c.Bytes); member {
		folded.repeat(floorLog(folded.size), func(i int) {
			partner := folded.rank ^ 1<<i
			folded.exchange(partner, c.Bytes, partner)
			folded.combine(c.Bytes)
		})
	}
	g.unfold(c.Bytes)
}

// doublingReduceScatter reduces the whole vector on every rank, which keeps its own block.
func doublingReduceScatter(g group, c *Call) {
	doublingAllreduce(g, &Call{Bytes: blocksOf(c, g.size).total})
}

func doublingAllgather(g group, c *Call) {
	b := blocksOf(c, g.size)
	g.copy(b.at(g.rank))
	double(g, b)
}

// double gathers the blocks on all of a power of two of ranks, doubling what each holds in every round.
func double(g group, b blocks) {
	g.repeat(floorLog(g.size), func(i int) {
		partner, first := g.rank^1<<i, g.rank>>i<<i
		g.exchange(partner, b.sum(first, first+1<<i), partner)
	})
}

func doublingScan(g group, c *Call) {
	g.repeat(ceilLog(g.size), func(i int) {
		if partner := g.rank ^ 1<<i; partner < g.size {
			g.exchange(partner, c.Bytes, partner)
			g.combine(c.Bytes)
			if partner < g.rank {
				g.combine(c.Bytes) // into the rank's own result, as well as the running total
			}
		}
	})
}
