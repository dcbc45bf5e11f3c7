package check

import (
	"slices"
	"strings"

	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/syntax"
)

func variable(name string, t *typeVar) *binding {
	return &binding{use: core.Expr{Kind: core.Ref, Var: &core.Var{Name: name}}, types: []*typeVar{t}}
}

// definition translates the right side of a Let, which sees its own name if it is recursive, and its parameters.
func (c *checker) definition(e *syntax.Expr, b *binding, recursive bool) (params []*core.Var, body *core.Expr) {
	if recursive {
		defer c.bind(e.Text, b)()
	}
	for i, param := range e.Params {
		if slices.ContainsFunc(params, func(v *core.Var) bool { return strings.EqualFold(v.Name, param.Name) }) {
			c.fail(param.Pos, "%s is named twice", param.Name)
		}
		own := variable(param.Name, b.types[i])
		params = append(params, own.use.Var)
		defer c.bind(param.Name, own)()
	}
	c.defining[strings.ToLower(e.Text)]++
	body = c.want(e.Args[0], b.types[len(e.Params)], "as its own definition uses it, "+e.Text)
	c.defining[strings.ToLower(e.Text)]--
	return params, body
}

// within completes the translation of a Let with the expression after its "in".
func (c *checker) within(e *syntax.Expr, b *binding, out *core.Expr) (*core.Expr, *typeVar) {
	defer c.bind(e.Text, b)()
	body, result := c.expr(e.Args[1])
	out.Pos, out.Args = e.Pos, append(out.Args, body)
	return out, result
}

func (c *checker) let(e *syntax.Expr) (*core.Expr, *typeVar) {
	b := variable(e.Text, c.fresh(core.Any))
	_, definition := c.definition(e, b, e.Rec)
	return c.within(e, b, &core.Expr{Kind: core.Let, Var: b.use.Var, Rec: e.Rec, Args: []*core.Expr{definition}})
}

func (c *checker) function(e *syntax.Expr) (*core.Expr, *typeVar) {
	f := &core.Func{Name: e.Text, Pos: e.Pos}
	b := &binding{role: function, use: core.Expr{Kind: core.Call, Func: f}, level: c.level}
	c.level++
	for range len(e.Params) + 1 {
		b.types = append(b.types, c.fresh(core.Any))
	}
	f.Params, f.Body = c.definition(e, b, true)
	c.level--
	b.polymorphic = true
	return c.within(e, b, &core.Expr{Kind: core.Lambda, Func: f})
}

// family translates a family to a function from a row and a column to a member, and a letrec that tabulates it.
func (c *checker) family(e *syntax.Expr) (*core.Expr, *typeVar) {
	b := variable(e.Text, c.fresh(core.Any))
	b.role = family
	table := &core.Expr{Kind: core.Family, Pos: e.Pos, Args: []*core.Expr{constant(1), nil, constant(0), nil}}
	for i, bound := range e.Bounds {
		table.Args[2-len(e.Bounds)+i] = c.integer(bound, "a bound")
		b.types = slices.Insert(b.types, 0, c.fresh(core.Int))
	}
	if e.Readers != nil {
		table.Args[2] = c.integer(e.Readers, "the number of readers")
	}
	if e.Parallel {
		table.Process = c.process("the family "+e.Text, e.Pos)
	}
	f := &core.Func{Name: e.Text + "[]", Pos: e.Pos}
	f.Params, f.Body = c.definition(e, b, e.Rec)
	if len(f.Params) == 1 {
		f.Params = slices.Insert(f.Params, 0, &core.Var{Name: "row"})
	}
	first := &core.Expr{Kind: core.Call, Pos: e.Pos, Func: f, Args: []*core.Expr{constant(0), constant(0)}}
	table.Args[3] = &core.Expr{Kind: core.Lambda, Pos: e.Pos, Func: f, Args: []*core.Expr{first}}
	return c.within(e, b, &core.Expr{Kind: core.Let, Var: b.use.Var, Rec: true, Args: []*core.Expr{table}})
}
