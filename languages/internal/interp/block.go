package interp

import (
	"github.com/gongbench/gong/languages/internal/ir"
)

// A block is a compiled list of statements.
type block struct {
	items []item
	// labels gives the item at each of the block's own labels.
	labels map[Jump]int
}

// An item is a statement, with what to charge before it. A run of statements that nothing can observe or leave halfway
// is charged at once, at its first.
type item struct {
	cost int64
	step Step
	line int
}

// Block compiles a list of statements, with their charges.
func (c *Compiler) Block(statements []ir.Stmt) Step {
	b := c.block(statements)
	if len(b.items) == 1 && b.items[0].cost == 0 && b.labels == nil {
		return b.items[0].step
	}
	return func(f Frame) Jump { return b.run(f) }
}

func (c *Compiler) block(statements []ir.Stmt) *block {
	defer func(line int) { c.line = line }(c.line)
	defer c.nest()()
	b, payer := new(block), -1
	for _, s := range statements {
		if label, ok := s.(*ir.Label); ok {
			if b.labels == nil {
				b.labels = map[Jump]int{}
			}
			b.labels[c.Jump(label)], payer = len(b.items), -1
		}
		at, effects := s.Where(), c.effects
		c.enter(at)
		step := c.statement(s)
		if _, repeats := s.(*ir.While); repeats {
			at.Cost = 0
		}
		if c.Instance.options.Profile && at.Cost != 0 {
			step = attributed(step, at)
		}
		if step == nil && (at.Cost == 0 || payer >= 0) {
			if payer >= 0 {
				b.items[payer].cost += int64(at.Cost)
			}
			continue
		}
		if step == nil {
			step = nothing
		}
		if b.items = append(b.items, item{step: step, line: at.Line}); payer < 0 {
			payer = len(b.items) - 1
		}
		if b.items[payer].cost += int64(at.Cost); c.effects != effects {
			payer = -1
		}
	}
	return b
}

func nothing(Frame) Jump { return 0 }

func attributed(step Step, at ir.At) Step {
	if step == nil {
		step = nothing
	}
	return func(f Frame) Jump {
		f.Thread().attribute(at.Line, int64(at.Cost))
		return step(f)
	}
}

func (b *block) run(f Frame) Jump {
	for i := 0; i < len(b.items); i++ {
		item := &b.items[i]
		if item.cost != 0 {
			f.Thread().spendAt(item.line, item.cost)
		}
		if jump := item.step(f); jump != 0 {
			if jump == Suspended {
				return b.runLater(f, i+1)
			}
			next, mine := b.labels[jump]
			if !mine {
				return jump
			}
			f.Thread().turn()
			i = next - 1
		}
	}
	return 0
}
