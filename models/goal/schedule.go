// Package goal reads, writes and prices schedules in GOAL, the Group Operation Assembly Language of Hoefler, Siebert
// and Lumsdaine (2009), as LogGOPSim does.
package goal

import (
	"bufio"
	"fmt"
	"io"
)

// Limits on a schedule.
const (
	maxRanks = 1 << 20
	// maxStatements bounds the operations and dependencies together.
	maxStatements = 1 << 26
	maxFileBytes  = 2 << 30
	// maxUnits bounds the ranks times the processors times the cards of each.
	maxUnits = 1 << 22
)

// A Kind is what an operation does. Operations that become ready together start in this order.
type Kind uint8

// The kinds of operation.
const (
	Send Kind = iota
	Receive
	Calc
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
type Schedule struct {
	ranks        int
	operations   list[operation]
	dependencies list[dependency]
}

type operation struct {
	Operation
	// line is the operation's place in the file that it came from, or 0.
	line int32
}

type dependency struct {
	waiter, awaited ID
	// started means that the waiter needs only the start of the other.
	started bool
}

// New returns a schedule of so many ranks, with no operations.
func New(ranks int) *Schedule { return &Schedule{ranks: ranks} }

// Ranks returns the number of ranks.
func (s *Schedule) Ranks() int { return s.ranks }

// Add adds an operation, whose rank and peer must be in range.
func (s *Schedule) Add(o Operation) ID { return ID(s.operations.add(operation{Operation: o})) }

// Require makes an operation wait for the end of another of the same rank, or only until that has started.
func (s *Schedule) Require(waiter, awaited ID, started bool) {
	s.dependencies.add(dependency{waiter, awaited, started})
}

func (s *Schedule) operation(id ID) *operation { return s.operations.at(int(id)) }

// describe names an operation in an error.
func (s *Schedule) describe(id ID) string {
	o := s.operation(id)
	if o.line == 0 {
		return fmt.Sprintf("rank %d's %q", o.Rank, o)
	}
	return fmt.Sprintf("rank %d's %q on line %d", o.Rank, o, o.line)
}

// Write writes the schedule as GOAL text.
func (s *Schedule) Write(w io.Writer) error {
	labels := make([]int, s.operations.len)
	operations := make([][]ID, s.ranks)
	for id := range ID(s.operations.len) {
		rank := s.operation(id).Rank
		operations[rank] = append(operations[rank], id)
		labels[id] = len(operations[rank])
	}
	dependencies := make([][]*dependency, s.ranks)
	for i := range s.dependencies.len {
		d := s.dependencies.at(i)
		rank := s.operation(d.waiter).Rank
		dependencies[rank] = append(dependencies[rank], d)
	}

	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "num_ranks %d\n", s.ranks)
	for rank := range s.ranks {
		fmt.Fprintf(out, "\nrank %d {\n", rank)
		for _, id := range operations[rank] {
			fmt.Fprintf(out, "l%d: %v\n", labels[id], s.operation(id))
		}
		for _, d := range dependencies[rank] {
			verb := "requires"
			if d.started {
				verb = "irequires"
			}
			fmt.Fprintf(out, "l%d %s l%d\n", labels[d.waiter], verb, labels[d.awaited])
		}
		fmt.Fprintln(out, "}")
	}
	return out.Flush()
}

// A list grows in chunks, so that millions of items are never copied.
type list[T any] struct {
	chunks []*[chunkItems]T
	len    int
}

const chunkItems = 1 << 12

func (l *list[T]) at(i int) *T { return &l.chunks[uint(i)/chunkItems][uint(i)%chunkItems] }

// add returns the item's index.
func (l *list[T]) add(item T) int {
	if l.len%chunkItems == 0 {
		l.chunks = append(l.chunks, new([chunkItems]T))
	}
	*l.at(l.len) = item
	l.len++
	return l.len - 1
}
