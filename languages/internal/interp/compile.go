// Package interp runs the intermediate form. It compiles each node once to a Go closure, which calls those of its
// parts.
//
// A language's own nodes implement Statement, IntExpr or RealExpr, and compile their parts with the Compiler.
package interp

import (
	"fmt"
	"sync/atomic"

	"github.com/gongbench/gong/languages/internal/ir"
)

// Options says how to compile.
type Options struct {
	// Profile makes threads count their operations by source line.
	Profile bool
	// Vectorise, if set, is offered each counted loop. It returns nil for one that it cannot speed up.
	Vectorise func(c *Compiler, loop *ir.For) Batch
}

// A Batch performs the first turns of a loop whose variable starts at first, and returns how many. The executor charges
// each turn the loop's TurnCost and the costs of its body's statements, and runs the remaining turns itself.
type Batch func(f Frame, first, step, count int64) (done int64)

// A Step runs statements.
type Step func(f Frame) Jump

// A Jump is 0 if control goes on to the next statement, and else names a label.
type Jump int

// returning is the Jump of a Return.
const returning Jump = -1

// A Statement is a language's own statement.
type Statement interface {
	ir.Stmt
	Compile(c *Compiler) Step
}

// An IntExpr is a language's own expression of any type but a real one.
type IntExpr interface {
	ir.Expr
	CompileInt(c *Compiler) func(Frame) int64
}

// A RealExpr is a language's own real expression.
type RealExpr interface {
	ir.Expr
	CompileReal(c *Compiler) func(Frame) float64
}

// An Instance is a compiled program with its own static memory. Any number of threads may run it at once.
type Instance struct {
	// RoutineOf names the routine to which each source line with a statement belongs.
	RoutineOf map[int]string

	options  Options
	static   Memory
	routines []*routine
	// constants holds the constants, so that the code reads one as it reads a variable.
	constants []Memory
	lastLine  int
	// stacks is the bytes in the stacks of its threads.
	stacks atomic.Int64
}

type routine struct {
	source *ir.Routine
	bytes  int64
	line   int
	body   Step
}

// Static returns the address of a static variable.
func (in *Instance) Static(v *ir.Var) int64 { return in.static.Start() + int64(v.Offset) }

// NewLines returns zeros for a Thread's Lines.
func (in *Instance) NewLines() []int64 { return make([]int64, in.lastLine+1) }

// A Compiler turns nodes into closures.
type Compiler struct {
	Program *ir.Program
	// Routine is the one being compiled.
	Routine  *ir.Routine
	Instance *Instance

	line  int
	jumps map[*ir.Label]Jump
	// effects counts the nodes so far that may jump, wait or look at the clock.
	effects int
	// nesting is the depth of the blocks and expressions that are being compiled.
	nesting int32
	// free is the unused bytes at the end of the newest constants.
	free int
}

// Compile makes an instance of a program.
func Compile(program *ir.Program, options Options) *Instance {
	in := &Instance{RoutineOf: map[int]string{}, options: options, static: NewMemory(program.StaticBytes)}
	for _, r := range program.Routines {
		in.routines = append(in.routines, &routine{source: r, bytes: int64(r.FrameBytes), line: 1})
	}
	c := &Compiler{Program: program, Instance: in, jumps: map[*ir.Label]Jump{}}
	for _, r := range in.routines {
		if c.Routine = r.source; len(r.source.Body) > 0 {
			r.line = r.source.Body[0].Where().Line
		}
		r.body = c.Block(r.source.Body)
	}
	return in
}

// Line returns the line of the statement being compiled.
func (c *Compiler) Line() int { return c.line }

// Jump returns what a Step returns to go to a label.
func (c *Compiler) Jump(label *ir.Label) Jump {
	if c.jumps[label] == 0 {
		c.jumps[label] = Jump(len(c.jumps) + 1)
	}
	return c.jumps[label]
}

// enter notes the statement that is compiled next.
func (c *Compiler) enter(at ir.At) {
	in := c.Instance
	c.line, in.lastLine = at.Line, max(in.lastLine, at.Line)
	if _, known := in.RoutineOf[at.Line]; !known {
		in.RoutineOf[at.Line] = c.Routine.Name
	}
}

// nest goes one level deeper, until the function that it returns is called.
func (c *Compiler) nest() (leave func()) {
	c.nesting++
	return func() { c.nesting-- }
}

// reserve returns the address of so many bytes for a constant.
func (c *Compiler) reserve(bytes int) int64 {
	const page = 1016
	in, bytes := c.Instance, max(8, (bytes+7)&^7)
	if bytes > c.free {
		c.free = max(page, bytes)
		in.constants = append(in.constants, NewMemory(c.free))
	}
	c.free -= bytes
	return in.constants[len(in.constants)-1].Start() + int64(c.free)
}

// malformed reports a front end's mistake.
func (c *Compiler) malformed(format string, args ...any) string {
	return fmt.Sprintf("malformed intermediate form for line %d: ", c.line) + fmt.Sprintf(format, args...)
}
