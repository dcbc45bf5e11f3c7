package interp

import (
	"github.com/gongbench/gong/languages/internal/ir"
)

// statement returns nil for one that does nothing.
func (c *Compiler) statement(s ir.Stmt) Step {
	switch s := s.(type) {
	case *ir.Assign:
		return c.assignment(s)
	case *ir.Copy:
		to, from := value[int64](c, s.To), value[int64](c, s.From)
		return func(f Frame) Jump {
			copy(Bytes(to.get(f), s.Bytes), Bytes(from.get(f), s.Bytes))
			return 0
		}
	case *ir.SetText:
		return c.setText(s)
	case *ir.Eval:
		return c.eval(s.X)
	case *ir.Label:
		return nil
	}
	c.effects++
	switch s := s.(type) {
	case *ir.If:
		return c.choice(s)
	case *ir.Switch:
		return c.selection(s)
	case *ir.While:
		return c.while(s)
	case *ir.For:
		if s.Var.Type() == ir.Int32 {
			return countedLoop[int32](c, s)
		}
		return countedLoop[int64](c, s)
	case *ir.Goto:
		jump := c.Jump(s.To)
		return func(Frame) Jump { return jump }
	case *ir.Return:
		return func(Frame) Jump { return returning }
	case *ir.Fail:
		if s.Value == nil {
			return func(Frame) Jump { panic(&Fault{s.Line, s.Message}) }
		}
		x := c.Int(s.Value)
		return func(f Frame) Jump { panic(fault(s.Line, s.Message, x(f))) }
	case Statement:
		return s.Compile(c)
	}
	panic(c.malformed("the statement %T", s))
}

func (c *Compiler) assignment(s *ir.Assign) Step {
	if s.To.Type() != s.Value.Type() {
		panic(c.malformed("a %v is assigned to a %v", s.Value.Type(), s.To.Type()))
	}
	switch s.To.Type() {
	case ir.Byte:
		return store[uint8](c, s)
	case ir.Bool, ir.Int32:
		return store[int32](c, s)
	case ir.Real32:
		return store[float32](c, s)
	case ir.Real64:
		return store[float64](c, s)
	}
	if step := c.storeSum(s); step != nil {
		return step
	}
	return store[int64](c, s)
}

func store[T number](c *Compiler, s *ir.Assign) Step {
	checked := c.Program.Checked && s.To.Type().IsReal()
	if to, ok := c.slotOf(s.To); ok {
		x := value[T](c, s.Value)
		return func(f Frame) Jump {
			v := x.get(f)
			if !isFinite(v) && checked {
				panic(realOverflow(s.Line))
			}
			*At[T](to.address(f)) = v
			return 0
		}
	}
	to, x := c.address(s.To), value[T](c, s.Value)
	return func(f Frame) Jump {
		address, v := to.get(f), x.get(f)
		if !isFinite(v) && checked {
			panic(realOverflow(s.Line))
		}
		*At[T](address) = v
		return 0
	}
}

// storeSum makes one closure of the commonest assignment, a checked sum into a variable. It returns nil for another.
func (c *Compiler) storeSum(s *ir.Assign) Step {
	to, isSlot := c.slotOf(s.To)
	sum, isBinary := s.Value.(*ir.Binary)
	if !isSlot || !isBinary || !c.Program.Checked || sum.Op != ir.Add && sum.Op != ir.Sub {
		return nil
	}
	x, y := value[int64](c, sum.X), value[int64](c, sum.Y)
	if sum.Op == ir.Add {
		return func(f Frame) Jump {
			a, b := x.get(f), y.get(f)
			if (a^(a+b))&(b^(a+b)) < 0 {
				panic(overflow(s.Line, a, "+", b))
			}
			*At[int64](to.address(f)) = a + b
			return 0
		}
	}
	return func(f Frame) Jump {
		a, b := x.get(f), y.get(f)
		if (a^b)&(a^(a-b)) < 0 {
			panic(overflow(s.Line, a, "-", b))
		}
		*At[int64](to.address(f)) = a - b
		return 0
	}
}

func realOverflow(line int) *Fault {
	return fault(line, "overflow: the result is too large for a real")
}

func (c *Compiler) setText(s *ir.SetText) Step {
	to := c.Text(s.To)
	var parts []func(Frame) []byte
	for _, part := range s.Parts {
		parts = append(parts, c.Text(part))
	}
	return func(f Frame) Jump {
		var short [128]byte
		target, joined := to(f), short[:0]
		for _, part := range parts {
			joined = append(joined, part(f)...)
		}
		for i := copy(target, joined); i < len(target); i++ {
			target[i] = ' '
		}
		return 0
	}
}

func (c *Compiler) eval(e ir.Expr) Step {
	switch e := e.(type) {
	case nil:
		return nil
	case *ir.Call:
		site := c.callSite(e)
		return func(f Frame) Jump { return Jump(min(0, site.run(f))) }
	}
	x := value[float64](c, e)
	return func(f Frame) Jump { x.get(f); return 0 }
}

func (c *Compiler) choice(s *ir.If) Step {
	test, then := c.Test(s.Cond), c.block(s.Then)
	if len(s.Else) == 0 {
		return func(f Frame) Jump {
			if test(f) {
				return then.run(f)
			}
			return 0
		}
	}
	otherwise := c.block(s.Else)
	return func(f Frame) Jump {
		if test(f) {
			return then.run(f)
		}
		return otherwise.run(f)
	}
}

func (c *Compiler) selection(s *ir.Switch) Step {
	x, otherwise := value[int64](c, s.Value), c.block(s.Default)
	// Small values, which are nearly all, skip the map.
	const tabled = 256
	var table []*block
	others := map[int64]*block{}
	for _, branch := range s.Cases {
		body := c.block(branch.Body)
		for _, v := range branch.Values {
			if others[v] = body; uint64(v) < tabled {
				for len(table) <= int(v) {
					table = append(table, otherwise)
				}
				table[v] = body
			}
		}
	}
	return func(f Frame) Jump {
		v := x.get(f)
		if uint64(v) < uint64(len(table)) {
			return table[v].run(f)
		}
		if body := others[v]; body != nil {
			return body.run(f)
		}
		return otherwise.run(f)
	}
}
