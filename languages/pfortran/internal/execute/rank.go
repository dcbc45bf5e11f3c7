// Package execute runs a lowered PFortran program on one rank of runners/pfortran. It has the nodes that PFortran adds
// to the intermediate form: for sections, characters, communication, and input and output.
//
// Fortran 77 has no recursion and each rank compiles its own instance, so a compiled node may keep state of its own.
package execute

import (
	"fmt"
	"math/bits"

	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/profile"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// fuel is the most operations that are done before the transport is told of them.
const fuel = 1 << 22

// A Program is ready to run, on any number of ranks at once.
type Program struct {
	*ir.Program
	File                           *source.File
	Main                           *ir.Routine
	MyProc, NProc, NProc0, CubeDim *ir.Var
	Initials                       []Initial
}

// An Initial is Count copies of a value, which static memory holds from the start.
type Initial struct {
	At    *ir.Var
	Value []byte
	Count int
}

// Options says how to run.
type Options struct {
	// Reduction is the algorithm of a = F{x}. The default is the butterfly.
	Reduction schedule.Algorithm
	// ProfileInterval, if positive, asks for a profile, and is its finest division of the ranks' clock.
	ProfileInterval float64
}

// A Result is one rank's account of a run.
type Result struct {
	// Elapsed is on the transport's clock.
	Elapsed float64
	Profile profile.Part
}

// A Rank is one rank's copy of a program.
type Rank struct {
	program  *Program
	options  Options
	console  languages.Console
	ep       transport.Endpoint
	process  *pfortran.Process
	instance *interp.Instance
	thread   *interp.Thread

	// caller is the line that called the running routine, and path sums up the lines of all the open calls.
	caller int
	path   uint64
	// scratch is a stack of buffers, of which the open statements use so many.
	scratch []interp.Memory
	used    int

	files     map[int64]*file
	unflushed []*file
	transfer  *transfer

	start, busySince float64
	load             *profile.Load
}

// Prepare gives a rank fresh memory.
func (p *Program) Prepare(ep transport.Endpoint, console languages.Console, options Options) *Rank {
	r := &Rank{program: p, options: options, console: console, ep: ep}
	r.instance = interp.Compile(p.Program, interp.Options{Profile: r.profiles(), Vectorise: interp.Vectorise})
	r.thread, r.files = r.instance.NewThread(r), r.standardFiles()
	for v, value := range map[*ir.Var]int{
		p.MyProc: ep.Rank(), p.NProc: ep.Size(), p.NProc0: ep.Size() - 1, p.CubeDim: bits.Len(uint(ep.Size() - 1)),
	} {
		*interp.At[int32](r.instance.Static(v)) = int32(value)
	}
	for _, initial := range p.Initials {
		fill(interp.Bytes(r.instance.Static(initial.At), initial.Count*len(initial.Value)), initial.Value)
	}
	return r
}

func (r *Rank) profiles() bool { return r.options.ProfileInterval > 0 }

// Run runs the program. Every rank of the endpoint must call it.
func (r *Rank) Run() (result Result) {
	pfortran.Run(r.ep, func(process *pfortran.Process) {
		r.process, r.start = process, r.ep.Now()
		if process.SetSource(r.program.File.Name); r.options.Reduction != "" {
			process.ReduceBy(r.options.Reduction)
		}
		if r.profiles() {
			r.load = &profile.Load{Interval: r.options.ProfileInterval}
		}
		r.runMain()
		r.pause()
		if result.Elapsed = r.ep.Now() - r.start; r.console.Done != nil {
			r.console.Done()
		}
	})
	if r.profiles() {
		result.Profile = profile.Part{Operations: r.thread.Lines, Load: r.load}
		if r.ep.Rank() == 0 {
			result.Profile.Routines = r.instance.RoutineOf
		}
	}
	return result
}

// stopped is the panic of STOP.
type stopped struct{}

func (r *Rank) runMain() {
	defer func() {
		cause, unwritten := recover(), r.closeFiles()
		fault, isFault := cause.(*interp.Fault)
		switch {
		case isFault:
		case cause != nil && cause != (stopped{}):
			panic(cause)
		case unwritten != nil:
			fault = unwritten
		default:
			return
		}
		r.ep.Abort(fmt.Errorf("%s: rank %d: %s", r.program.File.At(fault.Line), r.ep.Rank(), fault.Message))
	}()
	r.thread.Run(r.program.Main, 0, nil, nil)
}

func rankOf(f interp.Frame) *Rank { return f.Thread().Host.(*Rank) }

// Refuel implements interp.Host.
func (r *Rank) Refuel(t *interp.Thread) {
	if operations := t.Settle(fuel); operations > 0 {
		r.process.Charge(models.Work{Step: languages.Step, Operations: float64(operations)})
	}
}

// pause ends a stretch of computation, and resume starts one.
func (r *Rank) pause() {
	if r.Refuel(r.thread); r.load != nil {
		r.load.Add(r.busySince, r.ep.Now()-r.start)
	}
}

func (r *Rank) resume() {
	if r.load != nil {
		r.busySince = r.ep.Now() - r.start
	}
}

// A Stop ends the rank's part in the run.
type Stop struct {
	ir.At
	Code string
}

// Compile implements interp.Statement.
func (s *Stop) Compile(*interp.Compiler) interp.Step {
	return func(f interp.Frame) interp.Jump {
		if out := rankOf(f).console.Err; out != nil && s.Code != "" {
			fmt.Fprintln(out, "STOP", s.Code)
		}
		panic(stopped{})
	}
}

// A Require is an error unless Cond holds. The Message has a %d for each of the Values.
type Require struct {
	ir.At
	Cond    ir.Expr
	Message string
	Values  []ir.Expr
}

// Compile implements interp.Statement.
func (s *Require) Compile(c *interp.Compiler) interp.Step {
	holds := c.Test(s.Cond)
	var values []func(interp.Frame) int64
	for _, value := range s.Values {
		values = append(values, c.Int(value))
	}
	return func(f interp.Frame) interp.Jump {
		if !holds(f) {
			var args []any
			for _, value := range values {
				args = append(args, value(f))
			}
			interp.Fail(s.Line, s.Message, args...)
		}
		return 0
	}
}
