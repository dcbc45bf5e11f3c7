package bsp

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

type area struct {
	process   *Process
	slot      uint32
	memory    []byte
	valueSize int
	site      string
	// lengths lets a put be checked where it is made; shortest spares most puts the search.
	lengths        []run
	shortest       int
	usable, popped bool
}

// A run says that the ranks from pid up to the next run registered so many values.
type run struct{ pid, length int }

func (a *area) lengthOn(pid int) int {
	return a.lengths[sort.Search(len(a.lengths), func(i int) bool { return a.lengths[i].pid > pid })-1].length
}

// A registry is the same on every rank, slot for slot.
type registry struct {
	areas     []*area
	freeSlots []uint32
	changes   []change
}

// A change is a collective declaration that takes effect at the next sync.
type change struct {
	what      string
	slot      uint32
	valueSize int
	length    int
	site      string
}

const (
	pushed   = "registration"
	popped   = "pop"
	declared = "queue"
)

func (c change) String() string {
	if c.what == "" {
		return "nothing"
	}
	return fmt.Sprintf("a %s of %d-byte values at %s", c.what, c.valueSize, c.site)
}

func (b *Process) push(memory []byte, valueSize int) *area {
	a := &area{process: b, slot: uint32(len(b.areas)), memory: memory, valueSize: valueSize, site: plain.Site()}
	if last := len(b.freeSlots) - 1; last >= 0 {
		a.slot, b.freeSlots = b.freeSlots[last], b.freeSlots[:last]
		b.areas[a.slot] = a
	} else {
		b.areas = append(b.areas, a)
	}
	b.changes = append(b.changes, change{pushed, a.slot, valueSize, len(memory) / valueSize, a.site})
	return a
}

func (b *Process) pop(a *area) {
	if a.popped {
		b.Abort(fmt.Errorf("the area registered at %s is popped twice", a.site))
	}
	a.popped = true
	b.changes = append(b.changes, change{what: popped, slot: a.slot, valueSize: a.valueSize, site: plain.Site()})
}

// agreeOnRegistrations has rank 0 compare all ranks' changes and publish the lengths, in 2p messages rather than p².
func (b *Process) agreeOnRegistrations() {
	// Ranks may pop in different orders.
	slices.SortFunc(b.changes, func(x, y change) int { return cmp.Or(cmp.Compare(y.what, x.what), cmp.Compare(x.slot, y.slot)) })
	tellValue(b, 0, registrations, b.changes)
	if b.pid == 0 {
		table := b.tabulate(awaitValues[[]change](b, registrations, b.nprocs))
		for to := range b.nprocs {
			tellValue(b, to, sizeTable, table)
		}
	}
	for i, lengths := range awaitValues[[][]run](b, sizeTable, 1)[0] {
		switch c := b.changes[i]; c.what {
		case pushed:
			a := b.areas[c.slot]
			a.usable, a.lengths = true, lengths
			a.shortest = slices.MinFunc(lengths, func(x, y run) int { return cmp.Compare(x.length, y.length) }).length
		case popped:
			b.areas[c.slot].usable, b.areas[c.slot].memory = false, nil
			b.areas[c.slot], b.freeSlots = nil, append(b.freeSlots, c.slot)
		}
	}
	b.changes = b.changes[:0]
}

func (b *Process) tabulate(everyones [][]change) [][]run {
	table := make([][]run, len(b.changes))
	for pid, changes := range everyones {
		for i := range max(len(changes), len(b.changes)) {
			mine, theirs := changeAt(b.changes, i), changeAt(changes, i)
			if mine.what != theirs.what || mine.slot != theirs.slot || mine.valueSize != theirs.valueSize {
				b.Abort(fmt.Errorf("unequal registrations: pid 0 has %v where pid %d has %v", mine, pid, theirs))
			}
			if pid == 0 || table[i][len(table[i])-1].length != theirs.length {
				table[i] = append(table[i], run{pid, theirs.length})
			}
		}
	}
	return table
}

func changeAt(changes []change, i int) change {
	if i < len(changes) {
		return changes[i]
	}
	return change{}
}

func tellValue[T any](b *Process, to int, c content, value T) {
	body := plain.Append(nil, &value)
	buffer := b.newMessage(c, len(body))
	copy(buffer[envelopeSize:], body)
	b.tell(to, buffer, transport.Load{Kind: transport.Bookkeeping})
}

func awaitValues[T any](b *Process, c content, count int) []T {
	values := make([]T, count)
	for i, m := range b.await(c, count, nil) {
		values[i], _ = plain.Take[T](m.Bytes[envelopeSize:])
		b.ep.Release(m.Bytes)
	}
	return values
}
