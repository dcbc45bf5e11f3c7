// Package bsp is the bulk synchronous parallel runner: BSPlib's operations, typed with generics.
//
// A program is a function that every rank runs. What it puts, gets and sends takes effect at the next Sync.
// A mistake ends the whole run with an error that names the rank, the superstep and the program's line.
package bsp

import (
	"fmt"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/internal/collective"
	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/runners/internal/vote"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// Config says how a sync sends. The zero value is the Latin-square order at full speed.
type Config struct {
	// Naive sends to rank 0 first, then to rank 1 and so on, which congests the network.
	Naive bool
	// Seed chooses the Latin squares.
	Seed uint64
	// Pace limits each rank's sending to so many bytes a second, by a pause after each message. 0 means no limit.
	Pace float64
}

// A Process is one rank of a BSP program.
type Process struct {
	ep          transport.Endpoint
	config      Config
	pid, nprocs int
	began       float64
	superstep   uint32
	name        string

	registry
	queues  []*inbox
	out     outboxes
	gets    []get
	replies []transport.Message
	// arrived holds this sync's messages; early holds those of ranks that are already in the next superstep.
	arrived, early []transport.Message

	// window is nil under an observer, which must see every transfer as a message. lent is what pids may copy at the
	// next sync, and sentEarly says that a put has already left.
	window    transport.Window
	lent      [][]byte
	sentEarly bool

	member collective.Member
	wire   wire

	_ plain.Gap
}

// Main is the main function of a program: it runs it on the ranks and the transport that the command line
// chooses, and exits.
func Main(program func(*Process)) { launch.Main(func(ep transport.Endpoint) { Run(ep, program) }) }

// Run runs the program on one rank. Every rank of the endpoint must call it.
func Run(ep transport.Endpoint, program func(*Process)) { Config{}.Run(ep, program) }

// Run is like the function Run, with this configuration.
func (c Config) Run(ep transport.Endpoint, program func(*Process)) {
	b := &Process{ep: ep, config: c, pid: ep.Rank(), nprocs: ep.Size(), began: ep.Now()}
	b.out = newOutboxes(b.nprocs)
	b.queues = []*inbox{collectiveQueue: {}}
	b.wire.Process, b.window = b, transport.WindowOf(ep)
	ep.Explain(func() string { return "is in " + b.where() })
	program(b)
	b.end()
}

// Pid returns this rank's number.
func (b *Process) Pid() int { return b.pid }

// Nprocs returns the number of ranks.
func (b *Process) Nprocs() int { return b.nprocs }

// Time returns the time since the program began: seconds, or virtual time on sim.
func (b *Process) Time() float64 { return b.ep.Now() - b.began }

// Charge declares local computation, which counts towards the superstep's w.
func (b *Process) Charge(work models.Work) { b.ep.Charge(work) }

// Name names the current superstep, in counts, traces and errors.
func (b *Process) Name(name string) {
	b.name = name
	b.ep.Mark(name)
}

// Abort ends the run on all ranks with the error.
func (b *Process) Abort(err error) { b.ep.Abort(fmt.Errorf("%s: %w", b.where(), err)) }

func (b *Process) check(err error) {
	if err != nil {
		b.Abort(err)
	}
}

func (b *Process) where() string {
	if b.name == "" {
		return fmt.Sprintf("superstep %d", b.superstep)
	}
	return fmt.Sprintf("superstep %d (%s)", b.superstep, b.name)
}

func (b *Process) checkPid(operation string, pid int) {
	if uint(pid) >= uint(b.nprocs) {
		b.Abort(fmt.Errorf("%s names pid %d, but the pids are 0 to %d", operation, pid, b.nprocs-1))
	}
}

// end drops what was put or sent after the last sync, as BSPlib does.
func (b *Process) end() {
	b.dropMessages()
	for _, box := range b.out.open {
		b.ep.Release(box.buffer)
	}
	if b.ep.Barrier(ending)&syncing != 0 {
		vote.Lowest(b.ep, true)
	}
}
