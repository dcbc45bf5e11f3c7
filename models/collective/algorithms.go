package collective

import (
	"maps"
	"slices"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

type algorithm uint8

const (
	// byRules is no algorithm: the library's rules choose one.
	byRules algorithm = iota
	linear
	chain
	binary
	binomial
	knomial
	doubling
	halving
	rabenseifner
	ring
	neighbour
	bruck
	pairwise
	scatterAllgather
	scatterRing
	nodeAware
	algorithms
)

var algorithmNames = [algorithms]string{
	"", "linear", "chain", "binary", "binomial", "knomial", "recursive-doubling", "recursive-halving", "rabenseifner",
	"ring", "neighbor-exchange", "bruck", "pairwise", "scatter-allgather", "scatter-ring", "node-aware",
}

// An expansion adds one rank's steps to its plan.
type expansion func(group, *Call)

type expansions [algorithms]expansion

var (
	allgathers = expansions{
		linear: linearAllgather, binomial: binomialAllgather, doubling: doublingAllgather, ring: ringAllgather,
		neighbour: neighbourAllgather, bruck: bruckAllgather,
	}
	reduceScatters = expansions{
		binomial: binomialReduceScatter, halving: halvingReduceScatter, ring: ringReduceScatter,
		pairwise: pairwiseReduceScatter, doubling: doublingReduceScatter,
	}
	scans = expansions{linear: linearScan, doubling: doublingScan}
)

// table has the algorithms of each operation, but for node-aware, which is made of the others.
var table = [kinds]expansions{
	Barrier: {
		linear: linearAllreduce, binomial: binomialAllreduce, doubling: doublingAllreduce, bruck: disseminationBarrier,
	},
	Broadcast: {
		linear: linearBroadcast, chain: tree(chainTree).broadcast, binary: tree(binaryTree).broadcast,
		binomial: tree(binomialTree).broadcast, knomial: tree(knomialTree).broadcast,
		scatterAllgather: scatterDoublingBroadcast, scatterRing: scatterRingBroadcast,
	},
	Gather:     {linear: linearGather, binomial: binomialGather},
	Gatherv:    {linear: linearGather},
	Scatter:    {linear: linearScatter, binomial: binomialScatter},
	Scatterv:   {linear: linearScatter},
	Allgather:  allgathers,
	Allgatherv: allgathers,
	Alltoall:   {linear: linearAlltoall, bruck: bruckAlltoall, pairwise: pairwiseAlltoall},
	Alltoallv:  {linear: linearAlltoall, pairwise: pairwiseAlltoall},
	Reduce: {
		linear: linearReduce, chain: tree(chainTree).reduce, binary: tree(binaryTree).reduce,
		binomial: tree(binomialTree).reduce, rabenseifner: rabenseifnerReduce,
	},
	Allreduce: {
		linear: linearAllreduce, binomial: binomialAllreduce, doubling: doublingAllreduce,
		rabenseifner: rabenseifnerAllreduce, ring: ringAllreduce,
	},
	ReduceScatter:      reduceScatters,
	ReduceScatterBlock: reduceScatters,
	Scan:               scans,
	Exscan:             scans,
}

func (k Kind) has(a algorithm) bool {
	if a == nodeAware {
		return k == Barrier || k == Broadcast || k == Reduce || k == Allreduce
	}
	return table[k][a] != nil
}

// Kinds lists the operations.
func Kinds() (all []Kind) {
	for kind := range kinds {
		all = append(all, kind)
	}
	return all
}

// Algorithms names those by which an operation can run.
func Algorithms(kind Kind) (names []string) {
	for a := range algorithms {
		if kind < kinds && kind.has(a) {
			names = append(names, algorithmNames[a])
		}
	}
	return names
}

// ParseOverrides reads choices of algorithm, such as "allreduce=ring", into a map from operation to algorithm.
// A bare algorithm applies to every operation that has it and is not named.
func ParseOverrides(choices []string) (map[string]string, error) {
	overrides, named := map[string]string{}, map[string]string{}
	for _, choice := range choices {
		name := strings.ToLower(strings.TrimSpace(choice))
		if operation, name, found := strings.Cut(name, "="); found {
			named[strings.TrimPrefix(strings.TrimSpace(operation), "mpi_")] = strings.TrimSpace(name)
			continue
		}
		a := slices.Index(algorithmNames[:], name)
		if a <= 0 {
			return nil, models.InputErrorf("unknown algorithm %s: choose from %s, alone or as in allreduce=ring",
				excerpt.Quote(choice), strings.Join(algorithmNames[1:], ", "))
		}
		for kind := range kinds {
			if kind.has(algorithm(a)) {
				overrides[kind.String()] = name
			}
		}
	}
	maps.Copy(overrides, named)
	_, err := resolve(overrides)
	return overrides, err
}

func resolve(overrides map[string]string) (forced [kinds]algorithm, err error) {
	for _, operation := range slices.Sorted(maps.Keys(overrides)) {
		kind := slices.Index(kindNames[:], operation)
		if kind < 0 {
			return forced, models.InputErrorf("unknown collective %s: choose from %s",
				excerpt.Quote(operation), strings.Join(kindNames[:], ", "))
		}
		a := slices.Index(algorithmNames[:], overrides[operation])
		if a < 0 || !Kind(kind).has(algorithm(a)) {
			return forced, models.InputErrorf("%s has no algorithm %s: choose from %s",
				operation, excerpt.Quote(overrides[operation]), strings.Join(Algorithms(Kind(kind)), ", "))
		}
		forced[kind] = algorithm(a)
	}
	return forced, nil
}
