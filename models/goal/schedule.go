// Package goal reads, writes and prices schedules in GOAL, the Group Operation Assembly Language of Hoefler, Siebert
// and Lumsdaine (2009), as LogGOPSim does.
package goal

import (
	"bufio"
	"fmt"
	"io"

	"github.com/gongbench/gong/models/engine"
)

// Limits on a schedule.
const (
	maxRanks = engine.MaxReplayRanks
	// maxStatements bounds the operations and dependencies together.
	maxStatements = 1 << 26
	maxFileBytes  = 2 << 30
)

// A Kind is what an operation does. Operations that become ready together start in this order.
type Kind uint8

// The kinds of operation.
const (
	Send    = Kind(engine.SendTask)
	Receive = Kind(engine.ReceiveTask)
	Calc    = Kind(engine.CalcTask)
)

// Any is the wildcard for a receive's peer or tag.
const Any = -1

// An Operation is one statement of a rank.
type Operation struct {
	// Size is a message's bytes, or a calc's duration.
	Size int64
	Tag  int64
	// Rank performs the operation, and Peer is the other end of its message.
	Rank, Peer int32
	Kind       Kind
	// CPU and NIC number the rank's processor and network card.
	CPU, NIC uint8
}

func (o Operation) String() string {
	var text string
	switch o.Kind {
	case Send:
		text = fmt.Sprintf("send %db to %d tag %d", o.Size, o.Peer, o.Tag)
	case Receive:
		text = fmt.Sprintf("recv %db from %d tag %d", o.Size, o.Peer, o.Tag)
	default:
		text = fmt.Sprintf("calc %d", o.Size)
	}
	if o.CPU != 0 {
		text += fmt.Sprintf(" cpu %d", o.CPU)
	}
	if o.NIC != 0 {
		text += fmt.Sprintf(" nic %d", o.NIC)
	}
	return text
}

// An ID names an operation in its schedule.
type ID int32

// A Schedule is a graph of operations for each rank.
type Schedule struct{ graph engine.Graph }

// New returns a schedule of so many ranks, with no operations.
func New(ranks int) *Schedule { return &Schedule{engine.Graph{Ranks: ranks}} }

// Ranks returns the number of ranks.
func (s *Schedule) Ranks() int { return s.graph.Ranks }

// Add adds an operation, whose rank and peer must be in range.
func (s *Schedule) Add(o Operation) ID { return s.add(o, 0) }

// add notes the line of the file that the operation came from.
func (s *Schedule) add(o Operation, line int32) ID {
	return ID(s.graph.Add(engine.Task{
		Size: o.Size, Tag: o.Tag, Rank: o.Rank, Peer: o.Peer, Line: line,
		Kind: engine.TaskKind(o.Kind), CPU: o.CPU, NIC: o.NIC,
	}))
}

// Require makes an operation wait for the end of another of the same rank, or only until that has started.
func (s *Schedule) Require(waiter, awaited ID, started bool) {
	s.graph.Require(engine.Dependency{Waiter: engine.TaskID(waiter), Awaited: engine.TaskID(awaited), Started: started})
}

func (s *Schedule) operation(id engine.TaskID) Operation {
	t := s.graph.Task(id)
	return Operation{Size: t.Size, Tag: t.Tag, Rank: t.Rank, Peer: t.Peer, Kind: Kind(t.Kind), CPU: t.CPU, NIC: t.NIC}
}

// Write writes the schedule as GOAL text.
func (s *Schedule) Write(w io.Writer) error {
	tasks, edges := s.graph.Size()
	labels := make([]int, tasks)
	operations := make([][]engine.TaskID, s.Ranks())
	for id := range engine.TaskID(tasks) {
		rank := s.operation(id).Rank
		operations[rank] = append(operations[rank], id)
		labels[id] = len(operations[rank])
	}
	dependencies := make([][]engine.Dependency, s.Ranks())
	for i := range edges {
		d := s.graph.Dependency(i)
		rank := s.operation(d.Waiter).Rank
		dependencies[rank] = append(dependencies[rank], d)
	}

	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "num_ranks %d\n", s.Ranks())
	for rank := range s.Ranks() {
		fmt.Fprintf(out, "\nrank %d {\n", rank)
		for _, id := range operations[rank] {
			fmt.Fprintf(out, "l%d: %v\n", labels[id], s.operation(id))
		}
		for _, d := range dependencies[rank] {
			verb := "requires"
			if d.Started {
				verb = "irequires"
			}
			fmt.Fprintf(out, "l%d %s l%d\n", labels[d.Waiter], verb, labels[d.Awaited])
		}
		fmt.Fprintln(out, "}")
	}
	return out.Flush()
}
