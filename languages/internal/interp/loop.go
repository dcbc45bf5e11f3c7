package interp

import (
	"math"

	"github.com/gongbench/gong/languages/internal/ir"
)

func (c *Compiler) while(s *ir.While) Step {
	test := func(Frame) bool { return true }
	if s.Cond != nil {
		test = c.Test(s.Cond)
	}
	body, cost, profile := c.block(s.Body), int64(s.Cost), c.Instance.options.Profile
	var repeat func(f Frame, skip bool) Jump
	repeat = func(f Frame, skip bool) Jump {
		for t := f.Thread(); ; skip = false {
			if !skip {
				if profile {
					t.attribute(s.Line, cost)
				}
				if t.spendAt(s.Line, cost); !test(f) {
					return 0
				}
			}
			if jump := body.run(f); jump == Suspended {
				return t.Later(func() Jump { return repeat(f, false) })
			} else if jump != 0 {
				return jump
			}
			if cost == 0 {
				t.turn()
			}
		}
	}
	return func(f Frame) Jump { return repeat(f, s.TestLast) }
}

func countedLoop[T int32 | int64](c *Compiler, s *ir.For) Step {
	variable := c.address(s.Var)
	from, to, by := value[int64](c, s.From), value[int64](c, s.To), value[int64](c, s.Step)
	turn := &ir.Eval{At: ir.At{Line: s.Line, Cost: s.TurnCost}}
	body := c.block(append([]ir.Stmt{turn}, s.Body...))
	if first := body.items; len(first) > 1 && s.TurnCost != 0 && !c.Instance.options.Profile && body.labels == nil {
		// The turn does nothing, so the next statement can make its charge.
		first[1].cost += first[0].cost
		body.items = first[1:]
	}
	batches := c.batches(s)
	return func(f Frame) Jump {
		i, last, step := from.get(f), to.get(f), by.get(f)
		count := turns(i, last, step, s.Line)
		if count == 0 && s.KeepsLast {
			return 0
		}
		counter := At[T](variable.get(f))
		if batches != nil && count > 0 {
			done := batches(f, i, step, count)
			i, count = i+done*step, count-done
			*counter = T(i - step)
		}
		return countOn(f, body, counter, i, step, count, s.KeepsLast)
	}
}

// countOn runs the remaining turns of a counted loop.
func countOn[T int32 | int64](f Frame, body *block, counter *T, first, step, count int64, keepsLast bool) Jump {
	for i := first; ; i, count = i+step, count-1 {
		if count > 0 || !keepsLast {
			*counter = T(i)
		}
		if count <= 0 {
			return 0
		}
		if jump := body.run(f); jump == Suspended {
			next, left := i+step, count-1
			return f.Thread().Later(func() Jump { return countOn(f, body, counter, next, step, left, keepsLast) })
		} else if jump != 0 {
			return jump
		}
	}
}

func turns(first, last, step int64, line int) int64 {
	distance := uint64(last - first)
	switch {
	case step == 0:
		panic(fault(line, "the step of the loop is 0"))
	case step > 0 && last < first, step < 0 && last > first:
		return 0
	case step < 0:
		distance, step = -distance, -step
	}
	if step != 1 {
		distance /= uint64(step)
	}
	return int64(min(distance, math.MaxInt64-1)) + 1
}

// batches runs a vectorised loop in pieces, and charges each. It returns nil if the loop is not vectorised.
func (c *Compiler) batches(s *ir.For) Batch {
	if c.Instance.options.Vectorise == nil {
		return nil
	}
	batch := c.Instance.options.Vectorise(c, s)
	if batch == nil {
		return nil
	}
	charges, turnCost := []ir.At{{Line: s.Line, Cost: s.TurnCost}}, int64(s.TurnCost)
	for _, statement := range s.Body {
		charges = append(charges, statement.Where())
		turnCost += int64(statement.Where().Cost)
	}
	const shortest, piece = 16, 1 << 14
	profile := c.Instance.options.Profile
	return func(f Frame, first, step, count int64) (done int64) {
		for t := f.Thread(); done < count; {
			// A piece ends when the fuel does, so that time slices stay short.
			asked := min(piece, count-done, max(shortest, t.fuel/max(1, turnCost)+1))
			turns := batch(f, first+done*step, step, asked)
			for i := 0; profile && i < len(charges); i++ {
				t.attribute(charges[i].Line, turns*int64(charges[i].Cost))
			}
			t.spendAt(s.Line, turns*turnCost)
			if done += turns; turns < asked {
				break
			}
		}
		return done
	}
}
