package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/syntax"
)

// A role is the way in which a name is used.
type role uint8

const (
	stream role = iota
	function
	family
)

var roles = [...]struct{ noun, usage string }{
	stream:   {"a stream", "%s"},
	function: {"a function", "%s(...)"},
	family:   {"a family", "%s[...]"},
}

// A binding is what a name means.
type binding struct {
	role role
	// use is the expression for a use of the name, without its arguments.
	use core.Expr
	// types are those of the arguments or indices, then that of the result.
	types []*typeVar
	// polymorphic is set once a function's definition, at level, has been checked.
	polymorphic bool
	level       int
}

// bind gives a name a meaning until the function that it returns is called.
func (c *checker) bind(name string, b *binding) (unbind func()) {
	key := strings.ToLower(name)
	shadowed := c.scope[key]
	c.scope[key] = b
	return func() { c.scope[key] = shadowed }
}

func (c *checker) lookUp(e *syntax.Expr, want role) *binding {
	b := c.scope[strings.ToLower(e.Text)]
	switch {
	case b == nil && c.defining[strings.ToLower(e.Text)] > 0:
		c.fail(e.Pos, "%s is not defined: a definition that uses itself starts with Let rec", e.Text)
	case b == nil && definesLater(c.tree, e):
		c.fail(e.Pos, "%s is not defined yet: move its Let up or, if two functions call each other, "+
			"define the second inside the first", e.Text)
	case b == nil:
		c.fail(e.Pos, "%s is not defined", e.Text)
	case b.role != want:
		c.fail(e.Pos, "%s is %s, not %s: write "+roles[b.role].usage, e.Text, roles[b.role].noun, roles[want].noun,
			e.Text)
	case len(e.Args) != len(b.types)-1:
		c.fail(e.Pos, "%s takes %d, not %d, in its brackets", e.Text, len(b.types)-1, len(e.Args))
	}
	return b
}

// definesLater reports whether the tree defines the function that a call names, on a later line or column.
func definesLater(tree, call *syntax.Expr) bool {
	if tree.Kind == syntax.Function && strings.EqualFold(tree.Text, call.Text) &&
		cmp.Or(tree.Pos.Line-call.Pos.Line, tree.Pos.Column-call.Pos.Column) > 0 {
		return true
	}
	return slices.ContainsFunc(tree.Args, func(part *syntax.Expr) bool { return definesLater(part, call) })
}

// predefine binds the built-in names, and then the host's. A program may define any of them anew.
func (c *checker) predefine(host core.Host) {
	declare := func(name string, use core.Expr, types ...*typeVar) {
		b := &binding{role: function, use: use, types: types, polymorphic: true, level: -1}
		if len(types) == 1 {
			b.role = stream
		}
		c.bind(name, b)
	}
	element := c.fresh(core.Any)
	declare("Hd", core.Expr{Kind: core.Head}, element, element)
	declare("Tl", core.Expr{Kind: core.Tail}, element, element)
	declare("eod", core.Expr{Kind: core.Const, Value: core.Constant{Type: core.Any}}, element)
	for op := core.IsEod; int(op) < len(core.Ops); op++ {
		declare(op.String(), core.Expr{Kind: core.Apply, Op: op}, c.operatorTypes(op)...)
	}
	for i, input := range host.Inputs {
		declare(input.Name, core.Expr{Kind: core.Input, Index: i}, c.fresh(input.Result))
	}
	for i, primitive := range host.Primitives {
		var types []*typeVar
		for _, param := range primitive.Params {
			types = append(types, c.fresh(param))
		}
		declare(primitive.Name, core.Expr{Kind: core.Primitive, Index: i}, append(types, c.fresh(primitive.Result))...)
	}
}

// operatorTypes returns the types of an operation's operands, then that of its result.
func (c *checker) operatorTypes(op core.Op) []*typeVar {
	operand := c.fresh(core.Ops[op].Operands)
	result := operand
	if core.Ops[op].Result != 0 {
		result = c.fresh(core.Ops[op].Result)
	}
	return []*typeVar{operand, operand, result}[2-op.Arity():]
}
