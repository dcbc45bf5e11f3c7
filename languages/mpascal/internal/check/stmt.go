package check

import (
	"fmt"
	"strings"

	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
)

func (c *checker) statements(list ...syntax.Stmt) {
	for _, s := range list {
		c.statement(s)
	}
}

func (c *checker) statement(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.Assign:
		c.assignment(s)
	case *syntax.Call:
		c.procedureCall(s)
	case *syntax.Compound:
		c.statements(s.List...)
	case *syntax.Block:
		c.block(s)
	case *syntax.If:
		c.want(s.Cond, booleanType, "the condition of an IF")
		c.statements(s.Then, s.Else)
	case *syntax.Case:
		c.caseOf(s)
	case *syntax.While:
		c.want(s.Cond, booleanType, "the condition of a WHILE")
		c.statement(s.Body)
	case *syntax.Repeat:
		c.statements(s.List...)
		c.want(s.Cond, booleanType, "the condition of an UNTIL")
	case *syntax.For:
		c.loop(s)
	case *syntax.With:
		c.with(s)
	case *syntax.Create:
		c.create(s)
	}
}

func (c *checker) assignment(s *syntax.Assign) {
	to := c.target(s.To, "assigned").Item()
	switch from := c.value(s.Value); {
	case to.Synchronises():
		c.fail(s, "%s cannot be copied, so %v cannot be assigned", to.uncopiable(), to)
	case to == integerType && from == realType:
		c.fail(s.Value, "a REAL cannot be assigned to an INTEGER: use ROUND or TRUNC, or DIV for /")
	case !assignable(to, from):
		c.fail(s.Value, "%v cannot be assigned to %v%s", from, to, distinction(from, to))
	}
}

// distinction explains two types that read alike.
func distinction(a, b *Type) string {
	if a.String() == b.String() {
		return ", which is declared apart from it: name one type, and use it for both"
	}
	return ""
}

// target checks a variable that is about to be changed. Within a function, its name stands for its result.
func (c *checker) target(e syntax.Expr, changed string) *Type {
	name, isName := e.(*syntax.Name)
	if !isName {
		return c.variable(e)
	}
	switch object := c.resolve(name).(type) {
	case *Unit:
		for u := c.unit; u != nil; u = u.Outer {
			if u == object && u.Result != nil {
				c.Objects[name], c.Types[e] = u.Result, u.Result.Type
				return u.Result.Type
			}
		}
	case *Variable:
		if object.Role == Index {
			return c.fail(e, "the FORALL index %s cannot be %s inside its FORALL", object.Name, changed)
		}
		if object.looping {
			return c.fail(e, "the control variable %s cannot be %s inside its FOR loop", object.Name, changed)
		}
	}
	return c.variable(e)
}

func (c *checker) block(s *syntax.Block) {
	if s.Creates {
		c.Units[s] = &Unit{Name: c.unit.Name}
		c.unit.callees = append(c.unit.callees, c.Units[s])
		defer c.enter(c.Units[s])()
	} else {
		defer c.open()()
	}
	for _, g := range s.Vars {
		c.Locals[s] = append(c.Locals[s], c.variables(g)...)
	}
	if c.resolvePointers(); s.Creates {
		c.unit.Locals = c.Locals[s]
	}
	c.statement(s.Body)
}

func (c *checker) caseOf(s *syntax.Case) {
	t, seen := c.value(s.Value), map[int64]bool{}
	if !t.isOrdinal() && t != invalid {
		t = c.fail(s.Value, "the value of a CASE must be INTEGER, CHAR or BOOLEAN, not %v", t)
	}
	for _, arm := range s.Arms {
		for _, label := range arm.Labels {
			if k := c.constant(label); c.fits(label, k.Type, t, "this label") {
				if seen[k.Int] {
					c.fail(label, "the CASE already has the label %s", t.show(k.Int))
				}
				seen[k.Int] = true
			}
		}
		c.statement(arm.Body)
	}
}

// counter checks the variable and the bounds of a FOR or a FORALL, and returns the variable.
func (c *checker) counter(name *syntax.Name, from, to syntax.Expr, of string) *Variable {
	v, isVariable := c.resolve(name).(*Variable)
	switch {
	case !isVariable:
		v = c.newVariable(name, c.misused(name, "a whole variable"))
	case v.Role == Index:
		v = c.newVariable(name, c.target(name, "counted again"))
	case !v.Type.isOrdinal() && v.Type != invalid:
		v = c.newVariable(name, c.fail(name, "the variable of a %s must be INTEGER, CHAR or BOOLEAN, not %v", of,
			v.Type))
	}
	c.want(from, v.Type, "a bound of this "+of)
	c.want(to, v.Type, "a bound of this "+of)
	return v
}

func (c *checker) loop(s *syntax.For) {
	v := c.counter(s.Var, s.From, s.To, "FOR")
	if v.child != c.child {
		defer c.open()()
		v = c.newVariable(s.Var, v.Type)
		c.declare(s.Var, v)
	}
	if v.looping {
		c.fail(s.Var, "the control variable %s is already counting an outer FOR loop", v.Name)
	}
	c.Types[s.Var], v.looping = v.Type, true
	c.statement(s.Body)
	v.looping = false
}

func (c *checker) with(s *syntax.With) {
	t := c.whole(s.Record, c.variable(s.Record))
	if t.Kind != Record {
		// The fields are unknown, so the body would only give false reports.
		if t != invalid {
			c.fail(s.Record, "WITH needs a record, not %v", t)
		}
		return
	}
	record := &Variable{Type: t, Role: Opened, Owner: c.unit, Root: c.root(s.Record), child: c.child}
	c.Opened[s], c.flows = record, append(c.flows, flow{record.Root, record, c.unit})
	defer c.open()()
	for _, field := range t.Fields {
		c.scope.objects[strings.ToLower(field.Name)] = &OpenField{record, field}
	}
	c.statement(s.Body)
}

func (c *checker) create(s *syntax.Create) {
	for u := c.unit; u != nil; u = u.Outer {
		u.Creates = true
	}
	defer c.open()()
	word := "FORK"
	if s.Index != nil {
		word = "FORALL"
		index := c.newVariable(s.Index, c.counter(s.Index, s.From, s.To, word).Type)
		c.want(s.Grouping, integerType, "a GROUPING")
		index.Role = Index
		c.declare(s.Index, index)
	}
	c.want(s.Place, integerType, "the processor after @")
	for _, port := range s.Ports {
		c.port(port)
	}
	if call, ok := s.Body.(*syntax.Call); ok {
		if callee, ok := c.scope.find(call.Key()).(*Unit); ok {
			c.procedureCall(call)
			c.started = append(c.started, callee)
			for _, param := range callee.Params {
				param.remote = param.Role == VarParam
			}
			return
		}
	}
	child := &Unit{Name: fmt.Sprintf("%s on line %d", word, s.Line)}
	defer c.enter(child)()
	c.Units[s], c.child, c.started = child, child, append(c.started, child)
	c.statement(s.Body)
}

func (c *checker) port(e syntax.Expr) {
	t := c.variable(e)
	for t.Kind == Array {
		t = t.Element
	}
	if t.Kind != Channel && t != invalid {
		c.fail(e, "a PORT must be a channel or an array of channels, not %v", c.Types[e])
	}
	if root := c.root(e); root != nil && root.Role == Plain {
		root.Ported = true
	} else {
		c.PortsAnything = true
	}
}
