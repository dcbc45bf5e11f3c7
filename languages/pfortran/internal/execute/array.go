package execute

import (
	"fmt"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
)

// A Scope runs statements, and then frees the room of their temporaries.
type Scope struct {
	ir.At
	Body []ir.Stmt
}

// Compile implements interp.Statement.
func (s *Scope) Compile(c *interp.Compiler) interp.Step {
	body := c.Block(s.Body)
	return func(f interp.Frame) interp.Jump {
		r := rankOf(f)
		used := r.used
		jump := body(f)
		r.used = used
		return jump
	}
}

// reserve returns room for values until the Scope ends.
func (r *Rank) reserve(count, size int64) view {
	if r.used == len(r.scratch) {
		r.scratch = append(r.scratch, interp.NewMemory(0))
	}
	room := &r.scratch[r.used]
	if bytes := int(count * size); room.Len() < bytes {
		*room = interp.NewMemory(bytes + bytes/4)
	}
	r.used++
	return view{address: room.Start(), count: count, size: size}
}

func (r *Rank) copyOf(v view) view {
	packed := r.reserve(v.count, v.size)
	v.pack(packed)
	return packed
}

// packed returns the view itself if it is packed, and else a copy.
func (r *Rank) packed(v view) view {
	if v.isPacked() {
		return v
	}
	return r.copyOf(v)
}

// A Gather makes a Temporary of elements. It may be their own memory.
type Gather struct {
	ir.At
	From Elements
	Into Temporary
}

// Compile implements interp.Statement.
func (s *Gather) Compile(c *interp.Compiler) interp.Step {
	from, set := s.From.compile(c), s.Into.setter(c)
	return func(f interp.Frame) interp.Jump {
		set(rankOf(f).packed(from(f)))
		return 0
	}
}

// A Reserve makes a Temporary with room for Count values.
type Reserve struct {
	ir.At
	Count ir.Expr
	Size  int
	Into  Temporary
}

// Compile implements interp.Statement.
func (s *Reserve) Compile(c *interp.Compiler) interp.Step {
	count, set := c.Int(s.Count), s.Into.setter(c)
	return func(f interp.Frame) interp.Jump {
		set(rankOf(f).reserve(count(f), int64(s.Size)))
		return 0
	}
}

// A Store assigns to an array or section: as many values as it has, or else one value to Spread over it. Characters are
// cut or padded. The two sides may overlap.
type Store struct {
	ir.At
	Name     string
	To, From Elements
	Spread   bool
	// Sender, if not nil, is the rank from which the values came.
	Sender ir.Expr
}

// Compile implements interp.Statement.
func (s *Store) Compile(c *interp.Compiler) interp.Step {
	target, source, origin := s.To.compile(c), s.From.compile(c), func(interp.Frame) string { return "the value" }
	if s.Sender != nil {
		sender := c.Int(s.Sender)
		origin = func(f interp.Frame) string { return fmt.Sprintf("the value from rank %d", sender(f)) }
	}
	return func(f interp.Frame) interp.Jump {
		r, from, to := rankOf(f), source(f), target(f)
		if from.count != to.count && !s.Spread {
			interp.Fail(s.Line, "lengths differ: %s has %d elements, but %s has %d here",
				origin(f), from.count, s.Name, to.count)
		}
		if from.size != to.size {
			from = r.resized(from, to.size)
		}
		switch {
		case s.Spread && to.isPacked():
			fill(to.bytes(), from.bytes())
		case s.Spread:
			all := r.reserve(to.count, to.size)
			fill(all.bytes(), from.bytes())
			to.unpack(all)
		case overlap(from, to) && (!from.isPacked() || !to.isPacked()):
			to.unpack(r.copyOf(from))
		case to.isPacked():
			from.pack(to)
		default:
			to.unpack(r.packed(from))
		}
		return 0
	}
}

func overlap(a, b view) bool {
	aStart, aEnd := a.span()
	bStart, bEnd := b.span()
	return aStart < bEnd && bStart < aEnd
}

func (r *Rank) resized(texts view, length int64) view {
	all := r.reserve(texts.count, length)
	for i := range texts.count {
		pad(all.element(i), texts.element(i))
	}
	return all
}

func pad(to, text []byte) { fill(to[copy(to, text):], []byte{' '}) }

// A Calling runs a Body that calls a routine.
type Calling struct {
	ir.At
	// Loans are the sections that are arguments. One that is not packed is copied in, and out again.
	Loans []Loan
	Body  []ir.Stmt
}

// A Loan is a section, and the Temporary that stands for it during a call.
type Loan struct {
	Section Elements
	As      Temporary
}

// Compile implements interp.Statement.
func (s *Calling) Compile(c *interp.Compiler) interp.Step {
	type loan struct {
		section   func(interp.Frame) view
		set       func(view)
		own, lent view
	}
	var loans []*loan
	for _, l := range s.Loans {
		loans = append(loans, &loan{section: l.Section.compile(c), set: l.As.setter(c)})
	}
	body := c.Block(s.Body)
	return func(f interp.Frame) interp.Jump {
		r := rankOf(f)
		for _, l := range loans {
			l.own = l.section(f)
			l.lent = r.packed(l.own)
			l.set(l.lent)
		}
		const odd = 0x9E3779B97F4A7C15
		caller, path := r.caller, r.path
		r.caller, r.path = s.Line, (path+uint64(s.Line))*odd
		body(f)
		r.caller, r.path = caller, path
		for _, l := range loans {
			if !l.own.isPacked() {
				l.own.unpack(l.lent)
			}
		}
		return 0
	}
}
