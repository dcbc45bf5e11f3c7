package machine

import (
	"slices"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
	mp "github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/transport"
)

// A Create is a FORK, or with an Index a FORALL.
//
// Its message has a head, then on a multicomputer the shadows, and then one record of arguments for each call.
type Create struct {
	ir.At
	// Number is its place in the program's Creations, and Name that of its processes.
	Number int
	Name   string
	// Suspends says, here and in the other statements that wait, that no expression is being evaluated meanwhile.
	Suspends bool

	// The parent sets Index to each value in turn, and Last to the last of its group.
	Index, Last        *ir.Var
	From, To, Grouping ir.Expr
	// Place is nil without an @. The costs are those of evaluating it, and all the ports.
	Place               ir.Expr
	Ports               []Port
	PlaceCost, PortCost int

	// The child runs Routine. If the statement is a call it does so for each value, at a cost, and otherwise once.
	Routine  *ir.Routine
	IsCall   bool
	CallCost int
	// Prepare fills Record with the Routine's parameters, a whole number of words each. References has the places of
	// those that are addresses, in words.
	Prepare    []ir.Stmt
	Record     *ir.Var
	References []int
	// Link is the frame that encloses the Routine, or nil. Shadows describes it and those outside it.
	Link    ir.Expr
	Shadows []Shadow
}

// A Port is so many channels, from an address in channel space.
type Port struct {
	First ir.Expr
	Count int
}

// A Shadow is the start of a frame, which is copied to a child on a multicomputer. It never changes, and holds the
// frame's own address, its VAR parameters and the numbers of its channels. References are in words.
type Shadow struct {
	Bytes      int
	References []int
}

// The words at the head of a message: the enclosing frame on shared memory, and the child's name to the race detector.
const (
	linkWord = iota
	ticketWord
	headWords
)

func words(bytes []byte) []int64 { return transport.Values[int64](bytes) }

func ticketOf(message []byte) int64 { return words(message)[ticketWord] }

// A creator is a compiled Create.
type creator struct {
	*Create
	index, last, record, from, to, grouping, place, link func(interp.Frame) int64
	ports                                                []func(interp.Frame) int64
	prepare                                              interp.Step
}

// Compile implements interp.Statement.
func (s *Create) Compile(c *interp.Compiler) interp.Step {
	optional := func(e ir.Expr) func(interp.Frame) int64 {
		if e == nil {
			return nil
		}
		return c.Int(e)
	}
	k := &creator{Create: s, record: c.Address(s.Record), place: optional(s.Place), link: optional(s.Link)}
	for _, port := range s.Ports {
		k.ports = append(k.ports, c.Int(port.First))
	}
	if k.prepare = c.Block(s.Prepare); s.Index == nil {
		return k.fork
	}
	k.index, k.last = c.Address(s.Index), c.Address(s.Last)
	k.from, k.to, k.grouping = c.Int(s.From), c.Int(s.To), c.Int(s.Grouping)
	return k.forall
}

func (k *creator) fork(f interp.Frame) interp.Jump {
	p := processOf(f)
	p.pause(k.Line)
	child := k.child(p, f, 0, 0, nil)
	if !p.runner.HasChildren() {
		p.thread.Unpin()
	}
	p.thread.Pin()
	p.tasks[k.Number].Fork(p.runner, child)
	p.occupy(0)
	p.resume()
	return 0
}

func (k *creator) forall(f interp.Frame) interp.Jump {
	first, last, grouping := k.from(f), k.to(f), k.grouping(f)
	if grouping < 1 {
		interp.Fail(k.Line, "the GROUPING is %d: it must be at least 1", grouping)
	}
	if last < first {
		return 0
	}
	if uint64(last-first)/uint64(grouping) >= MaxProcesses {
		interp.Fail(k.Line, "too many processes: one FORALL may create %d; use a larger GROUPING", MaxProcesses)
	}
	p := processOf(f)
	p.pause(k.Line)
	children := new(brood)
	// Every processor is told of ports, so children that have them are created together.
	var waiting []mp.Child
	for bytes, more := 0, true; more; first += grouping {
		end := first + int64(min(uint64(grouping-1), uint64(last-first)))
		child := k.child(p, f, first, end, children)
		waiting, bytes, more = append(waiting, child), bytes+len(child.Arguments), end < last
		if len(k.ports) == 0 || !more || bytes > maxArguments {
			p.tasks[k.Number].Forall(p.runner, waiting...)
			waiting, bytes = waiting[:0], 0
		}
	}
	p.occupy(0)
	finish := func() interp.Jump {
		if p.resume(); p.history != nil {
			p.history.bury(children.ended...)
		}
		return 0
	}
	if p.runner.TryEndForall() {
		return finish()
	}
	return p.await(k.Suspends, p.runner.TryEndForall, finish)
}

// maxArguments is the most bytes of arguments for one process.
const maxArguments = 1 << 29

