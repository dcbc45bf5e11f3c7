package collective

// A tree gives a rank's parent, and its children in the order in which a broadcast serves them. The root is rank 0.
type tree func(rank, size int) (parent int, children []int)

func chainTree(rank, size int) (parent int, children []int) {
	if rank+1 < size {
		children = []int{rank + 1}
	}
	return rank - 1, children
}

func binaryTree(rank, size int) (parent int, children []int) {
	for child := 2*rank + 1; child < min(size, 2*rank+3); child++ {
		children = append(children, child)
	}
	return (rank - 1) / 2, children
}

func binomialTree(rank, size int) (parent int, children []int) { return radixTree(2, rank, size) }

// knomialTree has Open MPI's radix.
func knomialTree(rank, size int) (parent int, children []int) { return radixTree(4, rank, size) }

// radixTree makes a rank's parent the rank with its lowest non-zero digit cleared.
func radixTree(radix, rank, size int) (parent int, children []int) {
	span := 1
	for span < size && rank%(span*radix) == 0 {
		span *= radix
	}
	parent = rank - rank%(span*radix)
	for span /= radix; span > 0; span /= radix {
		for child := rank + span; child < min(size, rank+radix*span); child += span {
			children = append(children, child)
		}
	}
	return parent, children
}

// segments cuts a call's vector into those that are pipelined.
func segments(c *Call) blocks {
	if c.segment == 0 {
		return split(c.Bytes, 1)
	}
	return split(c.Bytes, int(max(1, (c.Bytes+c.segment-1)/c.segment)))
}

func (t tree) broadcast(g group, c *Call) { t.down(g.rootedAt(c.Root), segments(c)) }
func (t tree) reduce(g group, c *Call)    { t.up(g.rootedAt(c.Root), segments(c)) }

func (t tree) down(g group, pieces blocks) {
	parent, children := t(g.rank, g.size)
	g.repeat(pieces.size, func(i int) {
		if g.rank > 0 {
			g.receive(parent)
		}
		for _, child := range children {
			g.startSend(child, pieces.at(i))
		}
		g.wait()
	})
}

func (t tree) up(g group, pieces blocks) {
	parent, children := t(g.rank, g.size)
	g.repeat(pieces.size, func(i int) {
		for j := range children {
			g.receive(children[len(children)-1-j])
			g.combine(pieces.at(i))
		}
		if g.rank > 0 {
			g.send(parent, pieces.at(i))
		}
	})
}
