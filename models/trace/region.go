package trace

import "github.com/gongbench/gong/models"

// An entry is an event of the timed region.
type entry struct {
	*Event
	// message numbers the message of a Send or a Receive from 1, if the region has both its ends, and is otherwise 0.
	message int
	// load is that message's.
	load models.Load
}

// bounds returns the part of a rank's events that is timed: all of them, if it marks no region.
func bounds(events []Event) (first, end int) {
	end = len(events)
	for i, e := range events {
		switch {
		case e.Op == Mark && e.Label == models.RegionStart:
			first, end = i, len(events)
		case e.Op == Mark && e.Label == models.RegionStop:
			end = i + 1
		}
	}
	return first, end
}

// region returns each rank's timed events, with the two ends of each message matched.
func (t *Trace) region() [][]entry {
	type pair struct{ from, to int }
	region, firsts := make([][]entry, len(t.Ranks)), make([]int, len(t.Ranks))
	for rank, events := range t.Ranks {
		first, end := bounds(events)
		region[rank], firsts[rank] = make([]entry, end-first), first
		for i := range region[rank] {
			region[rank][i].Event = &events[first+i]
		}
	}
	// each visits all events of one kind, with their entries, which are nil outside the region.
	each := func(op Op, visit func(rank, peer int, e *entry)) {
		for rank, events := range t.Ranks {
			for i := range events {
				if at := i - firsts[rank]; events[i].Op == op && at >= 0 && at < len(region[rank]) {
					visit(rank, events[i].Peer, &region[rank][at])
				} else if events[i].Op == op {
					visit(rank, events[i].Peer, nil)
				}
			}
		}
	}
	unread, messages := map[pair][]*entry{}, 0
	each(Send, func(from, to int, send *entry) { unread[pair{from, to}] = append(unread[pair{from, to}], send) })
	each(Receive, func(to, from int, receive *entry) {
		sends := unread[pair{from, to}]
		if len(sends) == 0 {
			return
		}
		unread[pair{from, to}] = sends[1:]
		if send := sends[0]; send != nil && receive != nil {
			messages++
			send.message, send.load = messages, send.Load
			receive.message, receive.load = messages, send.Load
		}
	})
	return region
}
