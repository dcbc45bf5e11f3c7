package machine

import (
	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/gcode"
)

// A siftOutcome says how reduction goes on after sift.
type siftOutcome uint8

const (
	goesOn       siftOutcome = iota // at the process's pc
	needsOperand                    // by evaluating the subject
	found                           // by returning the subject
)

// sift is SIFT, at the process's pc. Filters often read filters, so it goes up and down such a chain itself, which
// takes much less time than a trip through reduce. The frames are the usual ones, so it can stop at any point.
func (m *Machine) sift(p *process) (next siftOutcome, subject ref) {
	var registers [gcode.Registers]int64
	code := m.program.Fused
	for first := true; first || m.fuel > 0 && len(p.nodes) <= p.limit; first = false {
		// An absent argument is null, which reads as the integer 0.
		var x, y ref
		args := p.stack[p.base:]
		if len(args) > 1 {
			x = args[1]
		}
		if len(args) > 2 {
			y = args[2]
		}
		nodes := p.nodes
		list, a, b := &nodes[args[0]], &nodes[x], &nodes[y]
		switch {
		case list.kind == consNode && a.isWhole() && b.isWhole():
		case list.kind > lastEvaluated:
			if !m.descend(p, args[0]) {
				return needsOperand, args[0]
			}
			continue
		case a.kind > lastEvaluated:
			return needsOperand, x
		case b.kind > lastEvaluated:
			return needsOperand, y
		default:
			p.pc++
			return goesOn, null
		}
		in, element, rest := &code[p.pc], list.x, list.y
		whole := nodes[element].isWhole()
		if !whole && p.suspended(element) {
			return needsOperand, element
		}
		predicate := m.program.Predicates[in.B]
		registers[0], registers[1], registers[2] = int64(nodes[element].bits()), int64(a.bits()), int64(b.bits())
		keep, ok := test(predicate, &registers)
		if !ok || !whole {
			p.pc++
			return goesOn, null
		}
		if m.fuel -= 1 + len(predicate); !keep {
			args[0] = rest
			continue
		}
		rest = p.apply3(in.A, rest, x, y)
		caller := &p.dump[len(p.dump)-1]
		if caller.update == null || code[caller.pc].Opcode != gcode.Sift {
			return found, p.cons(element, rest)
		}
		p.nodes[caller.update] = node{kind: consNode, x: element, y: rest}
		// In statements of their own, these store only a length.
		p.stack = p.stack[:p.base]
		p.dump = p.dump[:len(p.dump)-1]
		p.pc, p.base = caller.pc, caller.base
	}
	return goesOn, null
}

// descend starts to evaluate a stream, and on through those that it reads, for as long as they are sifted too.
func (m *Machine) descend(p *process, stream ref) (started bool) {
	nodes, stack, dump, pc, base := p.nodes, p.stack, p.dump, p.pc, p.base
	functions, code := m.program.Functions, m.program.Fused
	for n := &nodes[stream]; n.kind >= applyNode; stream, n = n.x, &nodes[n.x] {
		f := &functions[n.kind-applyNode]
		if code[f.Entry].Opcode != gcode.Sift {
			break
		}
		dump = append(dump, frame{pc, base, stream})
		pc, base = f.Entry, int32(len(stack))
		stack, n.kind = append(stack, n.x, n.y, n.z)[:base+f.Arity], holeNode
	}
	depth := len(dump) - len(p.dump)
	if depth > 0 {
		p.stack, p.dump, p.pc, p.base, m.fuel = stack, dump, pc, base, m.fuel-depth
	}
	return depth > 0
}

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
		case core.Equal:
			result = bit(x == y)
		case core.Unequal:
			result = bit(x != y)
		case core.Negate:
			result = -x
		case core.And:
			result = x & y
		case core.Or:
			result = x | y
		case core.Not:
			result = x ^ 1
		default:
			result = bit(compare(step.Op, x, y))
		}
		registers[uint(gcode.FirstResult+i)%gcode.Registers] = result
	}
	return result != 0, true
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// remainder divides in 32 bits where it can, which many processors do in a third of the time.
func remainder(x, y int64) int64 {
	if uint64(x|y)>>32 == 0 {
		return int64(uint32(x) % uint32(y))
	}
	return x % y
}
