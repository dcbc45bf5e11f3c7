package interp

import (
	"slices"
	"sync"

	"github.com/gongbench/gong/languages/internal/ir"
)

const (
	// stripTurns is the turns that are done together. Their intermediate values fit the first cache.
	stripTurns = 256
	// bufferBytes has a line to spare, so that the buffers fall into different sets of the cache.
	bufferBytes = 8*stripTurns + 64
	// fewestTurns is the shortest loop that repays the checks.
	fewestTurns = 8
	mostBuffers = 200
)

// Vectorise is the Options.Vectorise that runs a loop one operation at a time, each over a strip of turns.
//
// It takes a body of assignments, which may stand in one level of If. Subscripts must be linear in the loop's variable.
// A scalar that is assigned must be a reduction (s = s + …; also −, ·, min and max), or be assigned before it is read.
// Results are the same to the bit, since sums keep their order. Turns that depend on each other, and those that would
// fail, are left to the executor.
func Vectorise(c *Compiler, loop *ir.For) Batch {
	counter, isVariable := loop.Var.(*ir.Var)
	v := &vectorLoop{c: c, counter: counter, fallible: c.Program.Checked}
	if !isVariable || !v.findTargets(loop.Body, true) || len(v.targets) == 0 || v.isTarget(counter) {
		return nil
	}
	v.addAccess(counter, true)
	for _, s := range loop.Body {
		v.statement(s)
	}
	if v.refused || v.buffers > mostBuffers {
		return nil
	}
	v.findRivals()
	v.strips.New = func() any { return v.newStrip() }
	return v.batch
}

// A vectorLoop is a loop's body as steps over a strip.
type vectorLoop struct {
	c       *Compiler
	counter *ir.Var
	targets []ir.Place
	// accesses are the places that a turn reads and writes, in its order.
	accesses []access
	rivals   [][2]int
	scalars  []scalarTarget
	// constants run once, setups once for a batch, and steps once for each strip.
	constants, setups, steps []func(*strip)
	// branches has the statements of each branch of an If, which are charged for the turns that take it.
	branches [][]ir.Stmt
	buffers  int
	// fallible says that a step may panic with a *Fault, and refused that the loop cannot be vectorised.
	fallible, refused bool
	// strips is a pool, since threads may run one loop at once.
	strips sync.Pool
}

// A strip is the state of a running batch.
type strip struct {
	frame  Frame
	memory Memory
	// The strip is n turns that follow done others. The loop's variable was first in the batch's first turn.
	first, step, done int64
	n                 int
	streams           []stream
	spans             []span
	// active lists the turns that take the current branch.
	active []int32
	// taken counts each branch's turns in the finished strips, and taking those in this one.
	taken, taking []int64
	undo          []overwritten
}

func (v *vectorLoop) newStrip() *strip {
	s := &strip{
		memory: NewMemory(v.buffers * bufferBytes), n: stripTurns,
		streams: make([]stream, len(v.accesses)), spans: make([]span, len(v.accesses)),
		taken: make([]int64, len(v.branches)), taking: make([]int64, len(v.branches)),
	}
	for _, fill := range v.constants {
		fill(s)
	}
	return s
}

// A buffer is room for one value of each turn of a strip.
type buffer int64

func (v *vectorLoop) newBuffer() buffer {
	v.buffers++
	return buffer((v.buffers - 1) * bufferBytes)
}

func (s *strip) at(b buffer) int64 { return s.memory.Start() + int64(b) }

// findTargets fails if the body has other statements than a vector loop may.
func (v *vectorLoop) findTargets(body []ir.Stmt, outermost bool) bool {
	return !slices.ContainsFunc(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Assign:
			v.targets = append(v.targets, s.To)
			return len(v.targets) > mostBuffers
		case *ir.Eval:
			return s.X != nil
		case *ir.If:
			return !outermost || !v.findTargets(s.Then, false) || !v.findTargets(s.Else, false)
		}
		return true
	})
}

func (v *vectorLoop) statement(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Assign:
		v.assignment(s, false)
	case *ir.If:
		condition := v.snapshot(s.Cond)
		v.branch(condition, 1, s.Then)
		v.branch(condition, 0, s.Else)
	}
}

func (v *vectorLoop) branch(condition buffer, wanted int32, body []ir.Stmt) {
	if len(body) == 0 {
		return
	}
	number := len(v.branches)
	v.branches = append(v.branches, body)
	v.steps = append(v.steps, func(s *strip) {
		active, count := slices.Grow(s.active[:0], s.n)[:s.n], 0
		for turn, value := range values[int32](s.at(condition), s.n) {
			if active[count] = int32(turn); (value != 0) == (wanted != 0) {
				count++
			}
		}
		s.active, s.taking[number] = active[:count], int64(count)
	})
	for _, s := range body {
		if assignment, ok := s.(*ir.Assign); ok {
			v.assignment(assignment, true)
		}
	}
}

func (v *vectorLoop) batch(f Frame, first, step, count int64) int64 {
	if count < fewestTurns {
		return 0
	}
	s := v.strips.Get().(*strip)
	defer v.strips.Put(s)
	s.frame, s.first, s.step, s.done, s.undo = f, first, step, 0, s.undo[:0]
	clear(s.taken)
	v.run(s, count)
	for i, body := range v.branches {
		for _, statement := range body {
			at := statement.Where()
			f.Thread().Charge(at.Line, s.taken[i]*int64(at.Cost))
		}
	}
	return s.done
}

// run takes back a strip that fails, so that the executor reaches the error by itself, in the right turn.
func (v *vectorLoop) run(s *strip, count int64) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Fault:
			s.takeBack()
		default:
			panic(cause)
		}
	}()
	if v.locate(s, count); !v.independent(s) {
		return
	}
	s.n = int(min(count, stripTurns))
	for _, setup := range v.setups {
		setup(s)
	}
	for ; s.done < count; s.done += int64(s.n) {
		s.n, s.undo = int(min(count-s.done, stripTurns)), s.undo[:0]
		for _, step := range v.steps {
			step(s)
		}
		for i, turns := range s.taking {
			s.taken[i] += turns
		}
	}
}
