package machine

import (
	"slices"

	mp "github.com/gongbench/gong/runners/mpascal"
)

// A moment is a vector clock. It stands for everything that one process has done so far, and all that it knows to have
// happened before. The part that it learnt from others never changes, and so is shared between moments.
type moment struct {
	known []uint32
	epoch
}

// An epoch is a count of one lane's synchronisations. A lane is a process, and after its end a child of the process
// that waited for it, which keeps the clocks as short as the most processes that are alive at once.
type epoch struct{ lane, count uint32 }

func (m *moment) follows(e epoch) bool {
	return e.lane == m.lane || int(e.lane) < len(m.known) && m.known[e.lane] >= e.count
}

// learn makes the moment follow the others.
func (m *moment) learn(others ...moment) {
	known, copied := m.known, false
	var merged []uint32
	for _, other := range others {
		if len(other.known) > 0 && !sameSlice(other.known, merged) && !sameSlice(other.known, m.known) {
			for lane, count := range other.known {
				known, copied = raise(known, copied, epoch{uint32(lane), count})
			}
			merged = other.known
		}
		known, copied = raise(known, copied, other.epoch)
	}
	m.known = known
}

func sameSlice(a, b []uint32) bool { return len(a) == len(b) && &a[0] == &b[0] }

// raise copies the counts before it first changes them.
func raise(known []uint32, copied bool, e epoch) ([]uint32, bool) {
	if e.count == 0 || int(e.lane) < len(known) && known[e.lane] >= e.count {
		return known, copied
	}
	if !copied {
		known = slices.Clone(known)
	}
	known = append(known, make([]uint32, max(0, int(e.lane)+1-len(known)))...)
	known[e.lane] = e.count
	return known, true
}

// A history is what the race detector knows of one process.
type history struct {
	*detector
	moment
	name *string
	// siblings is told of its end, and forked of the ends of the children that it forks.
	siblings *brood
	forked   brood
	// spare has the lanes of the descendants that it has waited for.
	spare []epoch
	// accessed says that it has used a variable since it last bore a child.
	accessed bool
}

// A brood is the children of one FORALL, or all that one process forks.
type brood struct{ ended []*history }

// publish returns the present moment, for another process to learn, and starts the next.
func (h *history) publish() moment {
	m := h.moment
	h.count++
	return m
}

// bear makes the history of a child, and returns the ticket by which the child finds it.
func (h *history) bear(siblings *brood) int64 {
	child := &history{detector: h.detector, siblings: siblings}
	if siblings == nil {
		child.siblings = &h.forked
	}
	if last := len(h.spare) - 1; last >= 0 {
		child.epoch, h.spare = h.spare[last], h.spare[:last]
	} else {
		h.lanes++
		child.lane = h.lanes
	}
	child.count++
	// Children born with no access between them share one clock.
	if h.accessed || !h.knowsItself() {
		h.learn(h.publish())
		h.accessed = false
	}
	child.known = h.known
	h.tickets++
	h.unborn[h.tickets] = child
	return h.tickets
}

func (h *history) knowsItself() bool {
	return int(h.lane) < len(h.known) && h.known[h.lane]+1 == h.count
}

func (h *history) end() {
	if h.siblings != nil {
		h.siblings.ended = append(h.siblings.ended, h)
	}
}

func (h *history) join() {
	h.bury(h.forked.ended[0])
	h.forked.ended = h.forked.ended[1:]
}

func (h *history) bury(children ...*history) {
	var ends []moment
	for _, child := range children {
		ends, h.spare = append(ends, child.moment), append(append(h.spare, child.spare...), child.epoch)
	}
	h.learn(ends...)
}

func (h *history) write(channel mp.Number) { h.items[channel] = append(h.items[channel], h.publish()) }

// read learns from the writer of a channel's first item.
func (h *history) read(channel mp.Number, removes bool) {
	items := h.items[channel]
	if h.learn(items[0]); removes && len(items) == 1 {
		delete(h.items, channel)
	} else if removes {
		h.items[channel] = items[1:]
	}
}

func (h *history) lock(spinlock mp.Number, opens bool) {
	if opens {
		h.locks[spinlock] = h.publish()
	} else {
		h.learn(h.locks[spinlock])
	}
}
