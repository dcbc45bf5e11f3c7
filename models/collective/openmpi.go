package collective

import "math"

// openMPI follows Open MPI's tuned component, whose fixed decisions (coll_tuned_decision_fixed.c) are the same from
// release 4.1.4 to the present source. Variants are priced as their family: a split or in-order binary tree as binary,
// a segmented ring as ring, a butterfly as recursive halving, and the synchronised linear forms as linear.
func openMPI(q query) choice {
	bytes := q.bytes
	if q.kind == ReduceScatter {
		bytes = q.total()
	}
	a := lookUp(openMPIDecisions[q.kind], q.ranks, bytes)
	elements := q.bytes / elementBytes
	switch {
	case a == ring && q.kind == Allreduce && elements < int64(q.ranks):
		a = doubling
	case a == rabenseifner && elements < 1<<floorLog(q.ranks):
		a = linear
	}
	return choice{algorithm: a}
}

// A decision serves the communicators with fewer than so many ranks, unless an earlier one does.
type decision struct {
	ranks int
	sizes sizes
}

// sizes gives the algorithm for fewer than so many bytes, in the same way.
type sizes []struct {
	bytes     int64
	algorithm algorithm
}

const rest = math.MaxInt64

// lookUp returns linear for the operations that have no decisions, as Open MPI's basic component does.
func lookUp(decisions []decision, ranks int, bytes int64) algorithm {
	for _, d := range decisions {
		if ranks >= d.ranks {
			continue
		}
		for _, size := range d.sizes {
			if bytes < size.bytes {
				return size.algorithm
			}
		}
	}
	return linear
}

