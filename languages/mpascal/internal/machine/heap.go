package machine

import (
	"sync"
	"sync/atomic"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
)

// MaxHeap is the most bytes that NEW may take.
const MaxHeap = 1 << 30

// A pointer is no address, so that one which is stale or from another processor is caught. From the top it has the
// processor that made it, a count of the cell's uses, and the cell's number. NIL is 0, and no cell has that number.
const (
	usesShift = 32
	usesMask  = 1<<(homeShift-usesShift) - 1
	pageCells = 1 << 13
	// cellOverhead is the bytes of a cell, and of the word before its variable.
	cellOverhead = 32
)

// A cell keeps its size for ever. The word before its address has the address of its channels.
type cell struct {
	address, pointer int64
	bytes, uses      int32
}

type heap struct {
	pages [MaxHeap / cellOverhead / pageCells]atomic.Pointer[[pageCells]cell]

	mutex        sync.Mutex
	cells, taken int
	disposed     map[int][]uint32
	// chunks has the variables, and the last one so many bytes free at its start.
	chunks []interp.Memory
	free   int
}

// cell returns nil for a number that was never given out.
func (h *heap) cell(number uint32) *cell {
	if page := int(number / pageCells); page < len(h.pages) {
		if cells := h.pages[page].Load(); cells != nil {
			return &cells[number%pageCells]
		}
	}
	return nil
}

// take returns the number of a cell, or 0 if the heap is full.
func (h *heap) take(bytes int) uint32 {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if spare := h.disposed[bytes]; len(spare) > 0 {
		h.disposed[bytes] = spare[:len(spare)-1]
		return spare[len(spare)-1]
	}
	if h.taken += bytes + cellOverhead; h.taken > MaxHeap {
		return 0
	}
	if h.cells++; h.cell(uint32(h.cells)) == nil {
		h.pages[h.cells/pageCells].Store(new([pageCells]cell))
	}
	if need := bytes + wordBytes; need > h.free {
		const chunk = 1 << 18
		h.free = max(1, chunk/need) * need
		h.chunks = append(h.chunks, interp.NewMemory(h.free))
	}
	h.free -= bytes + wordBytes
	*h.cell(uint32(h.cells)) = cell{address: h.chunks[len(h.chunks)-1].Start() + int64(h.free+wordBytes),
		bytes: int32(bytes)}
	return uint32(h.cells)
}

func (h *heap) give(c *cell) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.disposed == nil {
		h.disposed = map[int][]uint32{}
	}
	h.disposed[int(c.bytes)], c.pointer = append(h.disposed[int(c.bytes)], uint32(c.pointer)), 0
}

// heapHome is the processor that this one's pointers name.
func (r *processor) heapHome() int64 {
	if r.Shared {
		return 0
	}
	return int64(r.self)
}

// A New is a pointer to so many fresh bytes. Channels makes the address of their channels, or is nil.
type New struct {
	Bytes    int
	Channels ir.Expr
}

// Type implements ir.Expr.
func (*New) Type() ir.Type { return ir.Int64 }

// CompileInt implements interp.IntExpr.
func (e *New) CompileInt(compiler *interp.Compiler) func(interp.Frame) int64 {
	channels, line := func(interp.Frame) int64 { return 0 }, compiler.Line()
	if e.Channels != nil {
		channels = compiler.Int(e.Channels)
	}
	return func(f interp.Frame) int64 {
		p := processOf(f)
		number := p.heap.take(e.Bytes)
		if number == 0 {
			interp.Fail(line, "out of memory: NEW has taken more than %d MiB; DISPOSE of what is no longer used",
				MaxHeap>>20)
		}
		c := p.heap.cell(number)
		c.uses = (c.uses + 1) & usesMask
		c.pointer = p.heapHome()<<homeShift | int64(c.uses)<<usesShift | int64(number)
		clear(interp.Bytes(c.address, e.Bytes))
		if *interp.At[int64](c.address - wordBytes) = channels(f); p.races != nil {
			p.races.forget(c.address, e.Bytes)
		}
		return c.pointer
	}
}

// A Deref is the address of the so many bytes to which a named pointer leads.
type Deref struct {
	Pointer ir.Expr
	Name    string
	Bytes   int
}

// Type implements ir.Expr.
func (*Deref) Type() ir.Type { return ir.Address }

// CompileInt implements interp.IntExpr.
func (e *Deref) CompileInt(c *interp.Compiler) func(interp.Frame) int64 {
	pointer, line := c.Int(e.Pointer), c.Line()
	return func(f interp.Frame) int64 { return e.follow(processOf(f), pointer(f), line).address }
}

func (e *Deref) follow(p *process, pointer int64, line int) *cell {
	c, home := p.heap.cell(uint32(pointer)), pointer>>homeShift
	switch {
	case pointer == 0:
		interp.Fail(line, "NIL pointer: %s points to nothing", e.Name)
	case home != p.heapHome():
		interp.Fail(line, "nonlocal variable: %s points to a variable on processor %d", e.Name, home)
	case c == nil || c.pointer != pointer || int(c.bytes) != e.Bytes:
		interp.Fail(line, "disposed pointer: %s points to a variable that DISPOSE has ended", e.Name)
	}
	return c
}

// A Dispose ends the variable to which a pointer leads.
type Dispose struct {
	ir.At
	Target *Deref
}

// Compile implements interp.Statement.
func (s *Dispose) Compile(c *interp.Compiler) interp.Step {
	pointer := c.Int(s.Target.Pointer)
	return func(f interp.Frame) interp.Jump {
		p := processOf(f)
		p.heap.give(s.Target.follow(p, pointer(f), s.Line))
		return 0
	}
}
