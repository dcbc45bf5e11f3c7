package collective

// In the linear algorithms one rank deals with each of the others in turn.

func linearBroadcast(g group, c *Call) { fanOut(g, c.Root, func(int) int64 { return c.Bytes }) }

func linearScatter(g group, c *Call) {
	bytes, counts := c.Bytes, c.Counts
	if c.Kind != Scatterv {
		counts = nil
	}
	fanOut(g, c.Root, func(to int) int64 {
		if counts != nil {
			return counts[to]
		}
		return bytes
	})
	if g.rank == c.Root {
		g.copy(bytes)
	}
}

func fanOut(g group, root int, bytes func(to int) int64) {
	if g.rank != root {
		g.receive(root)
		return
	}
	for i := 1; i < g.size; i++ {
		g.startSend(g.ahead(i), bytes(g.ahead(i)))
	}
	g.wait()
}

func linearGather(g group, c *Call) {
	if g.rank == c.Root {
		g.copy(c.Bytes)
	}
	fanIn(g, c.Root, c.Bytes, 0)
}

func linearReduce(g group, c *Call) { fanIn(g, c.Root, c.Bytes, c.Bytes) }

func fanIn(g group, root int, bytes, combined int64) {
	if g.rank != root {
		g.send(root, bytes)
		return
	}
	g.repeat(g.size-1, func(i int) {
		g.receive(g.ahead(i + 1))
		g.combine(combined)
	})
}

func linearAllreduce(g group, c *Call) {
	fanIn(g, 0, c.Bytes, c.Bytes)
	fanOut(g, 0, func(int) int64 { return c.Bytes })
}

func linearAllgather(g group, c *Call) {
	b := blocksOf(c, g.size)
	fanIn(g, 0, b.at(g.rank), 0)
	fanOut(g, 0, func(int) int64 { return b.total })
}

// linearAlltoall posts all its receives and sends at once.
func linearAlltoall(g group, c *Call) {
	g.copy(c.bytesTo(g.rank))
	g.repeat(g.size-1, func(i int) {
		if from := g.ahead(-i - 1); c.receivesFrom(from) {
			g.startReceive(from)
		}
	})
	g.repeat(g.size-1, func(i int) {
		if to := g.ahead(i + 1); c.sendsTo(to) {
			g.startSend(to, c.bytesTo(to))
		}
	})
	g.wait()
}

func (c *Call) bytesTo(rank int) int64 {
	if c.Kind == Alltoallv {
		return c.Counts[rank]
	}
	return c.Bytes
}

// The empty blocks of an Alltoallv are not sent.
func (c *Call) sendsTo(rank int) bool      { return c.Kind != Alltoallv || c.Counts[rank] > 0 }
func (c *Call) receivesFrom(rank int) bool { return c.Kind != Alltoallv || c.ReceiveCounts[rank] > 0 }

// linearScan passes the running result from each rank to the next.
func linearScan(g group, c *Call) {
	if g.rank > 0 {
		g.receive(g.rank - 1)
		g.combine(c.Bytes)
	}
	if g.rank < g.size-1 {
		g.send(g.rank+1, c.Bytes)
	}
}
