package engine

import (
	"fmt"
	"slices"
)

// A TaskKind is what a task does. Tasks that become ready together start in this order.
type TaskKind uint8

// The kinds of task.
const (
	SendTask TaskKind = iota
	ReceiveTask
	CalcTask
	taskKinds
)

// A Task is one operation of a graph.
type Task struct {
	// Size is a message's bytes, or a calc's duration in units of CalcUnit.
	Size int64
	Tag  int64
	// Rank performs the task, and Peer is the other end of its message. A receive's Peer and Tag may be Any.
	Rank, Peer int32
	// Line is the task's place in the file that it came from, or 0.
	Line int32
	Kind TaskKind
	// CPU and NIC number the rank's processor and network interface.
	CPU, NIC uint8
}

// A TaskID names a task in its graph: they count from 0.
type TaskID int32

// A Dependency makes a task wait for the end of another of the same rank, or only until that has started.
type Dependency struct {
	Waiter, Awaited TaskID
	Started         bool
}

// A Graph is a program in which each rank's tasks start as soon as their dependencies allow, in LogGOPSim's order.
type Graph struct {
	Ranks        int
	tasks        list[Task]
	dependencies list[Dependency]
	// lastCPU and lastNIC are the highest in use.
	lastCPU, lastNIC uint8
}

// Add adds a task, whose rank and peer must be in range.
func (g *Graph) Add(t Task) TaskID {
	g.lastCPU, g.lastNIC = max(g.lastCPU, t.CPU), max(g.lastNIC, t.NIC)
	return TaskID(g.tasks.add(t))
}

// Require adds a dependency.
func (g *Graph) Require(d Dependency) { g.dependencies.add(d) }

// Size returns the numbers of tasks and dependencies.
func (g *Graph) Size() (tasks, dependencies int) { return g.tasks.len, g.dependencies.len }

// Task returns a task.
func (g *Graph) Task(id TaskID) Task { return *g.tasks.at(int(id)) }

// Dependency returns the i-th dependency.
func (g *Graph) Dependency(i int) Dependency { return *g.dependencies.at(i) }

// A list grows in chunks, so that millions of items are never copied.
type list[T any] struct {
	chunks []*[chunkItems]T
	len    int
	// spare has chunks that are not yet in use.
	spare [][chunkItems]T
}

const chunkItems = 1 << 12

func (l *list[T]) at(i int) *T { return &l.chunks[uint(i)/chunkItems][uint(i)%chunkItems] }

// add returns the item's index.
func (l *list[T]) add(item T) int {
	if l.len%chunkItems == 0 {
		if len(l.spare) == 0 {
			const mostAtOnce = 128
			l.spare = allocate[[chunkItems]T](min(1+3*len(l.chunks), mostAtOnce))
		}
		l.chunks, l.spare = append(l.chunks, &l.spare[0]), l.spare[1:]
	}
	*l.at(l.len) = item
	l.len++
	return l.len - 1
}

// readiness tracks which of a graph's tasks are free to start.
type readiness struct {
	// A task's dependents are edges[tasks[id].first:tasks[id+1].first].
	tasks []taskState
	edges []edge
	freed []TaskID
}

// A taskState counts a task's unmet dependencies in awaiting.
type taskState struct{ first, awaiting int32 }

// An edge is twice the ID of the task that waits, plus 1 if it waits only for the start.
type edge uint32

func newReadiness(g *Graph) readiness {
	n := g.tasks.len
	r := readiness{tasks: allocate[taskState](n + 1), edges: allocate[edge](g.dependencies.len)}
	for i := range g.dependencies.len {
		d := g.dependencies.at(i)
		r.tasks[d.Awaited].first++
		r.tasks[d.Waiter].awaiting++
	}
	r.freed = make([]TaskID, 0, max(0, n-g.dependencies.len))
	for id := range n {
		r.tasks[id+1].first += r.tasks[id].first
		if r.tasks[id].awaiting == 0 {
			r.freed = append(r.freed, TaskID(id))
		}
	}
	for i := g.dependencies.len - 1; i >= 0; i-- {
		d := g.dependencies.at(i)
		e := 2 * edge(d.Waiter)
		if d.Started {
			e++
		}
		r.tasks[d.Awaited].first--
		r.edges[r.tasks[d.Awaited].first] = e
	}
	return r
}

// release meets the dependencies on a task's start, or on its end.
func (r *readiness) release(id TaskID, started bool) {
	for _, e := range r.edges[r.tasks[id].first:r.tasks[id+1].first] {
		if (e%2 == 1) == started {
			waiter := &r.tasks[e/2]
			if waiter.awaiting--; waiter.awaiting == 0 {
				r.freed = append(r.freed, TaskID(e/2))
			}
		}
	}
}

// Unfinished is the error of a graph that cannot finish.
type Unfinished struct {
	// Cycle has tasks that each require the next, and the last the first.
	Cycle []TaskID
	// Sends and Receives are unmatched, and so many other tasks are Blocked: they never start.
	Sends, Receives []TaskID
	Blocked         int
}

func (u *Unfinished) Error() string {
	return fmt.Sprintf("the graph cannot finish: %d tasks are in a cycle, %d sends and %d receives are unmatched",
		len(u.Cycle), len(u.Sends), len(u.Receives))
}

// cycle returns tasks that each require the next, and the last the first, if there are any.
func (g *Graph) cycle() []TaskID {
	// With every task taken to succeed, only those in or after a cycle are left waiting.
	r := newReadiness(g)
	for i := 0; i < len(r.freed); i++ {
		r.release(r.freed[i], true)
		r.release(r.freed[i], false)
	}
	id := TaskID(slices.IndexFunc(r.tasks, func(t taskState) bool { return t.awaiting > 0 }))
	if id < 0 {
		return nil
	}
	blocker := make([]TaskID, g.tasks.len)
	for i := range g.dependencies.len {
		if d := g.dependencies.at(i); r.tasks[d.Awaited].awaiting > 0 {
			blocker[d.Waiter] = d.Awaited
		}
	}
	var path []TaskID
	for seen := make([]bool, len(blocker)); !seen[id]; id = blocker[id] {
		seen[id], path = true, append(path, id)
	}
	return path[slices.Index(path, id):]
}
