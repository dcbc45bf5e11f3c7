package collective

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

// DefaultLibrary is the library whose rules apply unless another is named.
const DefaultLibrary = "openmpi"

// Libraries names the sets of rules: Open MPI's from 4.1 on, its earlier ones, and MPICH's.
func Libraries() []string { return []string{DefaultLibrary, "openmpi3", "mpich"} }

var libraries = map[string]rules{DefaultLibrary: openMPI, "openmpi3": openMPI3, "mpich": mpich}

// rules choose an algorithm. They take every reduction to be commutative and built in.
type rules func(query) choice

// A query is what the rules go by. It is the same on all members, except for the bytes of Gatherv and Scatterv.
type query struct {
	kind  Kind
	ranks int
	// bytes is Call.Bytes, or the mean block where there are Counts.
	bytes int64
	// hierarchical means that the members span several nodes, and that some share one.
	hierarchical bool
}

func (q query) total() int64 { return q.bytes * int64(q.ranks) }

// A choice is an algorithm, and the bytes in the segments that a tree pipelines, or 0 for one segment.
type choice struct {
	algorithm algorithm
	segment   int64
}

// A Use counts the calls of an operation that ran by one algorithm, over all ranks.
type Use struct {
	Kind      Kind
	Algorithm string
	Calls     int64
	// MinBytes and MaxBytes bound the calls' Bytes, or their mean block where they have Counts.
	MinBytes, MaxBytes int64
}

// A Selector plans the collective operations of one run.
type Selector struct {
	rules               rules
	forced              [kinds]algorithm
	ranks, ranksPerNode int
	uses                [kinds][algorithms]Use
	// hierarchical remembers that property of lists of members.
	hierarchical map[memberList]bool
}

// A memberList identifies a slice of members.
type memberList struct {
	first *int32
	size  int
}

// NewSelector returns a selector for a world of so many ranks, with ranksPerNode on each node, or 0 if it is no
// cluster. The overrides, from operation to algorithm, go before the library's rules.
func NewSelector(library string, overrides map[string]string, ranks, ranksPerNode int) (*Selector, error) {
	s := &Selector{
		rules: libraries[cmp.Or(library, DefaultLibrary)], ranks: ranks, ranksPerNode: cmp.Or(ranksPerNode, ranks),
		hierarchical: map[memberList]bool{},
	}
	if s.rules == nil {
		return nil, models.InputErrorf("unknown MPI library %s: choose from %s",
			excerpt.Quote(library), strings.Join(Libraries(), ", "))
	}
	var err error
	s.forced, err = resolve(overrides)
	return s, err
}

// Plan fills the plan with a world rank's steps. The call must stay as it is until the last has been taken.
func (s *Selector) Plan(plan *Plan, rank int, c *Call) error {
	g := group{plan: plan, size: s.ranks, rank: rank}
	if c.Members == nil {
		c.Rank = rank
	} else {
		g.size, g.rank, g.world = len(c.Members), c.Rank, func(i int) int { return int(c.Members[i]) }
	}
	if err := c.check(g.size); err != nil {
		return err
	}
	if own := g.worldRank(g.rank); own != rank {
		return models.InputErrorf("%v takes the caller for member %d, which is rank %d", c.Kind, g.rank, own)
	}
	q := query{kind: c.Kind, ranks: g.size, bytes: c.Bytes, hierarchical: s.isHierarchical(c.Members)}
	switch c.Kind {
	case Barrier:
		c.Bytes, q.bytes = 0, 0
	case Allgatherv, ReduceScatter:
		q.bytes = blocksOf(c, g.size).total / int64(g.size)
	default:
	}
	chosen := choice{algorithm: s.forced[c.Kind]}
	if chosen.algorithm == byRules {
		chosen = s.rules(q)
	}
	*plan = Plan{steps: plan.steps[:0], loops: plan.loops[:0]}
	s.count(q, s.plan(g, c, chosen))
	plan.end, plan.nextRound = len(plan.steps), len(plan.steps)
	return nil
}

// plan returns the algorithm that it used: where the chosen one cannot serve the group, the libraries' substitute.
func (s *Selector) plan(g group, c *Call, chosen choice) algorithm {
	a := chosen.algorithm
	switch {
	case a == nodeAware:
		s.nodeAware(g, c)
		return a
	case a == doubling && (c.Kind == Allgather || c.Kind == Allgatherv) && !isPowerOfTwo(g.size):
		a = bruck
	case a == neighbour && g.size%2 == 1:
		a = ring
	case a == scatterAllgather && !isPowerOfTwo(g.size):
		a = scatterRing
	}
	c.segment = chosen.segment
	table[c.Kind][a](g, c)
	return a
}

func (s *Selector) isHierarchical(members []int32) bool {
	if s.ranksPerNode == 1 || s.ranksPerNode >= s.ranks {
		return false
	}
	if members == nil {
		return true
	}
	// A program may make communicators without end.
	const remembered = 1 << 12
	list := memberList{&members[0], len(members)}
	answer, known := s.hierarchical[list]
	if !known {
		nodes := make([]int32, len(members))
		for i, member := range members {
			nodes[i] = member / int32(s.ranksPerNode)
		}
		slices.Sort(nodes)
		spanned := len(slices.Compact(nodes))
		if answer = 1 < spanned && spanned < len(members); len(s.hierarchical) == remembered {
			clear(s.hierarchical)
		}
		s.hierarchical[list] = answer
	}
	return answer
}

func (s *Selector) count(q query, a algorithm) {
	use := &s.uses[q.kind][a]
	if use.Calls == 0 {
		*use = Use{Kind: q.kind, Algorithm: algorithmNames[a], MinBytes: q.bytes}
	}
	use.Calls, use.MinBytes, use.MaxBytes = use.Calls+1, min(use.MinBytes, q.bytes), max(use.MaxBytes, q.bytes)
}

// Uses returns the choices that have been made, by operation.
func (s *Selector) Uses() (uses []Use) {
	for kind := range s.uses {
		for _, use := range s.uses[kind] {
			if use.Calls > 0 {
				uses = append(uses, use)
			}
		}
	}
	return uses
}
