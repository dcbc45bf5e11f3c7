package interp

import (
	"github.com/gongbench/gong/languages/internal/ir"
)

// An argument evaluates an expression in the caller's frame, and stores it at an address in the callee's.
type argument func(caller Frame, to int64)

// Argument compiles the passing of a value to a parameter. It is for languages whose own nodes start routines.
func (c *Compiler) Argument(param *ir.Var, e ir.Expr) func(caller Frame, to int64) {
	if param.Of == ir.Block {
		from, n := value[int64](c, e), param.Bytes
		return func(f Frame, to int64) { copy(Bytes(to, n), Bytes(from.get(f), n)) }
	}
	if param.Of != e.Type() {
		panic(c.malformed("a %v for the %v parameter %s", e.Type(), param.Of, param.Name))
	}
	switch param.Of {
	case ir.Byte:
		return pass[uint8](c, e)
	case ir.Bool, ir.Int32:
		return pass[int32](c, e)
	case ir.Real32:
		return pass[float32](c, e)
	case ir.Real64:
		return pass[float64](c, e)
	}
	return pass[int64](c, e)
}

func pass[T number](c *Compiler, e ir.Expr) argument {
	x := value[T](c, e)
	return func(f Frame, to int64) { *At[T](to) = x.get(f) }
}

// A callSite is a compiled ir.Call.
type callSite struct {
	callee    *routine
	target    func(Frame) *routine
	link      func(Frame) int64
	arguments []argument
	line      int
	// weight is what the call counts for against MaxDepth.
	weight int32
}

func (c *Compiler) callSite(call *ir.Call) *callSite {
	c.effects++
	const levelsInCall = 16
	site := &callSite{line: c.line, weight: 1 + c.nesting/levelsInCall}
	if call.Routine == nil {
		site.target = c.target(call)
		for _, e := range call.Args {
			site.arguments = append(site.arguments, c.Argument(&ir.Var{Of: e.Type()}, e))
		}
		return site
	}
	if len(call.Args) != len(call.Routine.Params) {
		panic(c.malformed("%d arguments for %s", len(call.Args), call.Routine.Name))
	}
	if site.callee = c.Instance.routines[call.Routine.Number]; call.Routine.Outer != nil {
		site.link = c.frameOf(call.Routine.Outer)
	}
	for i, e := range call.Args {
		site.arguments = append(site.arguments, c.Argument(call.Routine.Params[i], e))
	}
	return site
}

// target finds the routine of an indirect call, and checks that the call fits it.
func (c *Compiler) target(call *ir.Call) func(Frame) *routine {
	number, routines, line := c.Int(call.Target), c.Instance.routines, c.line
	return func(f Frame) *routine {
		n := number(f)
		if n < 1 || n > int64(len(routines)) {
			Fail(line, "the argument that is called here is not a routine")
		}
		callee := routines[n-1].source
		fits := len(callee.Params) == len(call.Args) &&
			(call.Of == ir.Block || callee.Result != nil && callee.Result.Of == call.Of)
		for i := 0; fits && i < len(call.Args); i++ {
			fits = callee.Params[i].Of == call.Args[i].Type()
		}
		if !fits {
			Fail(line, "this call does not fit the arguments or the result of %s", callee.Name)
		}
		return routines[n-1]
	}
}

// run makes the call, and returns the address of the result, which stays there until the thread's next call.
// A procedure gives 0, or Suspended.
func (site *callSite) run(f Frame) (result int64) {
	callee, t, link := site.callee, f.Thread(), int64(0)
	if callee == nil {
		callee = site.target(f)
	} else if site.link != nil {
		link = site.link(f)
	}
	top, segment := t.top, t.segment
	frame := t.push(callee.bytes, Frame(link), site.line, site.weight)
	for i, argument := range site.arguments {
		argument(f, frame.Address(callee.source.Params[i]))
	}
	if callee.body(frame) == Suspended {
		return int64(t.popLater(top, segment, site.weight))
	}
	t.pop(top, segment, site.weight)
	if callee.source.Result == nil {
		return 0
	}
	return frame.Address(callee.source.Result)
}

func function[T number](c *Compiler, call *ir.Call) func(Frame) T {
	site := c.callSite(call)
	return func(f Frame) T { return *At[T](site.run(f)) }
}
