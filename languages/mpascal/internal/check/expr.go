package check

import (
	"slices"

	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
	"github.com/gongbench/gong/models/excerpt"
)

// want checks an expression, if there is one, that must have a type.
func (c *checker) want(e syntax.Expr, t *Type, role string) {
	if e != nil {
		c.fits(e, c.value(e), t, role)
	}
}

// fits reports whether a value suits its role, and neither type is a mistake.
func (c *checker) fits(at syntax.Node, got, wanted *Type, role string) bool {
	if !assignable(wanted, got) {
		c.fail(at, "%s must be %v, not %v%s", role, wanted, got, distinction(got, wanted))
		return false
	}
	return got != invalid && wanted != invalid
}

// value checks an expression that is used as a value, so that a channel gives an item.
func (c *checker) value(e syntax.Expr) *Type {
	t := c.expr(e)
	if c.Types[e] = t; t != invalid {
		if k := c.fold(e); k != nil {
			c.Constants[e] = k
		}
	}
	if t = t.Item(); t.Synchronises() {
		return c.fail(e, "%s cannot be copied, so %v is no value", t.uncopiable(), t)
	}
	return t
}

func (c *checker) constant(e syntax.Expr) *Constant {
	if t := c.value(e); c.Constants[e] != nil {
		return c.Constants[e]
	} else if t != invalid {
		c.fail(e, "a constant is needed here: use literals and earlier constants, without overflow or division by zero")
	}
	return &Constant{Type: invalid}
}

func (c *checker) expr(e syntax.Expr) *Type {
	switch e := e.(type) {
	case *syntax.Integer:
		return integerType
	case *syntax.Real:
		return realType
	case *syntax.Text:
		if len(e.Value) == 1 {
			return charType
		}
		return textType
	case *syntax.Paren:
		return c.value(e.X)
	case *syntax.Unary:
		return c.unary(e)
	case *syntax.Binary:
		return c.binary(e)
	case *syntax.Ready:
		if t := c.variable(e.X); t.Kind != Channel && t != invalid {
			c.fail(e, "? tests one channel, not %v", t)
		}
		return booleanType
	case *syntax.Padded:
		return c.fail(e.Width, "only WRITE and WRITELN take a width")
	case *syntax.Call:
		return c.functionCall(e)
	case *syntax.Name:
		switch object := c.resolve(e).(type) {
		case *Constant:
			return object.Type
		case *Unit, Builtin:
			return c.functionCall(&syntax.Call{Name: e})
		case *Type:
			return c.misused(e, "a value")
		}
	}
	return c.variable(e)
}

// variable checks an expression that must have a place in memory.
func (c *checker) variable(e syntax.Expr) *Type {
	t := c.designator(e)
	c.Types[e] = t
	return t
}

func (c *checker) designator(e syntax.Expr) *Type {
	switch e := e.(type) {
	case *syntax.Name:
		switch object := c.resolve(e).(type) {
		case *Variable:
			return object.Type
		case *OpenField:
			return object.Field.Type
		}
		return c.misused(e, "a variable")
	case *syntax.Index:
		if t := c.part(e.X, Array, "a subscript needs an array"); t != invalid {
			c.want(e.Index, t.Index, "this subscript")
			return t.Element
		}
	case *syntax.Select:
		if t := c.part(e.X, Record, "a field needs a record"); t != invalid {
			if c.Fields[e] = t.field(e.Field.Text); c.Fields[e] == nil {
				return c.fail(e.Field, "%v has no field %s", t, excerpt.Of(e.Field.Text))
			}
			return c.Fields[e].Type
		}
	case *syntax.Deref:
		if t := c.part(e.X, Pointer, "^ needs a pointer"); t != invalid && t.Element != nil {
			return t.Element
		}
	default:
		c.fail(e, "a variable is needed here, not a value")
	}
	return invalid
}

// part checks a variable of which a part is taken.
func (c *checker) part(e syntax.Expr, kind Kind, need string) *Type {
	t := c.whole(e, c.variable(e))
	if t.Kind != kind && t != invalid {
		return c.fail(e, "%s, not %v", need, t)
	}
	return t
}

func (c *checker) whole(e syntax.Expr, t *Type) *Type {
	if t.Kind == Channel {
		return c.fail(e, "a channel cannot be selected into: read a whole item into a variable first")
	}
	return t
}

// root returns the variable of which a checked designator is a part, or nil if a pointer leads to it.
func (c *checker) root(e syntax.Expr) *Variable {
	switch e := e.(type) {
	case *syntax.Index:
		return c.root(e.X)
	case *syntax.Select:
		return c.root(e.X)
	case *syntax.Name:
		switch object := c.Objects[e].(type) {
		case *Variable:
			return object
		case *OpenField:
			return object.Record
		}
	}
	return nil
}

func (c *checker) unary(e *syntax.Unary) *Type {
	t := c.value(e.X)
	if t == invalid || t == integerType || e.Op == "NOT" && t == booleanType || e.Op != "NOT" && t == realType {
		return t
	}
	return c.fail(e, "%s does not apply to %v", e.Op, t)
}

// IsComparison reports whether a binary operator compares.
func IsComparison(op string) bool {
	return slices.Contains([]string{"=", "<>", "<", "<=", ">", ">="}, op)
}

func (c *checker) binary(e *syntax.Binary) *Type {
	x, y := c.value(e.X), c.value(e.Y)
	if x == invalid || y == invalid {
		return invalid
	}
	numbers, integers, hint := x.isNumber() && y.isNumber(), x == integerType && y == integerType, ""
	switch e.Op {
	case "+", "-", "*", "/":
		if integers && e.Op != "/" {
			return integerType
		} else if numbers {
			return realType
		}
	case "DIV", "MOD", "SHL", "SHR":
		if hint = ": it needs two INTEGERs"; integers {
			return integerType
		}
	case "AND", "OR", "XOR":
		if hint = ": bracket each comparison, as in (a < b) AND (b < c)"; x == y && (integers || x == booleanType) {
			return x
		}
	default:
		pointers := x.Kind == Pointer && (assignable(x, y) || assignable(y, x)) && (e.Op == "=" || e.Op == "<>")
		if numbers || pointers || x == y && x.isOrdinal() {
			return booleanType
		}
	}
	return c.fail(e.OpAt, "%s does not apply to %v and %v%s", e.Op, x, y, hint)
}
