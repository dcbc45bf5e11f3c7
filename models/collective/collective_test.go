package collective_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/collective"
)

const block = 4096

// A member follows its plan, and notes whose data it has heard of.
type member struct {
	plan     collective.Plan
	call     collective.Call
	awaited  []int32
	waiting  bool
	ended    bool
	knows    uint64
	received int64
}

type letter struct {
	knows uint64
	bytes int64
}

// perform runs a collective among some world ranks, and fails unless every message is received.
func perform(t *testing.T, selector *collective.Selector, ranks []int32,
	call func(place int) collective.Call) []member {
	t.Helper()
	members, mail := make([]member, len(ranks)), map[[2]int32][]letter{}
	for i := range members {
		members[i].call, members[i].knows = call(i), 1<<i
		if err := selector.Plan(&members[i].plan, int(ranks[i]), &members[i].call); err != nil {
			t.Fatal(err)
		}
	}
	for moved := true; moved; {
		moved = false
		for i := range members {
			for members[i].step(ranks[i], mail) {
				moved = true
			}
		}
	}
	for i, m := range members {
		if !m.ended || len(m.awaited) > 0 {
			t.Fatalf("member %d still waits for %v", i, m.awaited)
		}
	}
	for pair, letters := range mail {
		if len(letters) > 0 {
			t.Fatalf("a message from %d to %d is never received", pair[0], pair[1])
		}
	}
	return members
}

func (m *member) step(rank int32, mail map[[2]int32][]letter) bool {
	if m.waiting && len(m.awaited) > 0 {
		pair := [2]int32{m.awaited[0], rank}
		if len(mail[pair]) == 0 {
			return false
		}
		m.knows, m.received = m.knows|mail[pair][0].knows, m.received+mail[pair][0].bytes
		m.awaited, mail[pair] = m.awaited[1:], mail[pair][1:]
		return true
	}
	step, more := m.plan.Next()
	m.ended, m.waiting = !more, step.Action == collective.Wait
	switch pair := [2]int32{rank, step.Peer}; {
	case more && step.Action == collective.Send:
		mail[pair] = append(mail[pair], letter{m.knows, step.Bytes})
	case step.Action == collective.Receive:
		m.awaited = append(m.awaited, step.Peer)
	}
	return more
}

// needs returns whose data a member's result depends on, and the bytes that it cannot get with fewer.
func needs(kind collective.Kind, size, place, root int) (knows uint64, bytes int64) {
	everyone, others := uint64(1)<<size-1, int64(size-1)
	switch kind {
	case collective.Barrier:
		return everyone, 0
	case collective.Broadcast, collective.Scatter, collective.Scatterv:
		if place != root {
			return 1 << root, block
		}
	case collective.Gather, collective.Gatherv:
		if place == root {
			return everyone, others * block
		}
	case collective.Reduce:
		if place == root {
			return everyone, min(1, others) * block
		}
	case collective.Allreduce, collective.ReduceScatter, collective.ReduceScatterBlock:
		return everyone, min(1, others) * block
	case collective.Scan, collective.Exscan:
		return 1<<place - 1, int64(min(1, place)) * block
	default:
		return everyone, others * block
	}
	return 0, 0
}

func TestEveryAlgorithmBringsEachRankItsData(t *testing.T) {
	for _, kind := range collective.Kinds() {
		for _, algorithm := range collective.Algorithms(kind) {
			t.Run(fmt.Sprint(kind, "=", algorithm), func(t *testing.T) {
				for _, size := range []int{1, 2, 3, 4, 5, 6, 7, 8, 12, 13, 16, 22} {
					checkAlgorithm(t, kind, algorithm, size, false)
					checkAlgorithm(t, kind, algorithm, size, true)
				}
			})
		}
	}
}

