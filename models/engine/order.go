package engine

// recentMessages has a rank's latest message to each destination. One that has been taken no longer matters, and its
// memory may have been used again.
type recentMessages struct {
	few  []recentMessage
	many map[int32]*message
}

type recentMessage struct {
	to      int32
	message *message
}

const fewDestinations = 8

// keepOrder sees to it that a new message does not overtake the previous one between the same ranks.
func (w *world) keepOrder(m *message) {
	switch previous := w.recent[m.source].swap(m); {
	case previous == m || !previous.goes(m.source, m.to):
	case !previous.announced:
		previous.follower, m.behind = m, true
	case previous.superstep == w.superstep:
		m.noticed = previous.noticed
	}
}

// goes reports whether the message is in use between two ranks.
func (m *message) goes(from, to int32) bool {
	return m != nil && m.order != 0 && m.source == from && m.to == to
}

// swap makes a message the latest to its destination, and returns the one that was.
func (r *recentMessages) swap(m *message) (previous *message) {
	for i := range r.few {
		if entry := &r.few[i]; entry.to == m.to {
			previous, entry.message = entry.message, m
			return previous
		}
	}
	if r.many != nil {
		if previous = r.many[m.to]; previous != nil {
			r.many[m.to] = m
			return previous
		}
	}
	for i, entry := range r.few {
		if !entry.message.goes(m.source, entry.to) {
			r.few[i] = recentMessage{m.to, m}
			return nil
		}
	}
	switch {
	case len(r.few) < fewDestinations:
		r.few = append(r.few, recentMessage{m.to, m})
	case r.many == nil:
		r.many = map[int32]*message{m.to: m}
	default:
		r.many[m.to] = m
	}
	return nil
}
