package mpascal

import (
	"errors"
	"fmt"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

// A processID is the creating rank above that rank's count of creations, and so is known before the process exists.
type processID uint64

func (m *Program) newID() processID {
	m.serial++
	return processID(m.rank)<<32 | processID(m.serial)
}

// A Process is one activation of a procedure. Only that activation may use it.
type Process struct {
	// Line is the line of the source program at which the process is, and Subject names the channel or lock that it
	// uses there. Both are for errors.
	Line    int
	Subject fmt.Stringer

	program *Program
	id      processID
	name    string
	isMain  bool
	lineage

	// body is what is yet to be run. The process gets a coroutine only then.
	body      func(*Process)
	coroutine *coroutine
	// waitsFor and channel say what a waiting process needs.
	waitsFor event
	channel  *channel

	// created counts all children. Of those that Fork made, forked are not yet joined, and ended are ready to be.
	created, forked, ended int
	// looping is the children of the current Forall that are alive.
	looping   int
	variables [][]byte
	// questions is nil until the process first asks another rank.
	questions *questions

	_ plain.Gap
}

// A lineage says where a process reports its end.
type lineage struct {
	parent     processID
	parentRank int
	// origin is byFork or inForall.
	origin uint32
}

const (
	byFork = iota
	inForall
)

type event uint8

const (
	nothing event = iota
	value
	reader
	child
	lock
	answer
	alarm
)

// Self is %SELF: the rank on which the process runs.
func (p *Process) Self() int { return p.program.rank }

// Ranks returns the number of ranks.
func (p *Process) Ranks() int { return p.program.size }

// Charge declares local computation.
func (p *Process) Charge(work models.Work) { p.program.ep.Charge(work) }

// Abort ends the run on all ranks with the error.
func (p *Process) Abort(err error) {
	p.program.ep.Abort(fmt.Errorf("%s%v: %w", p.program.at(p.Line), p, err))
}

// Number is %MYID: 0 for main, and for another process a number that no other has in this run. Those that main's rank
// creates count from 1, and those that rank r creates from r million.
func (p *Process) Number() int {
	const million = 1_000_000
	creator, serial := int(p.id>>32), int(uint32(p.id))
	switch {
	case p.isMain:
		return 0
	case creator == 0:
		serial--
	}
	return (serial/million*p.program.size+creator)*million + serial%million
}

// String names the process by its procedure, the rank that created it, and its number among that rank's creations.
// In a source program it gives its Number and its processor.
func (p *Process) String() string {
	if p.program.Source != "" {
		return fmt.Sprintf("process %d (%s) on processor %d", p.Number(), p.name, p.Self())
	}
	if p.isMain {
		return "process main"
	}
	return fmt.Sprintf("process %s (%d.%d)", p.name, p.id>>32, uint32(p.id))
}

// Join waits until any one child that Fork created has ended.
func (p *Process) Join() {
	if p.forked == 0 {
		p.Abort(errors.New("a Join with no forked child left to wait for"))
	}
	for !p.TryJoin() {
		p.Wait()
	}
}

// TryJoin joins a forked child that has ended, if there is one. Otherwise the process must Wait or Park.
func (p *Process) TryJoin() bool {
	if p.ended == 0 {
		p.waitsFor = child
		return false
	}
	p.forked--
	p.ended--
	return true
}

// Unjoined returns the number of forked children for which Join has not yet waited.
func (p *Process) Unjoined() int { return p.forked }

func (p *Process) check(err error) {
	if err != nil {
		p.Abort(err)
	}
}

func (m *Program) start(p *Process, body func(*Process)) {
	if p.program = m; m.common != nil {
		m.common.enter(p)
	} else if len(m.alive) >= m.Limits.Processes {
		m.ep.Abort(fmt.Errorf("more than %d processes on one rank: use a grouping, or raise Limits.Processes",
			m.Limits.Processes))
	}
	m.alive[p.id], p.body = p, body
	m.ready.Push(p)
}

func (p *Process) live() {
	defer p.rescue()
	body := p.body
	p.body = nil
	if body(p); p.body != nil {
		return
	}
	for p.forked > 0 {
		p.Join()
	}
	p.terminate()
}

// cancelled unwinds a process that a failure elsewhere left waiting.
type cancelled struct{}

// rescue names the place of a panic while its stack still exists: the coroutine passes on only the value.
func (p *Process) rescue() {
	switch cause := recover().(type) {
	case nil, cancelled:
	case *transport.Failure, transport.Interrupted:
		panic(cause)
	default:
		p.Abort(fmt.Errorf("panic: %v", cause))
	}
}

func (p *Process) terminate() {
	m := p.program
	if delete(m.alive, p.id); m.common != nil {
		m.common.leave(p)
	}
	if p.isMain {
		m.stop()
		return
	}
	m.send(p.parentRank, header{kind: terminating, process: p.parent, index: p.origin}, nil,
		transport.Load{Kind: transport.Termination})
}

// bury notes a child's end.
func (p *Process) bury(looped bool) {
	if looped {
		p.looping--
	} else {
		p.ended++
	}
	p.wake(child)
}

func (p *Process) acknowledge() { p.wake(reader) }

func (p *Process) wake(happened event) {
	if p.waitsFor == happened {
		p.waitsFor = nothing
		p.program.ready.Push(p)
	}
}

func (p *Process) wait(awaited event) {
	p.waitsFor = awaited
	p.Wait()
}

// Wait follows a Try that has failed, and returns when it is worth trying again.
func (p *Process) Wait() {
	// Receiving for the whole rank while no process is ready saves two switches if this one is next.
	for m := p.program; m.ready.Len() == 0; {
		m.idle()
	}
	p.giveWay()
}

// Park is Wait without a stack. The process's body must return at once, and rest takes its place.
func (p *Process) Park(rest func(*Process)) { p.body = rest }

func (p *Process) giveWay() {
	if ready := &p.program.ready; *ready.Front() == p {
		ready.Pop()
	} else if !p.coroutine.yield(struct{}{}) {
		panic(cancelled{})
	}
}

// subject names the channel or lock that the process uses.
func (p *Process) subject(c *channel) string {
	switch {
	case p.Subject != nil:
		return p.Subject.String()
	case c != nil:
		return c.String()
	}
	return "of a pool"
}

func (p *Process) explain() string {
	switch p.waitsFor {
	case value:
		return fmt.Sprintf("waits to read %v", p.subject(p.channel))
	case lock:
		return fmt.Sprintf("spins on the closed lock %v", p.subject(nil))
	case reader:
		return fmt.Sprintf("waits for its write to %v to be read", p.channel)
	case child:
		return fmt.Sprintf("waits for its children: %d alive", p.forked-p.ended+p.looping)
	}
	return "is ready, but its rank is at a barrier"
}
