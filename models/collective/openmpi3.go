package collective

// openMPI3 follows the fixed decisions of Open MPI 3.1, which 4.1 replaced. Many published measurements were made
// under them.
func openMPI3(q query) choice {
	a := linear
	switch q.kind {
	case Broadcast:
		return openMPI3Broadcast(q.ranks, q.bytes)
	case Reduce:
		return openMPI3Reduce(q.ranks, q.bytes)
	case Barrier:
		a = either(isPowerOfTwo(q.ranks), doubling, bruck)
	case Allreduce:
		a = either(q.bytes < 10000, doubling, either(q.bytes/elementBytes > int64(q.ranks), ring, binomial))
	case Allgather:
		a = either(q.total() < 50000, doubling, neighbour)
	case Allgatherv:
		a = either(q.total() < 50000, bruck, neighbour)
	case Alltoall:
		a = either(q.bytes < 200 && q.ranks > 12, bruck, either(q.bytes < 3000, linear, pairwise))
	case Alltoallv:
		a = pairwise
	case Gather:
		a = either(q.bytes <= 6000 && (q.ranks > 60 || q.ranks > 10 && q.bytes < 1024), binomial, linear)
	case Scatter:
		a = either(q.ranks > 10 && q.bytes < 300, binomial, linear)
	case ReduceScatter:
		short := q.total() <= 12<<10 || q.total() <= 256<<10 && isPowerOfTwo(q.ranks)
		a = either(short || float64(q.ranks) >= 0.0012*float64(q.total())+8, halving, ring)
	case ReduceScatterBlock:
		a = binomial
	default:
	}
	return choice{algorithm: a}
}

func either(condition bool, yes, no algorithm) algorithm {
	if condition {
		return yes
	}
	return no
}

func openMPI3Broadcast(ranks int, bytes int64) choice {
	fewerThan := func(perByte, fixed float64) bool { return float64(ranks) < perByte*float64(bytes)+fixed }
	switch {
	case bytes < 2048:
		return choice{binomial, 0}
	case bytes < 370728:
		return choice{binary, 1 << 10}
	case fewerThan(1.6134e-6, 2.1102):
		return choice{chain, 128 << 10}
	case ranks < 13:
		return choice{binary, 8 << 10}
	case fewerThan(2.3679e-6, 1.1787):
		return choice{chain, 64 << 10}
	case fewerThan(3.2118e-6, 8.7936):
		return choice{chain, 16 << 10}
	}
	return choice{chain, 8 << 10}
}

func openMPI3Reduce(ranks int, bytes int64) choice {
	moreThan := func(perKiB, fixed float64) bool { return float64(ranks) > perKiB*float64(bytes)/1024+fixed }
	switch {
	case ranks < 8 && bytes < 512:
		return choice{linear, 0}
	case ranks < 8 && bytes < 20480 || bytes < 2048:
		return choice{binomial, 0}
	case moreThan(0.6016, 1.3496):
		return choice{binomial, 1 << 10}
	case moreThan(0.0410, 9.7128):
		return choice{chain, 1 << 10}
	case moreThan(0.0422, 1.1614):
		return choice{binary, 32 << 10}
	case moreThan(0.0033, 1.6761):
		return choice{chain, 32 << 10}
	}
	return choice{chain, 64 << 10}
}
