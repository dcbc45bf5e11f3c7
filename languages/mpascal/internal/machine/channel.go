package machine

import (
	"sort"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
	mp "github.com/gongbench/gong/runners/mpascal"
)

// Channels and spinlocks have addresses in a space of their own, without memory behind it, so that the usual
// arithmetic finds one in an array or a record. Each word there stands for a number in the runner's pool.

const wordBytes = 8

var movableBit = int64(mp.GlobalNumber(0, true))

// GlobalAddress returns the address in channel space of one of the main program's words.
func GlobalAddress(word int, movable bool) int64 { return addressOf(mp.GlobalNumber(word, movable)) }

func addressOf(n mp.Number) int64 { return int64(n)&movableBit | int64(n)&^movableBit*wordBytes }

func numberOf(address int64) mp.Number {
	return mp.Number(address&movableBit | address&^movableBit/wordBytes)
}

// A Global is a variable of the main program's that has channels or spinlocks, from a word of channel space.
type Global struct {
	Word int
	Name func(offset int) string
}

// A Channel is the address of a channel or a spinlock. Name describes it by its distance from Base, unless it is
// global. Base is without side effects, or nil.
type Channel struct {
	Address, Base ir.Expr
	Name          func(offset int) string
}

// A subject is the channel or spinlock that a process last used.
type subject struct {
	globals *Program
	name    func(offset int) string
	address int64
	offset  int
}

func (s *subject) String() string {
	at, globals := int(s.address&^movableBit), s.globals.Globals
	if at >= s.globals.GlobalWords*wordBytes {
		return s.name(s.offset)
	}
	g := globals[sort.Search(len(globals), func(i int) bool { return globals[i].Word*wordBytes > at })-1]
	return g.Name(at - g.Word*wordBytes)
}

// An operand is a compiled Channel.
type operand struct {
	address, base func(interp.Frame) int64
	name          func(offset int) string
}

func (c Channel) compile(compiler *interp.Compiler) *operand {
	o := &operand{address: compiler.Int(c.Address), name: c.Name}
	if c.Base != nil {
		o.base = compiler.Int(c.Base)
	}
	return o
}

// use pauses the process for an action on the channel at an address.
func (o *operand) use(f interp.Frame, line int, address int64) (*process, mp.Number) {
	p := processOf(f)
	if p.subject = (subject{globals: p.Program, name: o.name, address: address}); o.base != nil {
		p.subject.offset = int(address - o.base(f))
	}
	p.pause(line)
	return p, numberOf(address)
}

// A Make is the address of so many new words of channel space.
type Make struct {
	Words   int
	Movable bool
}

// Type implements ir.Expr.
func (*Make) Type() ir.Type { return ir.Address }

// CompileInt implements interp.IntExpr.
func (e *Make) CompileInt(c *interp.Compiler) func(interp.Frame) int64 {
	line := c.Line()
	return func(f interp.Frame) int64 {
		p := processOf(f)
		p.runner.Line = line
		return addressOf(p.pool.Make(p.runner, e.Words, e.Movable))
	}
}

// A Transfer writes the bytes at the address Item to a channel, or reads an item into them.
type Transfer struct {
	ir.At
	Channel          Channel
	Writes, Suspends bool
	Item             ir.Expr
	Bytes            int
}

// Compile implements interp.Statement.
func (s *Transfer) Compile(c *interp.Compiler) interp.Step {
	channel, item := s.Channel.compile(c), c.Int(s.Item)
	if s.Writes {
		return func(f interp.Frame) interp.Jump {
			address, bytes := channel.address(f), interp.Bytes(item(f), s.Bytes)
			p := processOf(f)
			p.overhead(s.Line, channelCost, p.priced.write && !p.Shared)
			_, number := channel.use(f, s.Line, address)
			if p.history != nil {
				p.history.write(number)
			}
			p.pool.Write(p.runner, number, bytes)
			p.resume()
			return 0
		}
	}
	return func(f interp.Frame) interp.Jump {
		p, number := channel.use(f, s.Line, channel.address(f))
		into := interp.Bytes(item(f), s.Bytes)
		if p.pool.TryRead(p.runner, number, into) {
			return s.taken(p, number)
		}
		return p.await(s.Suspends, func() bool { return p.pool.TryRead(p.runner, number, into) },
			func() interp.Jump { return s.taken(p, number) })
	}
}

func (s *Transfer) taken(p *process, number mp.Number) interp.Jump {
	if p.resume(); p.history != nil {
		p.history.read(number, true)
	}
	p.overhead(s.Line, channelCost, p.priced.read && !p.Shared)
	return 0
}

// A Ready is the test c?.
type Ready struct{ Channel Channel }

// Type implements ir.Expr.
func (*Ready) Type() ir.Type { return ir.Bool }

// CompileInt implements interp.IntExpr.
func (e *Ready) CompileInt(c *interp.Compiler) func(interp.Frame) int64 {
	channel, line := e.Channel.compile(c), c.Line()
	return func(f interp.Frame) (ready int64) {
		p, number := channel.use(f, line, channel.address(f))
		switch {
		case p.pool.Ready(p.runner, number):
			if ready = 1; p.history != nil {
				p.history.read(number, false)
			}
		case !p.virtual:
			// The writer may be on this processor, or on this core.
			p.runner.Poll()
			p.runner.Yield()
		}
		p.resume()
		return ready
	}
}

// A Lock closes a spinlock, or opens it.
type Lock struct {
	ir.At
	Spinlock        Channel
	Opens, Suspends bool
}

// Compile implements interp.Statement.
func (s *Lock) Compile(c *interp.Compiler) interp.Step {
	lock := s.Spinlock.compile(c)
	return func(f interp.Frame) interp.Jump {
		p, number := lock.use(f, s.Line, lock.address(f))
		if s.Opens {
			p.pool.Unlock(p.runner, number)
		} else if !p.pool.TryLock(p.runner, number) {
			return p.await(s.Suspends, func() bool { return true }, func() interp.Jump { return s.done(p, number) })
		}
		return s.done(p, number)
	}
}

func (s *Lock) done(p *process, number mp.Number) interp.Jump {
	if p.resume(); p.history != nil {
		p.history.lock(number, s.Opens)
	}
	return 0
}
