// Package consumers counts the consumers of each parallel expression.
//
// The count is of places in the program. A place in a recursive function stands for any number of processes, and one
// that has stopped reading must not hold up the rest, so the machine also follows each actual consumer as it runs.
package consumers

import (
	"maps"

	"github.com/gongbench/gong/runners/ng/internal/core"
)

// Count sets Consumers in each of a lifted program's Processes.
func Count(program *core.Program) {
	c := &counter{vars: map[slot]readers{}, changed: true}
	for c.changed {
		c.changed = false
		for _, f := range program.Funcs {
			c.visit(f, f.Body, readers{nil: true})
		}
	}
}

// readers holds the processes that may read a stream. The nil Process is the one that evaluates the function.
type readers map[*core.Process]bool

type slot struct {
	f *core.Func
	v *core.Var
}

type counter struct {
	vars    map[slot]readers
	changed bool
}

// visit records that e, in the body of f, is read by the processes.
func (c *counter) visit(f *core.Func, e *core.Expr, by readers) {
	if len(by) == 0 {
		return
	}
	if e.Process != nil {
		e.Process.Consumers = len(by)
	}
	if e.Kind == core.Ref {
		c.add(slot{f, e.Var}, by)
	}
	// Backwards, so that a Let's body comes before its definition.
	for i := len(e.Args) - 1; i >= 0; i-- {
		part := by
		switch {
		case e.Kind == core.Let && i == 0:
			part = c.vars[slot{f, e.Var}]
		case e.Kind == core.Call:
			part = substitute(c.vars[slot{e.Func, e.Func.Params[i]}], by)
		case e.Kind == core.Spawn && i == 0, e.Process != nil && i == 3:
			part = readers{e.Process: true}
		}
		c.visit(f, e.Args[i], part)
	}
}

func (c *counter) add(to slot, by readers) {
	if c.vars[to] == nil {
		c.vars[to] = readers{}
	}
	before := len(c.vars[to])
	maps.Copy(c.vars[to], by)
	c.changed = c.changed || len(c.vars[to]) > before
}

// substitute returns the readers of an argument, given those of the parameter and those of the call.
func substitute(param, call readers) readers {
	argument := maps.Clone(param)
	if param[nil] {
		delete(argument, nil)
		maps.Copy(argument, call)
	}
	return argument
}
