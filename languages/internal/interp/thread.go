package interp

import (
	"fmt"
	"unsafe"

	"github.com/gongbench/gong/languages/internal/ir"
)

// The limits of one thread.
const (
	// MaxDepth is the most calls that may be open. One from deep within statements and expressions counts as several,
	// since it takes more of Go's stack.
	MaxDepth = 100_000
	// MaxStack is the most bytes in their frames.
	MaxStack = 1 << 30
	// MaxStacks is the most bytes in the frames of all the threads of one instance.
	MaxStacks = 4 << 30
)

// A Host is a language's own state for one thread.
type Host interface {
	// Refuel is called when the thread has used its fuel up, and now and then in a loop that costs nothing.
	// It must call Settle. It may let other threads run, or panic to end this one.
	Refuel(t *Thread)
}

// A Thread runs an instance's routines: it is one process, or one rank.
type Thread struct {
	fuel int64
	// New frames start at top, and must lie between floor and limit, which are those of the segment.
	top, floor, limit int64
	depth, freeTurns  int32

	Host Host
	// Line is the line at which Refuel was last called.
	Line int
	// Lines is the operations charged to each source line, if the instance profiles. Threads that never run at once
	// may share it. It is made at the first charge.
	Lines []int64

	instance *Instance
	granted  int64
	// taken is the bytes of its stack that count against MaxStacks.
	taken   int64
	bottom  segment
	segment *segment
	// pinned keeps segments alive that have left the stack but hold pinned frames.
	pinned []Memory
	// rest is what a suspended thread has yet to do, the innermost first.
	rest []func() Jump
}

// A segment is one piece of a thread's stack. Frames below floor are pinned.
type segment struct {
	Memory
	floor int64
	// below is the bytes in the segments before this one.
	below int
	next  *segment
}

func (s *segment) end() int64 { return s.Start() + int64(s.Len()) }

// NewThread returns a thread without fuel, so that its first charge calls Refuel.
func (in *Instance) NewThread(host Host) *Thread {
	t := &Thread{Host: host, instance: in}
	t.segment = &t.bottom
	return t
}

// Settle returns the operations charged since it was last called, and lets the thread spend so many before Refuel.
func (t *Thread) Settle(fuel int64) (operations int64) {
	operations = t.granted - t.fuel
	t.granted, t.fuel = fuel, fuel
	return operations
}

// Fuel returns the operations left until Refuel.
func (t *Thread) Fuel() int64 { return t.fuel }

// Charge charges operations to a line.
func (t *Thread) Charge(line int, operations int64) {
	if t.instance.options.Profile {
		t.attribute(line, operations)
	}
	t.spendAt(line, operations)
}

func (t *Thread) spendAt(line int, operations int64) {
	if t.fuel -= operations; t.fuel < 0 {
		t.refuel(line)
	}
}

//go:noinline
func (t *Thread) refuel(line int) {
	t.Line = line
	t.Host.Refuel(t)
}

// turn lets the host interrupt a loop that costs nothing.
func (t *Thread) turn() {
	if t.freeTurns++; uint16(t.freeTurns) == 0 {
		t.Host.Refuel(t)
	}
}

func (t *Thread) attribute(line int, operations int64) {
	if t.Lines == nil {
		t.Lines = t.instance.NewLines()
	}
	t.Lines[line] += operations
}

// Run calls a routine, whose enclosing routine has the frame link. Unless they are nil, before fills in the parameters,
// and after may read the result, unless the thread is suspended.
func (t *Thread) Run(routine *ir.Routine, link Frame, before, after func(Frame)) {
	compiled := t.instance.routines[routine.Number]
	top, segment := t.top, t.segment
	f := t.push(compiled.bytes, link, compiled.line, 1)
	if before != nil {
		before(f)
	}
	if compiled.body(f) == Suspended {
		t.popLater(top, segment, 1)
		return
	}
	if after != nil {
		after(f)
	}
	t.pop(top, segment, 1)
}

func (t *Thread) push(bytes int64, link Frame, line int, weight int32) Frame {
	start := max(t.top, t.floor)
	if t.depth += weight; start+bytes > t.limit || t.depth > MaxDepth {
		start = t.grow(bytes, line)
	}
	t.top = start + bytes
	clear(unsafe.Slice(At[byte](start), bytes))
	*At[frameHeader](start) = frameHeader{uintptr(unsafe.Pointer(t)), link}
	return Frame(start)
}

func (t *Thread) pop(top int64, s *segment, weight int32) {
	t.depth -= weight
	if t.top = top; t.segment != s {
		t.use(s)
	}
}

func (t *Thread) use(s *segment) { t.segment, t.floor, t.limit = s, s.floor, s.end() }

// grow moves to the next segment, and returns the start of a frame in it.
func (t *Thread) grow(bytes int64, line int) int64 {
	if t.depth > MaxDepth {
		Fail(line, "too many frames: calls are nested more than %d deep; does the recursion ever end?", MaxDepth)
	}
	const spare, longest = 120, 1 << 20
	s := t.segment
	if next := s.next; next == nil || max(next.Start(), next.floor)+bytes > next.end() {
		length := int(bytes) + spare + min(2*s.Len(), longest)
		if next != nil {
			length += min(2*next.Len(), longest)
		}
		if s.below+s.Len()+length > MaxStack {
			Fail(line, "too many frames: the local variables of the open calls need more than %d MiB", MaxStack>>20)
		}
		if t.taken += int64(length); t.instance.stacks.Add(int64(length)) > MaxStacks {
			Fail(line, "too many frames: the local variables of all processes need more than %d GiB", MaxStacks>>30)
		}
		for ; next != nil && next.floor != 0; next = next.next {
			t.pinned = append(t.pinned, next.Memory)
		}
		s.next = &segment{Memory: NewMemory(length), below: s.below + s.Len()}
	}
	t.use(s.next)
	return max(t.segment.Start(), t.floor)
}

// Close says that the thread has ended, and that no other uses its frames.
func (t *Thread) Close() { t.instance.stacks.Add(-t.taken) }

// Pin keeps the frames of the open calls as they are after those return, for other threads that can reach them.
func (t *Thread) Pin() {
	for s := &t.bottom; s != t.segment; s = s.next {
		s.floor = s.end()
	}
	t.floor = max(t.floor, t.top)
	t.segment.floor = t.floor
}

// Unpin lets all pinned frames be used again once their calls have returned.
func (t *Thread) Unpin() {
	for s := &t.bottom; s != nil; s = s.next {
		s.floor = 0
	}
	t.floor, t.pinned = 0, nil
}

// A Fault is the panic with which a run-time error unwinds a thread.
type Fault struct {
	Line    int
	Message string
}

func (f *Fault) Error() string { return fmt.Sprintf("line %d: %s", f.Line, f.Message) }

// Fail panics with a *Fault.
func Fail(line int, format string, args ...any) { panic(fault(line, format, args...)) }

func fault(line int, format string, args ...any) *Fault {
	return &Fault{line, fmt.Sprintf(format, args...)}
}
