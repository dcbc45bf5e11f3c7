package mpascal

import "container/heap"

// Poll takes in the messages that have arrived. In virtual time it returns only when the other ranks have caught up,
// so that what the process does next to shared memory happens in order.
func (p *Process) Poll() {
	m := p.program
	if m.poll(); len(m.sleepers.queue) > 0 {
		m.ringAlarms(m.ep.Now())
	}
}

// Rivals returns the number of other processes on the rank that are ready to run.
func (p *Process) Rivals() int { return p.program.ready.Len() }

// Yield ends the process's time slice: the others that are ready run first.
func (p *Process) Yield() {
	p.program.ready.Push(p)
	p.giveWay()
}

// Sleep lets a duration pass on the endpoint's clock, and leaves the rank to others. A rank whose processes all sleep
// or wait notices a message after a tick, or after 1/64 of the time for which it has been idle.
func (p *Process) Sleep(duration, tick float64) {
	s := &p.program.sleepers
	s.serial, s.tick = s.serial+1, tick
	heap.Push(s, sleeper{p.program.ep.Now() + duration, s.serial, p})
	p.wait(alarm)
}

// doze waits for a process to become ready. No endpoint can wait for a message and a time at once.
func (m *Program) doze() {
	const lag = 64
	s := &m.sleepers
	for since := m.ep.Now(); m.running; {
		m.poll()
		now := m.ep.Now()
		if m.ringAlarms(now); m.ready.Len() > 0 {
			return
		}
		m.ep.Pause(min(s.queue[0].until-now, max(s.tick, (now-since)/lag)))
	}
}

func (m *Program) ringAlarms(now float64) {
	// Virtual time is rounded, so that the last sliver of a sleep might never pass.
	s := &m.sleepers
	for sliver := s.tick/1000 + now*1e-15; len(s.queue) > 0 && s.queue[0].until <= now+sliver; {
		heap.Pop(s).(sleeper).process.wake(alarm)
	}
}

type sleeper struct {
	until   float64
	serial  uint64
	process *Process
}

// sleepers is a heap, by the time of waking.
type sleepers struct {
	queue  []sleeper
	serial uint64
	tick   float64
}

func (s *sleepers) Len() int      { return len(s.queue) }
func (s *sleepers) Swap(i, j int) { s.queue[i], s.queue[j] = s.queue[j], s.queue[i] }
func (s *sleepers) Push(x any)    { s.queue = append(s.queue, x.(sleeper)) }

func (s *sleepers) Less(i, j int) bool {
	a, b := s.queue[i], s.queue[j]
	return a.until < b.until || a.until == b.until && a.serial < b.serial
}

func (s *sleepers) Pop() any {
	last := s.queue[len(s.queue)-1]
	s.queue = s.queue[:len(s.queue)-1]
	return last
}