// checkAlgorithm uses the whole world, or else every other rank of it, backwards.
func checkAlgorithm(t *testing.T, kind collective.Kind, algorithm string, size int, subset bool) {
	t.Helper()
	world, ranks, root := size, make([]int32, size), size/3
	for i := range ranks {
		if ranks[i] = int32(i); subset {
			world, ranks[i] = 2*size, int32(2*(size-i)-1)
		}
	}
	selector, err := collective.NewSelector("", map[string]string{kind.String(): algorithm}, world, 5)
	if err != nil {
		t.Fatal(err)
	}
	counts := slices.Repeat([]int64{block}, size)
	members := perform(t, selector, ranks, func(place int) collective.Call {
		call := collective.Call{Kind: kind, Rank: place, Root: root, Bytes: block, Counts: counts,
			ReceiveCounts: counts}
		if subset {
			call.Members = ranks
		}
		return call
	})
	for place, m := range members {
		if knows, bytes := needs(kind, size, place, root); m.knows&knows != knows || m.received < bytes {
			t.Errorf("member %d of %d heard of %b in %d bytes, but needs %b and %d", place, size, m.knows, m.received,
				knows, bytes)
		}
	}
}

func TestLibrariesChooseByTheirRules(t *testing.T) {
	for _, c := range []struct {
		library        string
		kind           collective.Kind
		ranks, perNode int
		bytes          int64
		want           string
	}{
		{"openmpi", collective.Allreduce, 64, 0, 256<<10 - 1, "recursive-doubling"},
		{"openmpi", collective.Allreduce, 64, 0, 256 << 10, "rabenseifner"},
		{"openmpi", collective.Alltoall, 64, 0, 8, "bruck"},
		{"openmpi", collective.Alltoall, 64, 0, 1 << 20, "pairwise"},
		{"openmpi", collective.Allgather, 12, 0, 8, "bruck"},
		{"openmpi", collective.Broadcast, 16, 0, 1 << 20, "scatter-allgather"},
		{"openmpi3", collective.Allreduce, 64, 0, 9999, "recursive-doubling"},
		{"openmpi3", collective.Allreduce, 64, 0, 10000, "ring"},
		{"openmpi3", collective.Allgather, 64, 0, 1024, "neighbor-exchange"},
		{"openmpi3", collective.Allgather, 63, 0, 1024, "ring"},
		{"mpich", collective.Broadcast, 16, 0, 12288, "binomial"},
		{"mpich", collective.Broadcast, 16, 0, 12289, "scatter-allgather"},
		{"mpich", collective.Allreduce, 64, 32, 8, "node-aware"},
		{"mpich", collective.Allreduce, 32, 32, 8, "recursive-doubling"},
	} {
		selector, err := collective.NewSelector(c.library, nil, c.ranks, c.perNode)
		if err == nil {
			err = selector.Plan(new(collective.Plan), 0, &collective.Call{Kind: c.kind, Bytes: c.bytes})
		}
		if uses := selector.Uses(); err != nil || len(uses) != 1 || uses[0].Algorithm != c.want {
			t.Errorf("%+v: got %+v, %v", c, uses, err)
		}
	}
}

func TestRulesNameOnlyAlgorithmsThatExist(t *testing.T) {
	for _, library := range collective.Libraries() {
		for ranks := 1; ranks < 9000; ranks += 1 + ranks/2 {
			selector, _ := collective.NewSelector(library, nil, ranks, 8)
			for bytes := int64(0); bytes < 1<<24; bytes += 1 + bytes {
				counts := slices.Repeat([]int64{bytes}, ranks)
				for _, kind := range collective.Kinds() {
					call := collective.Call{Kind: kind, Bytes: bytes, Counts: counts, ReceiveCounts: counts}
					if err := selector.Plan(new(collective.Plan), ranks-1, &call); err != nil {
						t.Fatal(err)
					}
				}
			}
		}
	}
}

func TestOverrides(t *testing.T) {
	got, err := collective.ParseOverrides([]string{"MPI_Allreduce = Binomial", "ring"})
	if err != nil || got["allreduce"] != "binomial" || got["allgather"] != "ring" || got["bcast"] != "" {
		t.Errorf("got %v, %v", got, err)
	}
	for choice, want := range map[string]string{
		"quick": "unknown algorithm", "sum=ring": "unknown collective", "bcast=bruck": "bcast has no algorithm",
	} {
		if _, err := collective.ParseOverrides([]string{choice}); !models.IsInputError(err) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", choice, err, want)
		}
	}
}