// child evaluates what the parent must, for the values from first to last. The process is paused.
func (k *creator) child(p *process, f interp.Frame, first, last int64, siblings *brood) (child mp.Child) {
	if k.Index != nil {
		*interp.At[int64](k.index(f)), *interp.At[int64](k.last(f)) = first, last
	}
	p.resume()
	p.thread.Settle(longQuantum)
	if k.place != nil {
		child.Rank = int(k.place(f))
	}
	child.Arguments = k.head(p, f)
	for value := first; ; value++ {
		if k.Index != nil {
			*interp.At[int64](k.index(f)) = value
		}
		for i, port := range k.ports {
			child.Ports = append(child.Ports, p.pool.Ports(numberOf(port(f)), k.Ports[i].Count))
		}
		if k.IsCall || value == first {
			k.addRecord(p, f, &child)
		}
		if value == last || !k.IsCall && len(k.ports) == 0 {
			break
		}
	}
	if child.Work = p.work(k.cost(p, last-first+1)); p.Shared {
		// Which processor is free depends on the time.
		p.ep.Charge(child.Work)
		child.Work.Operations = 0
		p.occupy(0)
		p.runner.Poll()
	}
	if p.runner.Line = k.Line; k.place != nil {
		p.runner.Place(child.Rank)
	} else {
		child.Rank = p.runner.NextRank()
	}
	if p.history != nil {
		words(child.Arguments)[ticketWord] = p.history.bear(siblings)
	}
	return child
}

// cost returns the operations that a child's creation has taken. Of a FORALL's, only the arguments' are sequential.
func (k *creator) cost(p *process, values int64) int64 {
	arguments, own := p.thread.Settle(0), int64(k.PlaceCost+creationCost)+values*int64(k.PortCost)
	if p.count(arguments); k.Index == nil {
		p.count(own)
	}
	if p.priced.creation {
		own -= creationCost
	}
	if p.Profile {
		p.thread.Lines[k.Line] += own
	}
	return arguments + own
}

func (k *creator) head(p *process, f interp.Frame) []byte {
	message := make([]byte, headWords*wordBytes, headWords*wordBytes+k.Record.Bytes)
	if k.link == nil {
		return message
	}
	link := interp.Frame(k.link(f))
	words(message)[linkWord] = int64(link)
	for _, shadow := range k.Shadows {
		message = p.export(message, interp.Bytes(int64(link), shadow.Bytes), shadow.References)
		link = link.Link()
	}
	return message
}

func (k *creator) addRecord(p *process, f interp.Frame, child *mp.Child) {
	if k.prepare(f); len(child.Arguments)+k.Record.Bytes > maxArguments {
		interp.Fail(k.Line, "the arguments of one process are past the limit of %d MiB", maxArguments>>20)
	}
	child.Arguments = p.export(child.Arguments, interp.Bytes(k.record(f), k.Record.Bytes), k.References)
	if k.IsCall {
		child.Words += k.Record.Bytes / wordBytes
	}
}

// perform is the life of a child.
func (s *Create) perform(p *process, message []byte) {
	link, records := interp.Frame(words(message)[linkWord]), message[headWords*wordBytes:]
	if len(s.Shadows) > 0 {
		p.shadows, records = p.unpack(s.Shadows, records)
		link = interp.Frame(p.shadows.Start())
	}
	s.call(p, link, records)
}

// call runs the routine for each record.
func (s *Create) call(p *process, link interp.Frame, records []byte) interp.Jump {
	for ; len(records) > 0; records = records[s.Record.Bytes:] {
		p.thread.Charge(s.Line, int64(s.CallCost))
		p.admit(records, s.References)
		p.thread.Run(s.Routine, link, func(f interp.Frame) {
			rest := records
			for _, param := range s.Routine.Params {
				rest = rest[copy(interp.Bytes(f.Address(param), max(wordBytes, param.Bytes)), rest):]
			}
		}, nil)
		if rest := records[s.Record.Bytes:]; p.thread.IsSuspended() {
			return p.thread.Later(func() interp.Jump { return s.call(p, link, rest) })
		}
	}
	p.runner.Line = s.Line
	return 0
}

// unpack links the shadows at the start of a message into a chain of frames, and returns the rest.
func (p *process) unpack(shadows []Shadow, message []byte) (frames interp.Memory, rest []byte) {
	bytes := 0
	for _, shadow := range shadows {
		p.admit(message[bytes:], shadow.References)
		bytes += shadow.Bytes
	}
	frames = interp.NewMemory(bytes)
	copy(interp.Bytes(frames.Start(), bytes), message)
	link, frame := interp.Frame(0), interp.Frame(frames.Start()+int64(bytes))
	for _, shadow := range slices.Backward(shadows) {
		frame -= interp.Frame(shadow.Bytes)
		frame.SetLink(link)
		link = frame
	}
	return frames, message[bytes:]
}
