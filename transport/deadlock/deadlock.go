// Package deadlock detects that every rank is waiting or has ended, with no message in flight that could wake one.
//
// Each rank counts its waits and its messages. If two surveys in a row find every rank in the same wait, there was a
// moment between them at which all were waiting at once, and the counts say whether anything can end a wait. No clock
// is involved, so neither link delay nor a loaded machine can cause a false alarm.
package deadlock

import (
	"slices"
	"sync"

	"github.com/gongbench/gong/transport"
)

// pageSize is how many destinations share one page of counters. Pages made on first use keep memory below p².
const pageSize = 64

// A Watched is an endpoint whose waits can be surveyed.
type Watched struct {
	transport.Endpoint
	// running is held by the rank except while it waits; whoever else gets it may read the fields below.
	running  sync.Mutex
	state    State
	barriers uint32
	received uint32
	sent     []*[pageSize]uint32
	explain  func() string
	// Ranks of one process must not share a cache line.
	_ [64]byte
}

// Watch wraps an endpoint. Call End when the rank's program has returned.
func Watch(ep transport.Endpoint) *Watched {
	w := &Watched{Endpoint: ep, sent: make([]*[pageSize]uint32, (ep.Size()+pageSize-1)/pageSize)}
	w.running.Lock()
	return w
}

// Send implements transport.Endpoint.
func (w *Watched) Send(to int, buffer []byte, load transport.Load) {
	w.Endpoint.Send(to, buffer, load)
	w.countSent(to)
}

// SendFrom implements transport.Direct.
func (w *Watched) SendFrom(to int, head, body []byte, load transport.Load) {
	transport.SendFrom(w.Endpoint, to, head, body, load)
	w.countSent(to)
}

// Window returns that of the watched endpoint, whose copies never wait.
func (w *Watched) Window() transport.Window { return transport.WindowOf(w.Endpoint) }

func (w *Watched) countSent(to int) {
	page := &w.sent[uint(to)/pageSize]
	if *page == nil {
		*page = new([pageSize]uint32)
	}
	(*page)[uint(to)%pageSize]++
}

// Poll implements transport.Endpoint.
func (w *Watched) Poll() (transport.Message, bool) {
	message, ok := w.Endpoint.Poll()
	if ok {
		w.received++
	}
	return message, ok
}

// Receive implements transport.Endpoint.
func (w *Watched) Receive() transport.Message {
	w.wait(Receiving)
	message := w.Endpoint.Receive()
	w.resume()
	w.received++
	return message
}

// ReceiveInto implements transport.Direct.
func (w *Watched) ReceiveInto(landing *transport.Landing) (transport.Message, bool) {
	w.wait(Receiving)
	message, landed := transport.ReceiveInto(w.Endpoint, landing)
	w.resume()
	w.received++
	return message, landed
}

// Barrier implements transport.Endpoint.
func (w *Watched) Barrier(flags uint64) uint64 {
	w.barriers++
	w.wait(AtBarrier)
	flags = w.Endpoint.Barrier(flags)
	w.resume()
	return flags
}

// Explain implements transport.Endpoint.
func (w *Watched) Explain(waiting func() string) { w.explain = waiting }

// End records that the rank's program has returned.
func (w *Watched) End() { w.wait(Ended) }

func (w *Watched) wait(state State) {
	// A rank that is being unwound out of a wait may wait again in a deferred call, without holding the lock.
	if w.state == Running {
		w.state = state
		w.running.Unlock()
	}
}

func (w *Watched) resume() {
	w.running.Lock()
	w.state = Running
}

// A Status is one rank's answer to a survey. Its counts may wrap around.
type Status struct {
	State              State
	Barriers, Received uint32
	Sent               []Count
	Explanation        string
}

// A Count is the number of messages sent to one rank.
type Count struct {
	To       int
	Messages uint32
}

// State is the Status without its counts, which on many ranks take long to list.
func (w *Watched) State() State {
	if !w.running.TryLock() {
		return Running
	}
	defer w.running.Unlock()
	return w.state
}

// Status may be called on any goroutine, and never waits. Ask it to explain only once a deadlock is certain.
func (w *Watched) Status(explain bool) Status {
	if !w.running.TryLock() {
		return Status{State: Running}
	}
	defer w.running.Unlock()
	status := Status{State: w.state, Barriers: w.barriers, Received: w.received}
	if explain {
		if w.explain != nil && w.state != Ended {
			status.Explanation = shorten(w.explain())
		}
		return status
	}
	for number, page := range w.sent {
		for i := 0; page != nil && i < pageSize; i++ {
			if page[i] != 0 {
				status.Sent = append(status.Sent, Count{number*pageSize + i, page[i]})
			}
		}
	}
	return status
}

// A Survey returns the Status of every rank, in order, or nil if it found a rank running or out of reach.
type Survey func(explain bool) []Status

// Detect returns an *Error if the ranks are deadlocked, and otherwise nil.
func Detect(survey Survey) error {
	before := survey(false)
	if !stuck(before) || !slices.EqualFunc(before, survey(false), sameWait) {
		return nil
	}
	report := new(Error)
	for rank, status := range survey(true) {
		report.Ranks = append(report.Ranks, Rank{Rank: rank, State: status.State, Explanation: status.Explanation})
	}
	if report.Ranks == nil {
		return nil
	}
	return report
}

// sameWait relies on every wait that ends changing a count or the state.
func sameWait(a, b Status) bool {
	return a.State == b.State && a.Barriers == b.Barriers && a.Received == b.Received
}

// stuck reports whether some rank waits and nothing can end any wait, if the statuses held at one moment.
func stuck(ranks []Status) bool {
	if len(ranks) == 0 {
		return false
	}
	sentTo := make([]uint32, len(ranks))
	fewestBarriers := ranks[0].Barriers
	for _, rank := range ranks {
		for _, count := range rank.Sent {
			sentTo[count.To] += count.Messages
		}
		if int32(rank.Barriers-fewestBarriers) < 0 {
			fewestBarriers = rank.Barriers
		}
	}
	waiting := false
	for i, rank := range ranks {
		switch {
		case rank.State == Running,
			rank.State == Receiving && rank.Received != sentTo[i],
			rank.State == AtBarrier && rank.Barriers == fewestBarriers:
			return false
		}
		waiting = waiting || rank.State != Ended
	}
	return waiting
}
