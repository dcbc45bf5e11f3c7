// Package lift makes every function a supercombinator, by Johnsson's method: the enclosing variables that a
// function needs, itself or through its callees, become further parameters.
package lift

import "github.com/gongbench/gong/runners/ng/internal/core"

// Program moves the functions out of Main into Funcs, the inner ones first and Main last.
func Program(program *core.Program) {
	hoist(program, program.Main)
	closures := make(map[*core.Func]*closure, len(program.Funcs))
	for _, f := range program.Funcs {
		closures[f] = newClosure(f)
	}
	for changed := true; changed; {
		changed = false
		for _, f := range program.Funcs {
			for _, call := range closures[f].calls {
				changed = closures[f].capture(closures[call.Func].captured) || changed
			}
		}
	}
	for _, f := range program.Funcs {
		f.Params = append(f.Params, closures[f].captured...)
		for _, call := range closures[f].calls {
			call.Args = append(call.Args, core.Refs(closures[call.Func].captured, call.Pos)...)
		}
	}
}

func hoist(program *core.Program, f *core.Func) {
	f.Body.Walk(func(e *core.Expr) {
		for e.Kind == core.Lambda {
			hoist(program, e.Func)
			*e = *e.Args[0]
		}
	})
	program.Funcs = append(program.Funcs, f)
}

// A closure is what one function takes from its surroundings.
type closure struct {
	captured []*core.Var
	// visible holds the variables that are bound in the function or already captured.
	visible map[*core.Var]bool
	calls   []*core.Expr
}

func newClosure(f *core.Func) *closure {
	c := &closure{visible: map[*core.Var]bool{}}
	for _, param := range f.Params {
		c.visible[param] = true
	}
	f.Body.Walk(func(e *core.Expr) {
		switch e.Kind {
		case core.Let:
			c.visible[e.Var] = true
		case core.Call:
			c.calls = append(c.calls, e)
		}
	})
	c.capture(f.Body.Free())
	return c
}

func (c *closure) capture(vars []*core.Var) (changed bool) {
	for _, v := range vars {
		if !c.visible[v] {
			c.visible[v], c.captured, changed = true, append(c.captured, v), true
		}
	}
	return changed
}
