package machine

import (
	"errors"
	"fmt"
	"time"

	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/models"
	mp "github.com/gongbench/gong/runners/mpascal"
)

// The costs that are charged as the program runs, in operations.
const (
	channelCost     = 3
	creationCost    = 5
	terminationCost = 5
	switchCost      = 5
	slice           = 50
)

const (
	// longQuantum is the operations between two looks at the other processes, where the exact moment cannot matter.
	longQuantum = 1 << 15
	// In virtual time a process looks after each slice, or after this fraction of the time since it last communicated.
	calmFraction = 64
)

// A process hosts one thread. Whatever other processes can notice happens between its pause and its resume.
type process struct {
	*processor
	runner *mp.Process
	thread *interp.Thread
	// ending says that its statements are done.
	isMain, ending bool
	// uncounted is set by %SEQOFF.
	uncounted bool
	// sliced is the operations in the present time slice, and calm those since the process last communicated.
	sliced, calm int64
	// since is the CLOCK from which the processor has been busy with it, if that is measured.
	since float64

	// shadows has the enclosing frames of a child on a multicomputer.
	shadows interp.Memory
	subject subject
	// pending is the text of the WRITE that is being evaluated.
	pending []byte
	// history is nil unless races are looked for.
	history *history
}

func processOf(f interp.Frame) *process { return f.Thread().Host.(*process) }

func (r *processor) run(runner *mp.Process, ticket int64, body func(*process)) {
	r.use()
	p := &process{processor: r, runner: runner}
	p.thread, runner.Subject = r.instance.NewThread(p), &p.subject
	p.thread.Lines = r.account.Profile.Operations
	if r.races != nil {
		p.history = r.races.begin(ticket, runner.String())
	}
	defer p.rescue()
	p.resume()
	body(p)
	p.endOrPark()
}

// proceed goes on with a process that was suspended.
func (p *process) proceed(*mp.Process) {
	defer p.rescue()
	p.thread.Resume()
	p.endOrPark()
}

// endOrPark follows the running of the thread. A process that is suspended gives up its stack.
func (p *process) endOrPark() {
	if !p.thread.IsSuspended() && !p.ending {
		p.ending = true
		p.end()
	}
	if p.thread.IsSuspended() {
		p.runner.Park(p.proceed)
	}
}

// await follows a try that has failed. It waits and tries again until that succeeds, and then finishes.
// If the process may be suspended, it is when there are so many that their stacks would matter.
func (p *process) await(suspends bool, try func() bool, finish func() interp.Jump) interp.Jump {
	const crowd = 2000
	for p.sliced = 0; !suspends || p.runner.Alive() < crowd; {
		if p.runner.Wait(); try() {
			return finish()
		}
	}
	return p.thread.Later(func() interp.Jump {
		if try() {
			return finish()
		}
		return p.await(suspends, try, finish)
	})
}

// end waits for the children, which may use the thread's frames until then.
func (p *process) end() interp.Jump {
	if p.runner.Unjoined() == 0 {
		return p.terminate()
	}
	joinAll := func() bool {
		for p.runner.Unjoined() > 0 && p.tryJoin() {
			p.sliced = 0
		}
		return p.runner.Unjoined() == 0
	}
	finish := func() interp.Jump { p.resume(); return p.terminate() }
	if p.pause(p.runner.Line); joinAll() {
		return finish()
	}
	return p.await(true, joinAll, finish)
}

func (p *process) terminate() interp.Jump {
	line := p.runner.Line
	if p.isMain {
		p.pause(line)
		p.account.Parallel = p.now()
		return 0
	}
	p.overhead(line, terminationCost, p.priced.termination)
	// A process that has nothing left to do is not worth a change.
	if p.settle(line); p.virtual {
		p.runner.Poll()
	}
	if p.thread.Close(); p.history != nil {
		p.history.end()
	}
	return 0
}

// rescue turns a fault into the error that ends the run.
func (p *process) rescue() {
	switch cause := recover().(type) {
	case nil:
	case *interp.Fault:
		p.runner.Line, p.output = cause.Line, append(p.output, p.pending...)
		p.flush()
		p.runner.Abort(errors.New(cause.Message))
	default:
		panic(cause)
	}
}

// alone reports whether no other process exists.
func (p *process) alone() bool { return p.isMain && !p.runner.HasChildren() }

// Refuel implements interp.Host.
func (p *process) Refuel(t *interp.Thread) {
	p.settle(t.Line)
	p.runner.Poll()
	p.share()
	p.resume()
}

// pause settles the account before an action that others can notice. In virtual time they first catch up.
func (p *process) pause(line int) {
	if p.settle(line); p.virtual || p.sliced >= longQuantum {
		p.runner.Poll()
		p.share()
	}
	p.calm = 0
}

// resume lets the thread run until it must next look at the others.
func (p *process) resume() {
	if p.measures() {
		p.since = p.now()
	}
	if !p.virtual || p.alone() {
		p.thread.Settle(longQuantum)
	} else {
		p.thread.Settle(min(longQuantum, max(p.slice()-p.sliced, p.calm/calmFraction)))
	}
}

func (p *process) measures() bool { return !p.virtual || p.Profile }

func (p *process) settle(line int) {
	operations := p.thread.Settle(0)
	p.runner.Line = line
	p.count(operations)
	p.occupy(operations)
	p.sliced, p.calm = p.sliced+operations, p.calm+operations
	if len(p.output) > 0 {
		p.flush()
	}
	const lookEvery, costOfLook = 1 << 16, 1 << 8
	if p.unchecked += operations + costOfLook; p.unchecked > lookEvery && p.Timeout > 0 {
		if p.unchecked = 0; time.Now().After(p.deadline) {
			p.runner.Abort(fmt.Errorf("timed out after %v: does this loop ever end? If it does, raise --timeout",
				p.Timeout))
		}
	}
}

// count adds operations to the sequential time. In real time, occupy does that.
func (p *process) count(operations int64) {
	if p.virtual && !p.uncounted {
		p.account.Sequential += float64(operations)
		p.sequential += float64(operations)
	}
}

func (p *process) work(operations int64) models.Work {
	return models.Work{Step: languages.Step, Operations: float64(operations) * p.slowness}
}

// occupy keeps the processor busy for so many operations.
func (p *process) occupy(operations int64) {
	if operations > 0 {
		p.ep.Charge(p.work(operations))
	}
	if !p.measures() {
		return
	}
	now := p.now()
	if p.Profile {
		p.account.Profile.Load.Add(p.since, now)
	}
	if !p.virtual && !p.uncounted {
		p.account.Sequential += now - p.since
	}
	p.since = now
}

// slice returns the length of a time slice. Among a crowd several are run as one, so that short processes end in their
// first, and need no stack meanwhile.
func (p *process) slice() int64 {
	const few = 16
	return slice * int64(1+p.runner.Rivals()/few)
}

// share ends a time slice that has been used up. Several that were run as one pay for each change of process.
func (p *process) share() {
	if p.sliced < p.slice() {
		return
	}
	changes := p.sliced / slice
	if p.sliced = 0; p.runner.Rivals() == 0 {
		return
	}
	if p.virtual {
		p.occupy(changes * switchCost)
	}
	if p.runner.Yield(); p.virtual {
		p.runner.Poll()
	}
}

// overhead charges one of the software overheads, unless the machine does. Either way it is sequential work.
func (p *process) overhead(line int, cost int64, priced bool) {
	if priced {
		p.count(cost)
	} else {
		p.thread.Charge(line, cost)
	}
}
