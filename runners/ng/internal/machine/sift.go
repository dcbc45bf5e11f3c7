package machine

import (
	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/gcode"
)

// isWhole reports whether a node is an integer or a boolean.
func (n *node) isWhole() bool { return n.kind&^boolNode == intNode }

// test runs a predicate on the arguments in the first registers. It gives up on a division by zero, so that the plain
// code can name the place.
func test(predicate gcode.Predicate, registers *[gcode.Registers]int64) (keep, ok bool) {
	var result int64
	for i, step := range predicate {
		registers[gcode.ConstantRegister] = step.Constant
		x, y := registers[step.X%gcode.Registers], registers[step.Y%gcode.Registers]
		switch step.Op {
		case core.Add:
			result = x + y
		case core.Subtract:
			result = x - y
		case core.Multiply:
			result = x * y
		case core.Divide:
			if y == 0 {
				return false, false
			}
			result = x / y
		case core.Modulo:
			if y == 0 {
				return false, false
			}
			result = remainder(x, y)
		case core.Negate:
			result = -x
		case core.And:
			result = x & y
		case core.Or:
			result = x | y
		case core.Not:
			result = x ^ 1
		default:
			if result = 0; compare(step.Op, x, y) {
				result = 1
			}
		}
		registers[uint(gcode.FirstResult+i)%gcode.Registers] = result
	}
	return result != 0, true
}

// remainder divides in 32 bits where it can, which many processors do in a third of the time.
func remainder(x, y int64) int64 {
	if uint64(x|y)>>32 == 0 {
		return int64(uint32(x) % uint32(y))
	}
	return x % y
}
