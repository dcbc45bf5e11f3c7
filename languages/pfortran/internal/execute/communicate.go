package execute

import (
	"hash/crc32"
	"unsafe"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/transport"
)

// communicate pauses the computation, and gives the runner's next statement its identity: its line, its column, the
// calls that led to it, and a digest of what else the ranks must agree on.
func (r *Rank) communicate(line, column int, agreed uint32) *pfortran.Process {
	r.pause()
	r.flushFiles()
	return r.process.At(pfortran.Line(line).With(uint64(column)<<32 | uint64(agreed)).With(r.path).CalledFrom(r.caller))
}

// A Synchronize waits for all ranks.
type Synchronize struct {
	ir.At
	Column int
}

// Compile implements interp.Statement.
func (s *Synchronize) Compile(*interp.Compiler) interp.Step {
	return func(f interp.Frame) interp.Jump {
		r := rankOf(f)
		r.communicate(s.Line, s.Column, 0).Synchronize()
		r.resume()
		return 0
	}
}

// A Fetch is the term Value@From. It sets the Int32 Sender, which is negative on a rank that gets nothing.
type Fetch struct {
	ir.At
	Column   int
	Pattern  typed.Pattern
	To, From ir.Expr
	// Each is the Int32 that stands for myProc in the addresses of typed.Pairs.
	Each  *ir.Var
	Value Elements
	// Size is that of an array's elements, and nil for a single value.
	Size   ir.Expr
	Into   Temporary
	Sender *ir.Var
}

// Compile implements interp.Statement.
func (s *Fetch) Compile(c *interp.Compiler) interp.Step {
	route, value, set := s.route(c), s.Value.compile(c), s.Into.setter(c)
	sender := interp.At[int32](c.Instance.Static(s.Sender))
	var size func(interp.Frame) int64
	if s.Size != nil {
		size = c.Int(s.Size)
	}
	var arrived []byte
	return func(f interp.Frame) interp.Jump {
		var from int
		r, along := rankOf(f), route(f)
		arrived, from = pfortran.Get(r.communicate(s.Line, s.Column, 0), along, func() []byte {
			mine := r.packed(value(f)).bytes()
			if r.Refuel(r.thread); len(mine) > maxValue {
				interp.Fail(s.Line, "this would send %d bytes, and the limit for one statement is %d", len(mine),
					maxValue)
			}
			return mine
		}, arrived[:0])
		r.resume()
		v := view{address: addressOf(arrived), count: 1, size: int64(len(arrived))}
		if size != nil {
			v.size = size(f)
			v.count = int64(len(arrived)) / max(v.size, 1)
		}
		set(v)
		*sender = int32(from)
		return 0
	}
}

// maxValue leaves room in a message for the runner's header.
const maxValue = transport.MaxMessage - 1024

// addressOf is for bytes on the heap, which do not move.
func addressOf(bytes []byte) int64 { return int64(uintptr(unsafe.Pointer(unsafe.SliceData(bytes)))) }

func (s *Fetch) route(c *interp.Compiler) func(interp.Frame) pfortran.Route {
	from := c.Int(s.From)
	switch s.Pattern {
	case typed.Broadcast:
		return func(f interp.Frame) pfortran.Route { return pfortran.From(int(from(f))) }
	case typed.Shift:
		return func(f interp.Frame) pfortran.Route { return pfortran.Offset(int(from(f))) }
	}
	to := c.Int(s.To)
	if s.Pattern == typed.Between {
		return func(f interp.Frame) pfortran.Route { return pfortran.Between(int(to(f)), int(from(f))) }
	}
	each := interp.At[int32](c.Instance.Static(s.Each))
	return func(f interp.Frame) pfortran.Route {
		return pfortran.Pairs(func(myProc int) (int, int) {
			*each = int32(myProc)
			return int(to(f)), int(from(f))
		})
	}
}

// A Reduce is the term F{Operand}, for all ranks or else for the Root.
type Reduce struct {
	ir.At
	Column  int
	Root    ir.Expr
	Operand Elements
	// Agreed are the operator's further arguments.
	Agreed []Elements
	// Combine computes Result from Lower and Higher, which come from the lower and the higher ranks.
	Combine               []ir.Stmt
	Lower, Higher, Result Temporary
	Into                  Temporary
}

// A reduction is a compiled Reduce.
type reduction struct {
	*Reduce
	root                              func(interp.Frame) int64
	combine                           interp.Step
	setLower, setHigher, setCombining func(view)
}

// Compile implements interp.Statement.
func (s *Reduce) Compile(c *interp.Compiler) interp.Step {
	operand, set := s.Operand.compile(c), s.Into.setter(c)
	compiled := &reduction{
		Reduce: s, combine: c.Block(s.Combine),
		setLower: s.Lower.setter(c), setHigher: s.Higher.setter(c), setCombining: s.Result.setter(c),
	}
	if s.Root != nil {
		compiled.root = c.Int(s.Root)
	}
	var agreed []func(interp.Frame) view
	for _, extra := range s.Agreed {
		agreed = append(agreed, extra.compile(c))
	}
	return func(f interp.Frame) interp.Jump {
		r, digest := rankOf(f), uint32(0)
		values := r.copyOf(operand(f))
		for _, extra := range agreed {
			digest = crc32.Update(digest, crc32.IEEETable, r.packed(extra(f)).bytes())
		}
		if values.size == 8 {
			reduce[uint64](compiled, f, values, digest)
		} else {
			reduce[uint32](compiled, f, values, digest)
		}
		set(values)
		return 0
	}
}

func reduce[T uint32 | uint64](s *reduction, f interp.Frame, all view, agreed uint32) {
	r, values := rankOf(f), transport.Values[T](all.bytes())
	result := r.reserve(all.count, all.size)
	operator := func(_ transport.Meter, mine, theirs []T) {
		lower, higher := all, all
		lower.address, higher.address = addressOf(transport.Bytes(mine)), addressOf(transport.Bytes(theirs))
		if r.process.Partner() < r.process.MyProc() {
			lower, higher = higher, lower
		}
		s.setLower(lower)
		s.setHigher(higher)
		s.setCombining(result)
		clear(result.bytes())
		r.resume()
		s.combine(f)
		r.pause()
		copy(transport.Bytes(mine), result.bytes())
	}
	if s.root == nil {
		pfortran.Reduce(r.communicate(s.Line, s.Column, agreed), values, operator, values)
	} else {
		root := int(s.root(f))
		pfortran.ReduceTo(r.communicate(s.Line, s.Column, agreed), values, root, operator, values)
	}
	r.resume()
}
