package machine

import (
	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
)

// A reference is an address. Away from the variable's processor it has that processor's number, plus 1, above
// homeShift, where no address has any bits.
const (
	homeShift   = 48
	addressMask = 1<<homeShift - 1
)

func (r *processor) mark() int64 { return int64(r.self+1) << homeShift }

func homeOf(reference int64) int { return int(reference>>homeShift) - 1 }

// export appends words to a message, and makes the references among them mean the same on every processor.
func (r *processor) export(message, bytes []byte, references []int) []byte {
	message = append(message, bytes...)
	for _, i := range references {
		if word := &words(message[len(message)-len(bytes):])[i]; *word <= addressMask {
			*word |= r.mark()
		}
	}
	return message
}

// admit turns the references that have come home into addresses.
func (r *processor) admit(bytes []byte, references []int) {
	for _, i := range references {
		if word := &words(bytes)[i]; homeOf(*word) == r.self {
			*word &= addressMask
		}
	}
}

func (r *processor) locateGlobals() {
	if r.self == 0 {
		r.globals = r.instance.Static(new(ir.Var))
		r.ep.Barrier(uint64(r.globals | r.mark()))
	} else {
		r.globals = int64(r.ep.Barrier(0))
	}
}

// Globals is a reference to the main program's variables.
type Globals struct{}

// Type implements ir.Expr.
func (Globals) Type() ir.Type { return ir.Address }

// CompileInt implements interp.IntExpr.
func (Globals) CompileInt(*interp.Compiler) func(interp.Frame) int64 {
	return func(f interp.Frame) int64 { return processOf(f).globals }
}

// A Local is the address that a reference gives, which must be on this processor.
type Local struct {
	Reference ir.Expr
	// Name, Verb and IsParam are for the error.
	Name, Verb string
	IsParam    bool
}

// Type implements ir.Expr.
func (*Local) Type() ir.Type { return ir.Address }

// CompileInt implements interp.IntExpr.
func (e *Local) CompileInt(c *interp.Compiler) func(interp.Frame) int64 {
	reference, line := c.Int(e.Reference), c.Line()
	return func(f interp.Frame) int64 {
		address := reference(f)
		if address > addressMask {
			e.refuse(line, homeOf(address))
		}
		return address
	}
}

func (e *Local) refuse(line, home int) {
	if e.IsParam {
		interp.Fail(line, "reading a remote VAR: %s is on processor %d, so it can only be assigned here",
			e.Name, home)
	}
	interp.Fail(line, "nonlocal variable: it %s %s, which is on processor %d; use an argument or a channel",
		e.Verb, e.Name, home)
}

// A Store copies bytes to where a reference leads, which takes a message if that is on another processor.
type Store struct {
	ir.At
	To, From ir.Expr
	Bytes    int
}

// Compile implements interp.Statement.
func (s *Store) Compile(c *interp.Compiler) interp.Step {
	to, from := c.Int(s.To), c.Int(s.From)
	return func(f interp.Frame) interp.Jump {
		reference, value := to(f), interp.Bytes(from(f), s.Bytes)
		if reference <= addressMask {
			copy(interp.Bytes(reference, s.Bytes), value)
			return 0
		}
		p := processOf(f)
		p.pause(s.Line)
		p.runner.Store(homeOf(reference), reference&addressMask, value)
		p.resume()
		return 0
	}
}

// A Clear sets a variable to zeros.
type Clear struct {
	ir.At
	Var *ir.Var
}

// Compile implements interp.Statement.
func (s *Clear) Compile(c *interp.Compiler) interp.Step {
	address := c.Address(s.Var)
	return func(f interp.Frame) interp.Jump {
		clear(interp.Bytes(address(f), s.Var.Bytes))
		return 0
	}
}

// A Bounded is an integer that must lie between 0 and High. Message is a format for one that does not.
type Bounded struct {
	X       ir.Expr
	High    int64
	Message string
}

// Type implements ir.Expr.
func (*Bounded) Type() ir.Type { return ir.Int64 }

// CompileInt implements interp.IntExpr.
func (e *Bounded) CompileInt(c *interp.Compiler) func(interp.Frame) int64 {
	x, line := c.Int(e.X), c.Line()
	return func(f interp.Frame) int64 {
		value := x(f)
		if value < 0 || value > e.High {
			interp.Fail(line, e.Message, value)
		}
		return value
	}
}
