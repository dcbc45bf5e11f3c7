package machine

import (
	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
)

// An Identity is %MYID, or else %SELF.
type Identity struct{ OfProcess bool }

// Type implements ir.Expr.
func (Identity) Type() ir.Type { return ir.Int64 }

// CompileInt implements interp.IntExpr.
func (e Identity) CompileInt(*interp.Compiler) func(interp.Frame) int64 {
	if e.OfProcess {
		return func(f interp.Frame) int64 { return int64(processOf(f).runner.Number()) }
	}
	return func(f interp.Frame) int64 { return int64(processOf(f).self) }
}

// A Clock is SEQTIME, or else CLOCK.
type Clock struct{ Sequential bool }

// Type implements ir.Expr.
func (Clock) Type() ir.Type { return ir.Real64 }

// CompileReal implements interp.RealExpr.
func (e Clock) CompileReal(c *interp.Compiler) func(interp.Frame) float64 {
	line := c.Line()
	return func(f interp.Frame) (time float64) {
		p := processOf(f)
		switch p.pause(line); {
		case !e.Sequential:
			time = p.now()
		case p.virtual:
			time = p.sequential
		default:
			time = p.account.Sequential
		}
		if p.resume(); p.console.FalseClock {
			const faster, later = 3.7, 7919
			return faster*time + later
		}
		return time
	}
}

// A Counting is %SEQON, or else %SEQOFF.
type Counting struct {
	ir.At
	On bool
}

// Compile implements interp.Statement.
func (s *Counting) Compile(*interp.Compiler) interp.Step {
	return action(s.Line, func(p *process) { p.uncounted = !s.On })
}

// A Duration puts its process to sleep.
type Duration struct {
	ir.At
	Units ir.Expr
}

// Compile implements interp.Statement.
func (s *Duration) Compile(c *interp.Compiler) interp.Step {
	units := c.Real(s.Units)
	return func(f interp.Frame) interp.Jump {
		const longest, realTick = 1e11, 50
		p, duration, tick := processOf(f), units(f), 1.0
		if !(duration <= longest) {
			interp.Fail(s.Line, "a DURATION of %g is past the limit of %g units", duration, longest)
		}
		if p.pause(s.Line); !p.virtual {
			tick = realTick
		}
		p.runner.Sleep(max(0, duration)*p.account.Unit, tick*p.account.Unit)
		p.sliced = 0
		p.resume()
		return 0
	}
}

// An Interleave lets the other processes act, between an assignment's reading and its storing.
type Interleave struct{ ir.At }

// Compile implements interp.Statement.
func (s *Interleave) Compile(*interp.Compiler) interp.Step {
	wait := action(s.Line, func(*process) {})
	return func(f interp.Frame) interp.Jump {
		if processOf(f).alone() {
			return 0
		}
		return wait(f)
	}
}

// A Reached notes the line that its process has come to, for when it then waits for its children.
type Reached struct{ ir.At }

// Compile implements interp.Statement.
func (s *Reached) Compile(*interp.Compiler) interp.Step {
	return func(f interp.Frame) interp.Jump {
		processOf(f).runner.Line = s.Line
		return 0
	}
}

// action is the step of a statement that does something while its process is paused.
func action(line int, do func(*process)) interp.Step {
	return func(f interp.Frame) interp.Jump {
		p := processOf(f)
		p.pause(line)
		do(p)
		p.resume()
		return 0
	}
}
