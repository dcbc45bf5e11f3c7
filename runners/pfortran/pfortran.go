// Package pfortran is the SPMD runner, after PFortran's operators @ and {}.
//
// Every rank executes every communicating statement, but a statement makes only the ranks that it names wait.
// A rank that skips one, or names another address, ends the run with an error that gives both statements.
package pfortran

import (
	"fmt"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/internal/collective"
	"github.com/gongbench/gong/runners/internal/fifo"
	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// A Process is one rank of a PFortran program.
type Process struct {
	ep            transport.Endpoint
	myProc, nProc int
	history
	// awaited is the rank whose message this one waits for, or transport.Nobody at a barrier.
	awaited int
	partner int
	// arrived holds each rank's messages until their statement comes.
	arrived map[int]*fifo.Queue[[]byte]
	queued  int
	// held is a collected message that came just when it was wanted, and so skipped its queue.
	held transport.Message

	// reduction is the algorithm of Reduce and Sum.
	reduction schedule.Algorithm
	member    collective.Member
	wire      wire
	scratch   []byte
	// readers are the other ranks that store this one's value in a statement of Pairs.
	readers []int

	_ plain.Gap
}

// Main is the main function of a program: it runs it on the ranks and the transport that the command line
// chooses, and exits.
func Main(program func(*Process)) {
	launch.Main(func(ep transport.Endpoint) {
		Run(ep, func(f *Process) {
			program(f)
			// The barriers with which the ranks tidy up are no part of the program's time.
			ep.Mark(transport.RegionStop)
		})
	})
}

// Run runs the program on one rank. Every rank of the endpoint must call it.
func Run(ep transport.Endpoint, program func(*Process)) {
	f := &Process{ep: ep, myProc: ep.Rank(), nProc: ep.Size(), arrived: map[int]*fifo.Queue[[]byte]{}}
	f.wire.Process, f.reduction = f, schedule.Butterfly
	ep.Explain(f.explain)
	program(f)
	f.end()
}

// MyProc returns this rank's number.
func (f *Process) MyProc() int { return f.myProc }

// NProc returns the number of ranks.
func (f *Process) NProc() int { return f.nProc }

// Partner returns the rank whose values arrived last. With it, an operator of the butterfly or the tree can put the
// lower rank's operand first, and so give all ranks the same bits even if it is not quite commutative.
func (f *Process) Partner() int { return f.partner }

// Charge declares local computation.
func (f *Process) Charge(work models.Work) { f.ep.Charge(work) }

// Abort ends the run on all ranks with the error.
func (f *Process) Abort(err error) {
	if at := f.current.site; at.isLine() {
		f.ep.Abort(fmt.Errorf("%s: rank %d: %w", f.inSource(at), f.myProc, err))
	}
	f.ep.Abort(fmt.Errorf("statement %d: %w", f.current.number, err))
}

// Synchronize waits for all ranks.
func (f *Process) Synchronize() {
	f.begin(synchronize, 0, 0, f.caller())
	f.meet()
}

func (f *Process) check(err error) {
	if err != nil {
		f.Abort(err)
	}
}

func (f *Process) checkAddress(address int) {
	if address < 0 || address >= f.nProc {
		f.Abort(fmt.Errorf("the address @%d is outside 0 to %d", address, f.nProc-1))
	}
}

func (f *Process) explain() string {
	if f.awaited == transport.Nobody {
		return "is at " + f.describe(f.current)
	}
	return fmt.Sprintf("waits for rank %d in %s", f.awaited, f.describe(f.current))
}

// end finds the messages that no statement took. The second barrier keeps a later program's out of the search.
func (f *Process) end() {
	f.begin(end, 0, 0, Place{})
	f.meet()
	for m, ok := f.ep.Poll(); ok; m, ok = f.ep.Poll() {
		f.enqueue(m)
	}
	for from, queue := range f.arrived {
		if queue.Len() > 0 {
			f.disagree(from, *header(*queue.Front()))
		}
	}
	f.ep.Barrier(0)
}
