package machine

import (
	"fmt"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
	mp "github.com/gongbench/gong/runners/mpascal"
)

const (
	// MaxRaces is the most that are reported. Each pair of lines is reported once.
	MaxRaces = 10
	// keptReads is how many of a word's unordered reads are remembered.
	keptReads = 4
	pageWords = 64
)

// A detector finds two accesses to a word, of which one writes, that no creation, end, channel or lock has ordered.
type detector struct {
	pages map[int64]*[pageWords]accesses
	// items has the moment at which each unread item was written, and locks that at which each was last opened.
	items map[mp.Number][]moment
	locks map[mp.Number]moment

	lanes    uint32
	tickets  int64
	unborn   map[int64]*history
	reported map[[2]int]bool
}

type access struct {
	epoch
	line int
	by   *string
}

type accesses struct {
	write access
	reads []access
}

func newDetector() *detector {
	return &detector{
		pages: map[int64]*[pageWords]accesses{}, items: map[mp.Number][]moment{}, locks: map[mp.Number]moment{},
		unborn: map[int64]*history{}, reported: map[[2]int]bool{},
	}
}

// begin returns the history of a process that starts. Main has no ticket.
func (d *detector) begin(ticket int64, name string) *history {
	h := d.unborn[ticket]
	if delete(d.unborn, ticket); h == nil {
		h = &history{detector: d, moment: moment{epoch: epoch{count: 1}}}
	}
	h.name = &name
	return h
}

// forget is told of memory that now holds new variables.
func (d *detector) forget(address int64, bytes int) {
	for word, end := address/wordBytes, (address+int64(bytes))/wordBytes; word < end; {
		next := min(end, (word/pageWords+1)*pageWords)
		if page := d.pages[word/pageWords]; page != nil {
			clear(page[word%pageWords:][:next-word])
		}
		word = next
	}
}

// note records an access to a word. It returns an earlier one that races with it, or nil, and whether that one wrote.
func (h *history) note(word int64, line int, writes bool) (rival *access, wrote bool) {
	page := h.pages[word/pageWords]
	if page == nil {
		page = new([pageWords]accesses)
		h.pages[word/pageWords] = page
	}
	past, this := &page[word%pageWords], access{h.epoch, line, h.name}
	if past.write.by != nil && !h.follows(past.write.epoch) {
		rival, wrote = new(past.write), true
	}
	unordered := past.reads[:0]
	for _, read := range past.reads {
		if !h.follows(read.epoch) {
			unordered = append(unordered, read)
		}
	}
	if !writes {
		past.reads = append(unordered[:min(len(unordered), keptReads-1)], this)
		return rival, wrote
	}
	if rival == nil && len(unordered) > 0 {
		rival = new(unordered[0])
	}
	past.write, past.reads = this, unordered[:0]
	return rival, wrote
}

// A Watch is an address, whose so many bytes are about to be read or written.
type Watch struct {
	Address ir.Expr
	Name    string
	Bytes   int
	Writes  bool
}

// Type implements ir.Expr.
func (*Watch) Type() ir.Type { return ir.Address }

// CompileInt implements interp.IntExpr.
func (e *Watch) CompileInt(c *interp.Compiler) func(interp.Frame) int64 {
	compute, line := c.Int(e.Address), c.Line()
	return func(f interp.Frame) int64 {
		p, address := processOf(f), compute(f)
		if p.alone() && p.runner.Unjoined() == 0 {
			// Every other process has been waited for, or is yet to be created.
			return address
		}
		p.history.accessed = true
		for i := range int64(e.Bytes / wordBytes) {
			if rival, wrote := p.history.note(address/wordBytes+i, line, e.Writes); rival != nil {
				e.report(p, line, rival, wrote)
			}
		}
		return address
	}
}

func (e *Watch) report(p *process, line int, rival *access, wrote bool) {
	lines := [2]int{min(line, rival.line), max(line, rival.line)}
	if p.races.reported[lines] || len(p.races.reported) == MaxRaces {
		return
	}
	p.races.reported[lines] = true
	p.account.Races++
	verbs := map[bool]string{false: "reads", true: "writes"}
	p.flush()
	fmt.Fprintf(p.console.Err, "%s:%d: race on %s: %s %s it here\n"+
		"%s:%d:   and %s %s it here, with nothing to order them\n",
		p.name, line, e.Name, *p.history.name, verbs[e.Writes], p.name, rival.line, *rival.by, verbs[wrote])
}

// A Fresh starts a routine, whose frame may lie where another's did.
type Fresh struct{ ir.At }

// Compile implements interp.Statement.
func (*Fresh) Compile(c *interp.Compiler) interp.Step {
	bytes := c.Routine.FrameBytes
	return func(f interp.Frame) interp.Jump {
		processOf(f).races.forget(int64(f), bytes)
		return 0
	}
}
