package goal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/models"
)

// A graph tracks which operations are free to start.
type graph struct {
	// An operation's dependents are edges[first[id]:first[id+1]].
	first []int32
	edges []edge
	// awaiting counts each operation's unmet dependencies.
	awaiting []int32
	freed    []ID
}

type edge struct {
	waiter  ID
	started bool
}

func newGraph(s *Schedule) *graph {
	n := s.operations.len
	g := &graph{first: make([]int32, n+1), edges: make([]edge, s.dependencies.len), awaiting: make([]int32, n)}
	for i := range s.dependencies.len {
		d := s.dependencies.at(i)
		g.first[d.awaited]++
		g.awaiting[d.waiter]++
	}
	for id := range n {
		g.first[id+1] += g.first[id]
		if g.awaiting[id] == 0 {
			g.freed = append(g.freed, ID(id))
		}
	}
	for i := s.dependencies.len - 1; i >= 0; i-- {
		d := s.dependencies.at(i)
		g.first[d.awaited]--
		g.edges[g.first[d.awaited]] = edge{d.waiter, d.started}
	}
	return g
}

// release meets the dependencies on an operation's start, or on its end.
func (g *graph) release(id ID, started bool) {
	for _, e := range g.edges[g.first[id]:g.first[id+1]] {
		if e.started == started {
			if g.awaiting[e.waiter]--; g.awaiting[e.waiter] == 0 {
				g.freed = append(g.freed, e.waiter)
			}
		}
	}
}

// unfinished says why a run that has no more events is incomplete, if it is.
func (r *run) unfinished() error {
	var (
		unmatched [Calc][]ID
		blocked   int
	)
	for id := range ID(r.operations.len) {
		if kind := r.operation(id).Kind; r.matcher.waiting[id] {
			unmatched[kind] = append(unmatched[kind], id)
		} else if r.awaiting[id] > 0 {
			blocked++
		}
	}
	var faults []string
	if blocked > 0 {
		faults = r.appendFault(faults, "operations require each other in a cycle", r.cycle())
	}
	faults = r.appendFault(faults, "no message matches", unmatched[Receive])
	faults = r.appendFault(faults, "no receive matches", unmatched[Send])
	if blocked > 0 {
		faults = append(faults, fmt.Sprintf("operations that therefore never start: %d", blocked))
	}
	if len(faults) == 0 {
		return nil
	}
	return models.InputErrorf("the schedule cannot finish:\n  %s", strings.Join(faults, "\n  "))
}

func (s *Schedule) appendFault(faults []string, fault string, ids []ID) []string {
	const shown = 4
	if len(ids) == 0 {
		return faults
	}
	var names []string
	for _, id := range ids[:min(shown, len(ids))] {
		names = append(names, s.describe(id))
	}
	if len(ids) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(ids)-shown))
	}
	return append(faults, fault+": "+strings.Join(names, ", "))
}

// cycle returns operations that each require the next, and the last the first, if there are any.
func (s *Schedule) cycle() []ID {
	// With every operation taken to succeed, only those in or after a cycle are left waiting.
	g := newGraph(s)
	for i := 0; i < len(g.freed); i++ {
		g.release(g.freed[i], true)
		g.release(g.freed[i], false)
	}
	id := ID(slices.IndexFunc(g.awaiting, func(unmet int32) bool { return unmet > 0 }))
	if id == none {
		return nil
	}
	blocker := make([]ID, s.operations.len)
	for i := range s.dependencies.len {
		if d := s.dependencies.at(i); g.awaiting[d.awaited] > 0 {
			blocker[d.waiter] = d.awaited
		}
	}
	var path []ID
	for visited := make([]bool, len(blocker)); !visited[id]; id = blocker[id] {
		visited[id], path = true, append(path, id)
	}
	return path[slices.Index(path, id):]
}
