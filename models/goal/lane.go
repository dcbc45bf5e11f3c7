package goal

import "github.com/gongbench/gong/models/engine"

// A lane holds the tasks that wait for the same processor and card in the same way. Only its oldest, the leader,
// stays among the events; if all did, a rank with n tasks ready would put each back up to n times.
type lane struct {
	// leader is an event's order, or 0.
	leader uint64
	behind *engine.Queue[task]
}

// A processor and a card have a lane for each kind of operation. Receives never wait, so arrivals take theirs.
const lanesPerUnit = 3

func (r *run) lane(t task, o *operation) *lane {
	rank, kind := o.Rank, o.Kind
	if t.arrival {
		rank, kind = o.Peer, Receive
	}
	return &r.lanes[((int(rank)*r.cpus+int(o.CPU))*r.nics+int(o.NIC))*lanesPerUnit+int(kind)]
}

// admit reports whether an event can happen now. If not, it waits and keeps its order.
func (r *run) admit(event engine.Event[task]) bool {
	o := r.operation(event.What.id)
	if o.Kind == Receive {
		return true
	}
	l, earliest := r.lane(event.What, o), r.earliest(event.What, o)
	switch {
	case earliest <= event.At:
		if l.leader == event.Order {
			if l.leader = 0; l.behind != nil && l.behind.Len() > 0 {
				r.lead(l, l.behind.Pop(), event.At)
			}
		}
		return true
	case l.leader == 0 || event.Order <= l.leader:
		r.lead(l, event, earliest)
	default:
		if l.behind == nil {
			l.behind = new(engine.Queue[task])
		}
		event.At = 0
		l.behind.Push(event)
	}
	return false
}

func (r *run) lead(l *lane, event engine.Event[task], at engine.Time) {
	l.leader, event.At = event.Order, at
	r.events.Push(event)
}
