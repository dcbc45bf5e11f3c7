// Package check resolves a program's names, infers its types, and translates it to the enriched lambda calculus.
package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/syntax"
)

// Program translates a tree, or returns its first error.
func Program(source *syntax.Source, tree *syntax.Expr, host core.Host) (program *core.Program, err error) {
	defer syntax.Catch(&err)
	c := &checker{source: source, tree: tree, scope: map[string]*binding{}, defining: map[string]int{}}
	c.predefine(host)
	body, result := c.expr(tree)
	slices.SortStableFunc(c.processes, func(a, b *core.Process) int {
		return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
	})
	main := &core.Func{Name: "main", Pos: body.Pos, Body: body}
	return &core.Program{Main: main, Processes: c.processes, Result: result.class().possible, Host: host}, nil
}

type checker struct {
	source *syntax.Source
	tree   *syntax.Expr
	scope  map[string]*binding
	// defining counts, by name, the definitions that enclose the present expression.
	defining  map[string]int
	level     int
	processes []*core.Process
}

func (c *checker) fail(pos syntax.Pos, format string, args ...any) {
	panic(c.source.Errorf(pos, format, args...))
}

// want translates an expression that must have the type. What names its place, for the error.
func (c *checker) want(e *syntax.Expr, wanted *typeVar, what string) *core.Expr {
	translated, found := c.expr(e)
	if !unify(wanted, found) {
		hint := ""
		if wanted.class().possible|found.class().possible == core.Numeric {
			hint = " (Real and Floor convert)"
		}
		c.fail(e.Start, "%s must be %v, not %v%s", what, wanted.class().possible, found.class().possible, hint)
	}
	return translated
}

// integer translates an index, a bound or a rank, of which only element 0 counts.
func (c *checker) integer(e *syntax.Expr, what string) *core.Expr {
	return &core.Expr{Kind: core.Head, Pos: e.Pos, Args: []*core.Expr{c.want(e, c.fresh(core.Int), what)}}
}

func (c *checker) expr(e *syntax.Expr) (*core.Expr, *typeVar) {
	switch e.Kind {
	case syntax.Number, syntax.Boolean:
		value := c.literal(e)
		return &core.Expr{Kind: core.Const, Pos: e.Pos, Value: value}, c.fresh(value.Type)
	case syntax.Variable:
		return c.call(e, c.lookUp(e, stream))
	case syntax.Call:
		return c.call(e, c.lookUp(e, function))
	case syntax.Index:
		return c.member(e, c.lookUp(e, family))
	case syntax.Operator:
		return c.operator(e)
	case syntax.If:
		return c.conditional(e)
	case syntax.Function:
		return c.function(e)
	case syntax.Family:
		return c.family(e)
	}
	return c.let(e)
}

func (c *checker) literal(e *syntax.Expr) core.Constant {
	switch {
	case e.Text == "true":
		return core.Constant{Type: core.Bool, Bits: 1}
	case e.Text == "false":
		return core.Constant{Type: core.Bool}
	case strings.ContainsAny(e.Text, ".e"):
		value, err := strconv.ParseFloat(e.Text, 64)
		if err != nil {
			c.fail(e.Pos, "the number is too large for a 64-bit real")
		}
		return core.Constant{Type: core.Real, Bits: math.Float64bits(value)}
	}
	value, err := strconv.ParseInt(e.Text, 10, 64)
	if err != nil {
		c.fail(e.Pos, "the number is too large for a 64-bit integer")
	}
	return core.Constant{Type: core.Int, Bits: uint64(value)}
}

func (c *checker) operator(e *syntax.Expr) (*core.Expr, *typeVar) {
	element := c.fresh(core.Any)
	out, types := &core.Expr{Kind: core.Cons, Pos: e.Pos}, []*typeVar{element, element, element}
	for op := range core.IsEod {
		if op.String() == e.Text && op.Arity() == len(e.Args) {
			out.Kind, out.Op, types = core.Apply, op, c.operatorTypes(op)
		}
	}
	for i, arg := range e.Args {
		out.Args = append(out.Args, c.want(arg, types[i], fmt.Sprintf("this operand of %q", e.Text)))
	}
	return out, types[len(e.Args)]
}

func (c *checker) conditional(e *syntax.Expr) (*core.Expr, *typeVar) {
	condition := c.want(e.Args[0], c.fresh(core.Bool), "the condition")
	branch, result := c.expr(e.Args[1])
	out := &core.Expr{Kind: core.Filter, Pos: e.Pos, Args: []*core.Expr{condition, branch}}
	if len(e.Args) == 3 {
		out.Kind, out.Args = core.Select,
			append(out.Args, c.want(e.Args[2], result, "like the first branch, the second"))
	}
	return out, result
}

// call translates a use of a function or, without arguments, of a stream. An annotation goes to each argument.
func (c *checker) call(e *syntax.Expr, b *binding) (*core.Expr, *typeVar) {
	out, types := b.use, c.instantiate(b)
	out.Pos = e.Pos
	for i, arg := range e.Args {
		name := fmt.Sprintf("argument %d of %s", i+1, e.Text)
		var rank []*core.Expr
		if arg.Kind == syntax.Placed {
			arg, rank = arg.Args[0], []*core.Expr{c.integer(arg.Args[1], "a rank")}
		}
		translated := c.want(arg, types[i], name)
		if e.Parallel {
			translated = &core.Expr{Kind: core.Spawn, Pos: arg.Pos, Args: append([]*core.Expr{translated}, rank...),
				Process: c.process(name, e.Pos)}
		}
		out.Args = append(out.Args, translated)
	}
	return &out, types[len(e.Args)]
}

func (c *checker) process(name string, pos syntax.Pos) *core.Process {
	process := &core.Process{Name: name, Pos: pos}
	c.processes = append(c.processes, process)
	return process
}

// member translates an indexed use. A family with one index is a single row.
func (c *checker) member(e *syntax.Expr, b *binding) (*core.Expr, *typeVar) {
	out := &core.Expr{Kind: core.Member, Pos: e.Pos, Args: core.Refs([]*core.Var{b.use.Var}, e.Pos)}
	if len(e.Args) == 1 {
		out.Args = append(out.Args, constant(0))
	}
	for _, index := range e.Args {
		out.Args = append(out.Args, c.integer(index, "an index"))
	}
	return out, b.types[len(e.Args)]
}

func constant(value uint64) *core.Expr {
	return &core.Expr{Kind: core.Const, Value: core.Constant{Type: core.Int, Bits: value}}
}
