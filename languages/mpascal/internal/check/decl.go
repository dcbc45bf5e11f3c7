package check

import (
	"cmp"
	"math"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
	"github.com/gongbench/gong/models/excerpt"
)

// A forwardPointer is a pointer type whose target may be declared after it.
type forwardPointer struct {
	pointer *Type
	target  *syntax.Name
}

func (c *checker) declarations(decls []syntax.Decl) {
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *syntax.ConstDecl:
			c.declare(decl.Name, c.constDecl(decl))
		case *syntax.TypeDecl:
			t := c.typ(decl.Type)
			if t.name == "" || t.Kind == Pointer && t.Element == nil {
				t.name = excerpt.Of(decl.Text)
			}
			c.declare(decl.Name, t)
		case *syntax.Group:
			c.unit.Locals = append(c.unit.Locals, c.variables(decl)...)
		case *syntax.Routine:
			c.resolvePointers()
			c.routine(decl)
		}
	}
	c.resolvePointers()
}

func (c *checker) resolvePointers() {
	for _, p := range c.pointers {
		p.pointer.Element = c.typ(p.target)
	}
	c.pointers = nil
}

func (c *checker) constDecl(decl *syntax.ConstDecl) *Constant {
	value := c.constant(decl.Value)
	if c.unit != c.Main {
		return value
	}
	if text, replaced := c.set[decl.Key()]; replaced {
		delete(c.set, decl.Key())
		if other := c.setting(text, value.Type); other != nil {
			value = other
		} else if value.Type != invalid {
			c.badSetting = cmp.Or(c.badSetting, usage.Errorf("--set %s=%s: the value must be a constant of type %v",
				decl.Key(), excerpt.Of(text), value.Type))
		}
	}
	if value.Type == integerType {
		c.Integers[decl.Key()] = value.Int
	}
	return value
}

// setting returns the constant that a text from the command line gives, or nil.
func (c *checker) setting(text string, t *Type) *Constant {
	if t == charType && len(text) == 1 {
		return &Constant{Type: t, Int: int64(text[0])}
	}
	e := syntax.ParseExpr(text)
	if e == nil {
		return nil
	}
	defer func(errors *source.Errors) { c.errors = errors }(c.errors)
	defer c.open()()
	c.errors = new(source.Errors)
	switch value := c.constant(e); {
	case value.Type == t:
		return value
	case t == realType && value.Type == integerType:
		return &Constant{Type: t, Real: float64(value.Int)}
	case t == integerType && value.Type == realType && value.Real == math.Trunc(value.Real) && value.isExact():
		return &Constant{Type: t, Int: int64(value.Real)}
	}
	return nil
}

func (k *Constant) isExact() bool { return math.Abs(k.Real) <= 1<<53 }

func (c *checker) variables(g *syntax.Group) (variables []*Variable) {
	t := c.typ(g.Type)
	for _, name := range g.Names {
		v := c.newVariable(name, t)
		if g.IsVar {
			v.Role = VarParam
		} else if c.unit.bytes += t.Bytes; c.unit.bytes > MaxBytes {
			c.fail(name, "the variables of %s are past the limit of %d MiB", c.unit.Name, MaxBytes>>20)
			c.unit.bytes = 0
		}
		c.declare(name, v)
		variables = append(variables, v)
	}
	return variables
}

func (c *checker) newVariable(name *syntax.Name, t *Type) *Variable {
	return &Variable{Name: excerpt.Of(name.Text), Type: t, Owner: c.unit, child: c.child}
}

func (c *checker) routine(decl *syntax.Routine) {
	unit := &Unit{Name: excerpt.Of(decl.Text), Body: decl.Body}
	c.unit.Routines = append(c.unit.Routines, unit)
	c.declare(decl.Name, unit)
	defer c.enter(unit)()
	if decl.Result != nil {
		t := c.typ(decl.Result)
		if t.IsStructured() || t.Synchronises() {
			t = c.fail(decl.Result, "a function cannot return %v: use a VAR parameter", t)
		}
		unit.Result, c.functions = c.newVariable(decl.Name, t), append(c.functions, unit)
	}
	for _, g := range decl.Params {
		params := c.variables(g)
		if t := params[0].Type; t.Synchronises() && !g.IsVar {
			c.fail(g, "%s cannot be passed by value: make %s a VAR parameter", t.uncopiable(), params[0].Name)
		}
		unit.Params = append(unit.Params, params...)
	}
	c.declarations(decl.Decls)
	c.statement(decl.Body)
}

func (t *Type) uncopiable() string {
	if t.HasChannels {
		return "a channel"
	}
	return "a spinlock"
}

func (c *checker) typ(e syntax.Type) *Type {
	switch e := e.(type) {
	case *syntax.PointerType:
		t := simple(Pointer, "^"+excerpt.Of(e.Target.Text))
		c.pointers = append(c.pointers, forwardPointer{t, e.Target})
		return t
	case *syntax.ChannelType:
		item := c.typ(e.Item)
		if item.Synchronises() {
			return c.fail(e.Item, "the items of a channel cannot hold %s", item.uncopiable())
		}
		return &Type{Kind: Channel, Bytes: WordBytes, HasChannels: true, Element: item}
	case *syntax.ArrayType:
		return c.array(e)
	case *syntax.RecordType:
		return c.record(e)
	}
	name := e.(*syntax.Name)
	if t, ok := c.resolve(name).(*Type); ok {
		return t
	}
	return c.misused(name, "a type")
}

func (c *checker) array(e *syntax.ArrayType) *Type {
	low, high, element := c.constant(e.Low), c.constant(e.High), c.typ(e.Element)
	switch {
	case low.Type == invalid || high.Type == invalid || element == invalid:
		return invalid
	case !low.Type.isOrdinal() || low.Type != high.Type:
		return c.fail(e.Low, "the bounds of an array must both be INTEGER, CHAR or BOOLEAN")
	case low.Int > high.Int:
		return c.fail(e.Low, "the bounds %s..%s leave the array empty", low.Type.show(low.Int), low.Type.show(high.Int))
	case uint64(high.Int-low.Int) >= uint64(MaxBytes/element.Bytes):
		return c.fail(e, "this array is past the limit of %d MiB, at %d bytes for each value", MaxBytes>>20, WordBytes)
	}
	return &Type{
		Kind: Array, Bytes: int(high.Int-low.Int+1) * element.Bytes, Element: element,
		Index: low.Type, Low: low.Int, High: high.Int,
		HasData: element.HasData, HasChannels: element.HasChannels, HasLocks: element.HasLocks,
	}
}

func (c *checker) record(e *syntax.RecordType) *Type {
	t, seen := &Type{Kind: Record}, map[string]bool{}
	for _, g := range e.Fields {
		part := c.typ(g.Type)
		t.HasData = t.HasData || part.HasData
		t.HasChannels, t.HasLocks = t.HasChannels || part.HasChannels, t.HasLocks || part.HasLocks
		for _, name := range g.Names {
			if seen[name.Key()] {
				c.fail(name, "the record already has a field %s", excerpt.Of(name.Text))
			}
			seen[name.Key()], t.Fields = true, append(t.Fields, &Field{name.Text, part, t.Bytes})
			if t.Bytes += part.Bytes; t.Bytes > MaxBytes {
				return c.fail(name, "this record is past the limit of %d MiB", MaxBytes>>20)
			}
		}
	}
	if t.Bytes == 0 {
		t.Bytes, t.HasData = WordBytes, true
	}
	return t
}
