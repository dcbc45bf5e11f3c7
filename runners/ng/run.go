package ng

import (
	"cmp"
	"math"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/ng/internal/machine"
	"github.com/gongbench/gong/transport"
)

// ReduceStep names the work that a machine charges for its own reductions. Beside primitives it is overhead, which
// an abstract machine does not price. A program without any has no other work, so there each reduction is an operation.
const ReduceStep = "ng.reduce"

// The limits that stop a runaway program. The reductions are some seconds' worth.
const (
	DefaultMaxReductions = 1_000_000_000
	DefaultMaxProcesses  = 100_000
)

// defaultMaxMade goes with the default for reductions. One on streams takes up to ten times as long as one on
// integers, so the nodes that a process builds are the better measure of its time.
const defaultMaxMade = 125_000_000

// RunOptions says how to run a program. All ranks must agree on Buffer, and on whether there is a Gate.
type RunOptions struct {
	// Output gets the values of the program's stream on rank 0, some at a time, and ends the run by returning false.
	Output func([]Value) bool
	// Take ends the run after so many values. With 0 it goes on until the stream ends.
	Take int64
	// Buffer is the most values by which a process may be ahead of its fastest consumer. With 0 the processes of a
	// rank share 1,024 between them, and have at least one each.
	Buffer int
	// MaxReductions stops a process that yields no value for so long. With 0 it may take DefaultMaxReductions, or
	// fewer if they build more than 125 million nodes.
	MaxReductions int64
	// MaxProcesses stops a run when a rank has more than its share of so many; 0 means DefaultMaxProcesses.
	MaxProcesses int64
	// Gate, if set, is called on every rank when the root first needs another process. By then all that the root has
	// created exist, and none has run. It is the place to start a timed region, and must be a barrier.
	Gate func()
	// Sent, if set, is called whenever this rank has sent values to another.
	Sent func()
	// Record fills in the report's Processes and Flows.
	Record bool
}

// A Machine is one rank's part of the NG-machine.
type Machine struct {
	program *Program
	rank    *machine.Machine
}

// NewMachine loads the program on one rank.
func (p *Program) NewMachine(ep transport.Endpoint, options RunOptions) *Machine {
	maxMade := int64(math.MaxInt64)
	if options.MaxReductions == 0 {
		maxMade = defaultMaxMade
	}
	return &Machine{p, machine.New(ep, p.code, machine.Config{
		Inputs: p.inputs, Primitives: p.primitives, Buffer: options.Buffer, Take: options.Take, Record: options.Record,
		MaxReductions: cmp.Or(options.MaxReductions, DefaultMaxReductions), MaxMade: maxMade,
		MaxProcesses: cmp.Or(options.MaxProcesses, DefaultMaxProcesses),
		Output:       options.Output, Gate: options.Gate, Sent: options.Sent,
		Reduction: models.Work{Step: ReduceStep, Bytes: ReduceBytes, Overhead: len(p.primitives) > 0},
	})}
}

// ReduceBytes is the nominal working set of ReduceStep.
const ReduceBytes = 4096

// Run runs the program from its start. Every rank must call it, and all processes end with the root, on rank 0. That
// rank alone returns the program's error. A machine can run again, and then allocates nothing new.
func (m *Machine) Run() (Report, error) {
	report, fault := m.rank.Run()
	if fault != nil {
		return Report(report), m.program.source.Errorf(fault.Pos, "%s", fault.Message)
	}
	return Report(report), nil
}
