package schedule_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gongbench/gong/runners/schedule"
)

// play follows every member's plan on symbolic values, and returns the words sent.
func play(t *testing.T, values [][]string, plan func(*schedule.Plan, int) error) (words int) {
	t.Helper()
	plans := make([]schedule.Plan, len(values))
	for me := range plans {
		if err := plan(&plans[me], me); err != nil || len(plans[me].Rounds) != len(plans[0].Rounds) {
			t.Fatalf("member %d has %d rounds, %v", me, len(plans[me].Rounds), err)
		}
	}
	for round := range plans[0].Rounds {
		sent := map[[2]int][]string{}
		for me := range plans {
			for _, s := range plans[me].Rounds[round].Sends {
				sent[[2]int{me, s.Peer}], words = slices.Clone(values[me][s.Offset:][:s.Length]), words+s.Length
			}
		}
		for me := range plans {
			r := plans[me].Rounds[round]
			for _, in := range r.Receives {
				theirs := sent[[2]int{in.Peer, me}]
				if delete(sent, [2]int{in.Peer, me}); len(theirs) != in.Length {
					t.Fatalf("round %d: %d expects %d values from %d, which sent %d", round, me, in.Length, in.Peer,
						len(theirs))
				}
				for i, value := range theirs {
					if r.Combine {
						value = "(" + values[me][in.Offset+i] + "+" + value + ")"
					}
					values[me][in.Offset+i] = value
				}
			}
		}
		if len(sent) > 0 {
			t.Fatalf("round %d: nobody receives %v", round, sent)
		}
	}
	return words
}

func symbols(p, n int, value func(member, i int) string) [][]string {
	values := make([][]string, p)
	for member := range values {
		for i := range n {
			values[member] = append(values[member], value(member, i))
		}
	}
	return values
}

func own(member, _ int) string { return fmt.Sprint(member) }

func TestTheTreeAddsInTheTranslatorsOrder(t *testing.T) {
	for p, want := range map[int]string{3: "((0+2)+1)", 5: "(((0+4)+2)+(1+3))"} {
		values := symbols(p, 1, own)
		play(t, values, func(plan *schedule.Plan, me int) error { return plan.AllReduce(schedule.Tree, me, p, 1) })
		for member, got := range values {
			if got[0] != want {
				t.Errorf("p = %d: member %d has %s, want %s", p, member, got[0], want)
			}
		}
	}
}

func TestReductionsSendTheKnownWords(t *testing.T) {
	for algorithm, want := range map[schedule.Algorithm]int{schedule.Butterfly: 384, schedule.Tree: 126, schedule.Direct: 4032} {
		if got := play(t, symbols(64, 1, own),
			func(plan *schedule.Plan, me int) error { return plan.AllReduce(algorithm, me, 64, 1) }); got != want {
			t.Errorf("%s sends %d words, want %d", algorithm, got, want)
		}
	}
}

func TestEveryValueReachesEveryMemberOnce(t *testing.T) {
	for p := 1; p <= 33; p++ {
		check := func(algorithm schedule.Algorithm, n, wantWords int, holder func(i int) int,
			plan func(*schedule.Plan, int) error) {
			values := symbols(p, n,
				func(member, i int) string { return map[bool]string{true: fmt.Sprint(i)}[member == holder(i)] })
			words := play(t, values, plan)
			for member, got := range values {
				if want := symbols(1, n, func(_, i int) string { return fmt.Sprint(i) })[0]; !slices.Equal(got, want) ||
					words != wantWords {
					t.Fatalf("%s, p = %d: member %d has %q after %d words, want all after %d", algorithm, p, member,
						got, words, wantWords)
				}
			}
		}
		for _, a := range []schedule.Algorithm{schedule.Hypercube, schedule.Direct} {
			check(a, 2*p, 2*p*(p-1), func(i int) int { return i / 2 },
				func(plan *schedule.Plan, me int) error { return plan.AllGather(a, me, p, 2) })
		}
		for _, a := range []schedule.Algorithm{schedule.OnePhase, schedule.TwoPhase} {
			check(a, 10, 10*(p-1), func(int) int { return p / 2 },
				func(plan *schedule.Plan, me int) error { return plan.Broadcast(a, me, p, 10, p/2) })
		}
	}
}

func TestTeams(t *testing.T) {
	column := schedule.Team{First: 1, Stride: 3, Size: 2}
	if member, err := column.Member(4, 6); member != 1 || err != nil {
		t.Errorf("rank 4 is member %d, %v", member, err)
	}
	for _, c := range [][2]int{{0, 6}, {2, 6}, {7, 8}, {1, 4}} {
		if _, err := column.Member(c[0], c[1]); err == nil {
			t.Errorf("rank %d of %d was let into %+v", c[0], c[1], column)
		}
	}
}
