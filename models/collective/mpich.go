package collective

// mpich follows MPICH's selection files: maint/tuning/coll/ch4/generic.json says when an operation is composed node by
// node, and mpir/generic.json chooses the rest.
func mpich(q query) choice {
	if q.hierarchical && q.kind.has(nodeAware) && (q.kind != Broadcast || !mpichBroadcastIsFlat(q)) {
		return choice{algorithm: nodeAware}
	}
	// Recursive halving needs an element for each rank.
	divisible := q.bytes/elementBytes >= 1<<floorLog(q.ranks)
	a := linear
	switch q.kind {
	case Barrier:
		a = bruck
	case Broadcast:
		a = either(q.ranks < 8 || q.bytes <= 12288, binomial, either(q.bytes <= 512<<10, scatterAllgather, scatterRing))
	case Reduce:
		a = either(q.bytes > 2048 && divisible, rabenseifner, binomial)
	case Allreduce:
		a = either(q.bytes > 8 && divisible, rabenseifner, doubling)
	case Allgather, Allgatherv:
		a = either(q.total() < 80<<10 || q.total() < 512<<10 && isPowerOfTwo(q.ranks), doubling, ring)
	case Alltoall:
		a = either(q.ranks >= 8 && q.bytes <= 256, bruck, either(q.bytes <= 32<<10, linear, pairwise))
	case Gather, Scatter:
		a = binomial
	case ReduceScatter, ReduceScatterBlock:
		a = either(q.total() < 512<<10, halving, pairwise)
	case Scan, Exscan:
		a = doubling
	default:
	}
	return choice{algorithm: a}
}

func mpichBroadcastIsFlat(q query) bool {
	return q.ranks >= 8 && (q.bytes >= 512<<10 || q.bytes >= 12288 && !isPowerOfTwo(q.ranks))
}