var openMPIDecisions = [kinds][]decision{
	Allreduce: {
		{4, sizes{
			{8, ring}, {4 << 10, doubling}, {8 << 10, ring}, {16 << 10, doubling},
			{256 << 10, ring}, {rest, rabenseifner},
		}},
		{8, sizes{{16, ring}, {8 << 10, doubling}, {rest, rabenseifner}}},
		{16, sizes{{8 << 10, doubling}, {rest, rabenseifner}}},
		{32, sizes{{64, ring}, {4 << 10, doubling}, {rest, rabenseifner}}},
		{64, sizes{{128, ring}, {rest, rabenseifner}}},
		{128, sizes{{256 << 10, doubling}, {rest, rabenseifner}}},
		{256, sizes{{128 << 10, binomial}, {256 << 10, doubling}, {rest, rabenseifner}}},
		{512, sizes{{4 << 10, binomial}, {rest, rabenseifner}}},
		{2048, sizes{{2 << 10, binomial}, {16 << 10, doubling}, {rest, rabenseifner}}},
		{4096, sizes{{2 << 10, binomial}, {4 << 10, ring}, {16 << 10, doubling}, {rest, rabenseifner}}},
		{rest, sizes{{2 << 10, binomial}, {16 << 10, ring}, {32 << 10, doubling}, {rest, rabenseifner}}},
	},
	Alltoall: {
		{3, sizes{{32 << 10, pairwise}, {256 << 10, linear}, {rest, pairwise}}},
		{8, sizes{{512 << 10, linear}, {1 << 20, pairwise}, {rest, linear}}},
		{16, sizes{{rest, linear}}},
		{32, sizes{{4, linear}, {512, bruck}, {rest, linear}}},
		{64, sizes{{512, bruck}, {rest, linear}}},
		{256, sizes{{1 << 10, bruck}, {256 << 10, linear}, {rest, pairwise}}},
		{512, sizes{{1 << 10, bruck}, {32 << 10, linear}, {rest, pairwise}}},
		{1024, sizes{{512, bruck}, {256 << 10, linear}, {rest, pairwise}}},
		{2048, sizes{{512, bruck}, {rest, linear}}},
		{4096, sizes{{1 << 10, bruck}, {rest, linear}}},
		{rest, sizes{{2 << 10, bruck}, {rest, linear}}},
	},
	Alltoallv: {
		{4, sizes{{rest, pairwise}}},
		{64, sizes{{rest, linear}}},
		{128, sizes{{rest, pairwise}}},
		{256, sizes{{rest, linear}}},
		{1024, sizes{{rest, pairwise}}},
		{rest, sizes{{rest, linear}}},
	},
	Barrier: {
		{4, sizes{{rest, doubling}}},
		{8, sizes{{rest, linear}}},
		{64, sizes{{rest, doubling}}},
		{256, sizes{{rest, bruck}}},
		{512, sizes{{rest, binomial}}},
		{1024, sizes{{rest, bruck}}},
		{4096, sizes{{rest, binomial}}},
		{rest, sizes{{rest, bruck}}},
	},
	Broadcast: {
		{4, sizes{
			{32, chain}, {256, binary}, {512, chain}, {1 << 10, knomial},
			{32 << 10, linear}, {128 << 10, binary}, {256 << 10, chain}, {512 << 10, linear},
			{1 << 20, binomial}, {rest, binary},
		}},
		{8, sizes{
			{64, binary}, {128, binomial}, {2 << 10, binary}, {8 << 10, binomial},
			{1 << 20, linear}, {rest, chain},
		}},
		{16, sizes{
			{8, knomial}, {64, binary}, {4 << 10, knomial}, {16 << 10, binary},
			{32 << 10, binomial}, {rest, linear},
		}},
		{32, sizes{{4 << 10, knomial}, {1 << 20, binomial}, {rest, scatterAllgather}}},
		{64, sizes{{2 << 10, binomial}, {rest, knomial}}},
		{128, sizes{{rest, knomial}}},
		{256, sizes{{2, binomial}, {16 << 10, binary}, {32 << 10, linear}, {64 << 10, binary}, {rest, knomial}}},
		{1024, sizes{{16 << 10, knomial}, {32 << 10, binary}, {rest, knomial}}},
		{2048, sizes{{512 << 10, knomial}, {rest, scatterAllgather}}},
		{4096, sizes{{256 << 10, knomial}, {rest, scatterAllgather}}},
		{rest, sizes{{8 << 10, knomial}, {16 << 10, binary}, {256 << 10, knomial}, {rest, scatterAllgather}}},
	},
	Reduce: {
		{4, sizes{{8, rabenseifner}, {16, binary}, {32, chain}, {256 << 10, linear}, {rest, chain}}},
		{8, sizes{
			{4 << 10, binary}, {64 << 10, chain}, {256 << 10, binomial}, {512 << 10, linear},
			{1 << 20, binomial}, {rest, linear},
		}},
		{16, sizes{{8 << 10, binary}, {rest, binomial}}},
		{32, sizes{{4 << 10, binary}, {rest, binomial}}},
		{256, sizes{{rest, binomial}}},
		{512, sizes{{8 << 10, binomial}, {16 << 10, binary}, {rest, binomial}}},
		{2048, sizes{{rest, binomial}}},
		{4096, sizes{{512, binomial}, {1 << 10, binary}, {8 << 10, binomial}, {16 << 10, binary}, {rest, binomial}}},
		{rest, sizes{
			{16, binomial}, {32, binary}, {1 << 10, binomial}, {2 << 10, binary},
			{8 << 10, binomial}, {16 << 10, binary}, {rest, binomial},
		}},
	},
	ReduceScatter: {
		{4, sizes{{64 << 10, ring}, {128 << 10, halving}, {rest, ring}}},
		{8, sizes{{8, binomial}, {256 << 10, halving}, {rest, ring}}},
		{32, sizes{{256 << 10, halving}, {rest, ring}}},
		{64, sizes{{64, binomial}, {512 << 10, halving}, {rest, ring}}},
		{512, sizes{{256, binomial}, {rest, halving}}},
		{4096, sizes{{512, binomial}, {rest, halving}}},
		{rest, sizes{{1 << 10, binomial}, {rest, halving}}},
	},
	ReduceScatterBlock: {
		{4, sizes{{4, doubling}, {128 << 10, halving}, {rest, binomial}}},
		{8, sizes{{8, halving}, {32, doubling}, {1 << 20, halving}, {rest, binomial}}},
		{16, sizes{{4, binomial}, {512 << 10, halving}, {4 << 20, binomial}, {rest, halving}}},
		{32, sizes{{32, binomial}, {512 << 10, halving}, {2 << 20, binomial}, {rest, halving}}},
		{rest, sizes{{4, halving}, {16, binomial}, {64 << 10, halving}, {256 << 10, binomial}, {rest, halving}}},
	},
	Allgather: {
		{3, sizes{{rest, ring}}},
		{32, sizes{{rest, doubling}}},
		{64, sizes{{1 << 10, doubling}, {64 << 10, neighbour}, {rest, ring}}},
		{128, sizes{{512, doubling}, {64 << 10, neighbour}, {rest, ring}}},
		{256, sizes{{512, doubling}, {128 << 10, neighbour}, {512 << 10, ring}, {1 << 20, neighbour}, {rest, ring}}},
		{512, sizes{
			{32, doubling}, {128, bruck}, {1 << 10, doubling}, {128 << 10, neighbour},
			{512 << 10, ring}, {1 << 20, neighbour}, {rest, ring},
		}},
		{1024, sizes{{64, doubling}, {256, bruck}, {2 << 10, doubling}, {rest, neighbour}}},
		{2048, sizes{
			{4, doubling}, {8, bruck}, {16, doubling}, {32, bruck},
			{256, doubling}, {512, bruck}, {4 << 10, doubling}, {rest, neighbour},
		}},
		{4096, sizes{{32, bruck}, {128, doubling}, {512, bruck}, {4 << 10, doubling}, {rest, neighbour}}},
		{rest, sizes{
			{2, doubling}, {8, bruck}, {16, doubling}, {512, bruck},
			{4 << 10, doubling}, {rest, neighbour},
		}},
	},
	Allgatherv: {
		{3, sizes{{rest, ring}}},
		{8, sizes{
			{256, binomial}, {4 << 10, neighbour}, {8 << 10, ring}, {16 << 10, neighbour},
			{256 << 10, bruck}, {rest, neighbour},
		}},
		{16, sizes{{1 << 10, binomial}, {rest, bruck}}},
		{32, sizes{{128, binomial}, {256 << 10, bruck}, {rest, ring}}},
		{64, sizes{{256, binomial}, {8 << 10, bruck}, {rest, ring}}},
		{128, sizes{{256, binomial}, {4 << 10, bruck}, {rest, ring}}},
		{256, sizes{{1 << 10, bruck}, {64 << 10, neighbour}, {rest, ring}}},
		{512, sizes{{1 << 10, bruck}, {rest, ring}}},
		{1024, sizes{{512, bruck}, {1 << 10, binomial}, {4 << 10, bruck}, {1 << 20, neighbour}, {rest, ring}}},
		{rest, sizes{{4 << 10, bruck}, {rest, neighbour}}},
	},
	Gather: {
		{4, sizes{{4, linear}, {32 << 10, binomial}, {64 << 10, linear}, {128 << 10, binomial}, {rest, linear}}},
		{8, sizes{{1 << 10, binomial}, {8 << 10, linear}, {32 << 10, binomial}, {rest, linear}}},
		{256, sizes{{rest, binomial}}},
		{512, sizes{{2 << 10, binomial}, {8 << 10, linear}, {rest, binomial}}},
		{rest, sizes{{rest, binomial}}},
	},
	Scatter: {
		{4, sizes{{rest, linear}}},
		{8, sizes{{2 << 10, binomial}, {4 << 10, linear}, {8 << 10, binomial}, {rest, linear}}},
		{32, sizes{{16 << 10, binomial}, {rest, linear}}},
		{64, sizes{{512, binomial}, {8 << 10, linear}, {16 << 10, binomial}, {rest, linear}}},
		{rest, sizes{{512, binomial}, {rest, linear}}},
	},
}
