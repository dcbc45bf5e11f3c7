package engine

// A lane holds the events that wait for the same processor and interface in the same way. Only its oldest, the leader,
// stays on the agenda; if all did, a rank with n of them ready would put each back up to n times.
type lane struct {
	// leader is an event's order, or 0.
	leader uint64
	behind *Queue[action]
}

// admit reports whether an event can happen now, given its earliest time. If not, it waits and keeps its order.
func (w *world) admit(l *lane, event Event[action], earliest Time) bool {
	switch {
	case earliest <= event.At:
		if l.leader == event.Order {
			if l.leader = 0; l.behind != nil && l.behind.Len() > 0 {
				w.lead(l, l.behind.Pop(), event.At)
			}
		}
		return true
	case l.leader == 0 || event.Order <= l.leader:
		w.lead(l, event, earliest)
	default:
		if l.behind == nil {
			l.behind = new(Queue[action])
		}
		event.At = 0
		l.behind.Push(event)
	}
	return false
}

func (w *world) lead(l *lane, event Event[action], at Time) {
	l.leader, event.At = event.Order, at
	w.events.Push(event)
}
