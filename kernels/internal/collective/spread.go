package collective

import (
	"cmp"
	"slices"

	"github.com/gongbench/gong/kernels/internal/timeshare"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

// Up to everySender senders each counts; above that, someSenders stand for them. Up to everyReceiver ranks, the
// time of each is found; above that, only of those that are placed worst.
const everySender, someSenders, everyReceiver = 4096, 256, 64

// A spread is a round in which each of the first senders ranks sends to all the others, starting with the next.
type spread struct {
	*pricing
	link    *models.Link
	term    int
	senders int
	// lowest is the lowest rank that receives: 1 leaves the root out.
	lowest int
	// ready is when a rank starts the round, and words the length of its messages.
	ready func(rank int) path
	words func(rank int) float64
}

func (c *pricing) allToAll() path {
	return spread{c, c.machine.Link, 1, c.P, 0, c.local, func(int) float64 { return float64(c.N) }}.longest()
}

func (c *pricing) onePhase() path {
	return spread{c, c.machine.Link.Alone(), 1, 1, 1, c.local, func(int) float64 { return float64(c.N) }}.longest()
}

func (c *pricing) twoPhase() path {
	alone, holders := c.machine.Link.Alone(), min(c.N, c.P)
	share := func(rank int) float64 {
		_, length := schedule.Share(c.N, c.P, rank)
		return float64(length)
	}
	// handed is when the root has sent the shares of the ranks below end. The first n mod p are the longer.
	handed := func(end int) path {
		root, longer := c.local(0), max(1, min(end, c.N%c.P))
		root.add(1, 0, 0, c.sending(alone, 0, 1, longer, share(0))+c.sending(alone, 0, longer, end, share(end-1)))
		return root
	}
	ready := func(rank int) path {
		if rank == 0 {
			return handed(holders)
		} else if rank >= holders {
			return path{}
		}
		own, passage := handed(rank+1), alone.Message(c.P, 0, rank, share(rank))
		own.add(1, 0, passage.Delay, passage.Receive)
		return own
	}
	middle := alone.Message(c.P, 0, holders/2, share(holders/2))
	c.loads[1].Add(timeshare.Load{Overhead: middle.Send + middle.Receive, Wakings: 1}, float64(holders-1))
	c.loads[1].OnPath = 1
	if c.synced {
		c.loads[1].Wakings = float64(c.P)
		ready = c.afterBarrier(ready, holders, func(rank int) float64 { return alone.Message(c.P, 0, rank, share(rank)).Receive })
	}
	return spread{c, c.machine.Link, 2, holders, 1, ready, share}.longest()
}

// afterBarrier puts a barrier between the arrival of the shares and the time that their holders take to receive them.
func (c *pricing) afterBarrier(ready func(int) path, holders int, receiving func(int) float64) func(int) path {
	barrier := ready(0)
	samples, sampled := stands(holders-1, everySender, someSenders)
	for i := range samples {
		arrival := ready(1 + sampled(i))
		arrival.add(1, 0, 0, -receiving(1+sampled(i)))
		barrier.await(&arrival)
	}
	barrier.add(1, 0, 0, c.machine.Link.Barrier)
	return func(rank int) path {
		own := barrier
		if 0 < rank && rank < holders {
			own.add(1, 0, 0, receiving(rank))
		}
		return own
	}
}

// sending returns the time that a rank is busy sending so many words to each of the other ranks from first up to end.
func (c *pricing) sending(link *models.Link, from, first, end int, words float64) float64 {
	each := func(first, end int) float64 {
		if first >= end {
			return 0
		}
		return float64(end-first) * link.Message(c.P, from, (first+end)/2, words).Send
	}
	if link.Node == nil {
		return float64(max(0, end-first)) * link.Send.At(words)
	}
	node := from - from%link.RanksPerNode
	low, high := min(end, max(first, node)), min(end, max(first, node+link.RanksPerNode))
	return each(first, low) + each(low, high) + each(high, end)
}

// sent returns the time that a sender takes until it has sent to a rank.
func (s spread) sent(from, to int) float64 {
	words := s.words(from)
	if to > from {
		return s.sending(s.link, from, from+1, to+1, words)
	}
	return s.sending(s.link, from, from+1, s.P, words) + s.sending(s.link, from, s.lowest, to+1, words)
}

// free returns when a rank has sent everything.
func (s spread) free(rank int) path {
	own := s.ready(rank)
	if rank < s.senders {
		own.add(s.term, 0, 0, s.sent(rank, rank-1))
	}
	return own
}

// arrival returns when a message arrives, and the time that it takes to receive.
func (s spread) arrival(from, to int) (path, float64) {
	arrival, passage := s.ready(from), s.link.Message(s.P, from, to, s.words(from))
	arrival.add(s.term, 0, passage.Delay, s.sent(from, to))
	return arrival, passage.Receive
}

func (s spread) longest() path {
	receivers := s.worstPlaced()
	inboxes := make([][]message, len(receivers))
	var barrier path
	for i, rank := range receivers {
		inboxes[i] = s.inbox(rank)
		for _, m := range inboxes[i] {
			if s.synced && m.at > barrier.total {
				barrier, _ = s.arrival(m.from, rank)
			}
		}
	}
	barrier.add(s.term, 0, 0, s.link.Barrier)
	var longest path
	var receiving timeshare.Load
	for i, rank := range receivers {
		own := s.free(rank)
		if s.synced {
			own = barrier
		}
		receiving.Add(s.takeAll(&own, rank, inboxes[i]), float64(s.P-s.lowest)/float64(len(receivers)))
		longest.await(&own)
	}
	middle := s.senders / 2
	s.loads[s.term] = receiving
	s.loads[s.term].Add(timeshare.Load{Overhead: float64(s.senders) * s.sent(middle, middle-1), Wakings: float64(s.P - s.lowest), OnPath: 1}, 1)
	return longest
}

// worstPlaced returns the ranks at the ends and in the middle, and the one that rank 0's message reaches last.
func (s spread) worstPlaced() []int {
	samples, sampled := stands(s.P-s.lowest, everySender, someSenders)
	ranks := make([]int, samples)
	for i := range ranks {
		ranks[i] = s.lowest + sampled(i)
	}
	if s.P <= everyReceiver {
		return ranks
	}
	last, latest := s.P-1, 0.0
	for _, rank := range ranks {
		if arrival, _ := s.arrival(0, rank); rank > 0 && arrival.total > latest {
			last, latest = rank, arrival.total
		}
	}
	return slices.Compact([]int{s.lowest, s.P / 2, last, s.P - 1})
}

// A message stands for count messages, which arrive together.
type message struct {
	from               int
	count, at, receive float64
}

// inbox returns a rank's messages, in the order of their senders.
func (s spread) inbox(rank int) []message {
	others := s.senders
	if rank < s.senders {
		others--
	}
	samples, sampled := stands(others, everySender, someSenders)
	inbox := make([]message, samples)
	for i := range inbox {
		from := sampled(i)
		if from >= rank {
			from++
		}
		arrival, receive := s.arrival(from, rank)
		inbox[i] = message{from, float64(others) / float64(samples), arrival.total, receive}
	}
	return inbox
}

// takeAll extends a rank's path by receiving in the order of arrival, and adding in the order of the senders.
// In rank order, the lower ranks' values are added to each other first, and to the rank's own with the last of them.
func (s spread) takeAll(own *path, rank int, inbox []message) (load timeshare.Load) {
	byArrival := make([]int, len(inbox))
	for i := range byArrival {
		byArrival[i] = i
	}
	slices.SortStableFunc(byArrival, func(i, j int) int { return cmp.Compare(inbox[i].at, inbox[j].at) })
	received := make([]bool, len(inbox))
	for i, due := range inbox {
		for ; !received[i]; byArrival = byArrival[1:] {
			next := inbox[byArrival[0]]
			if next.at > own.total {
				*own, _ = s.arrival(next.from, rank)
			}
			own.add(s.term, 0, 0, next.count*next.receive)
			received[byArrival[0]] = true
		}
		additions := due.count
		lower := due.from < rank && !s.AddsAtOnce
		if lower && i == 0 {
			additions--
		}
		if lower && (i+1 == len(inbox) || inbox[i+1].from > rank) {
			additions++
		}
		own.add(s.term, additions*s.addition, 0, 0)
		load.Add(timeshare.Load{Compute: s.addition, Overhead: due.receive}, due.count)
	}
	return load
}
