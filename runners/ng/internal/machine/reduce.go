package machine

import (
	"github.com/gongbench/gong/runners/ng/internal/gcode"
)

// A frame is an entry in the dump: a call that waits for another.
type frame struct {
	pc, base int32
	// update is the node that takes the result. If it is null, the stack does.
	update ref
}

// reduce is the G-machine proper. It runs the process until it meets an instruction that involves more than its own
// graph, which it leaves unexecuted, or until its time or its room for nodes is used up.
func (m *Machine) reduce(p *process) (trapped bool) {
	code, functions, g := m.program.Code, m.program.Functions, &p.graph
	stack, pc, base, fuel := p.stack, p.pc, p.base, m.fuel
	for {
		in := &code[pc]
		top := len(stack) - 1
		pc++
		fuel--
		switch in.Opcode {
		case gcode.Const:
			stack = append(stack, g.add(m.constants[in.A]))
			continue
		case gcode.Push:
			stack = append(stack, stack[base+in.A])
			continue
		case gcode.Move:
			stack = append(stack, stack[base+in.A])
			stack[base+in.A] = null
			continue
		case gcode.Slide:
			stack = append(stack[:top-int(in.A)], stack[top])
			continue
		case gcode.Alloc:
			stack = append(stack, g.add(node{kind: holeNode}))
			continue
		case gcode.Update:
			g.nodes[stack[base+in.A]] = node{kind: applyNode, function: uint16(in.B), x: stack[top]}
			stack = stack[:top]
			continue
		case gcode.MkAp:
			first := len(stack) - int(in.B)
			stack = append(stack[:first], g.apply(in.A, stack[first:]))
			continue
		case gcode.MkOp:
			first := len(stack) - int(in.B)
			stack = append(stack[:first], m.suspend(g, in, stack[first], stack[top]))
			continue
		case gcode.MkHd:
			stack[top] = g.head(stack[top], in.A)
			continue
		case gcode.MkTl:
			stack[top] = g.tail(stack[top], in.A)
			continue
		case gcode.Cons:
			stack = append(stack[:top-1], g.cons(stack[top-1], stack[top]))
			continue
		case gcode.Op:
			first := len(stack) - in.Op.Arity()
			stack = append(stack[:first], m.operate(g, in, stack[first], stack[top]))
			continue
		case gcode.Hd:
			stack[top], _ = g.split(stack[top])
			continue
		case gcode.Tl:
			_, stack[top] = g.split(stack[top])
			continue
		case gcode.Select:
			stack[top] = g.choose(in.A, stack[base], stack[base+1], stack[base+2])
			continue
		case gcode.Jump:
			pc = in.A
			continue
		case gcode.Guard:
			if g.nodes[stack[top]].kind != boolNode {
				pc = in.A
			}
			continue
		case gcode.Cond:
			if condition := &g.nodes[stack[top]]; condition.kind != boolNode {
				pc = in.B
			} else if stack = stack[:top]; condition.x == 0 {
				pc = in.A
			}
			continue
		case gcode.Return:
			caller := p.dump[len(p.dump)-1]
			p.dump = p.dump[:len(p.dump)-1]
			result := stack[top]
			if stack = stack[:base]; caller.update == null {
				stack = append(stack, result)
			} else {
				g.nodes[caller.update] = g.nodes[result]
			}
			pc, base = caller.pc, caller.base
			continue

		// The rest enter a function.
		case gcode.Eval:
			target := stack[base+in.A]
			n := &g.nodes[target]
			if n.kind <= lastEvaluated {
				continue
			}
			if n.kind != applyNode {
				p.stack, p.pc, p.base, m.fuel = stack, pc-1, base, fuel
				return true
			}
			f := &functions[n.function]
			p.dump = append(p.dump, frame{pc, base, target})
			pc, base = f.Entry, int32(len(stack))
			args, arity := n, int(f.Arity)
			for ; arity > 3; arity -= 2 {
				stack, args = append(stack, args.x, args.y), &g.nodes[args.z]
			}
			stack = append(stack, args.x, args.y, args.z)
			stack, n.kind = stack[:len(stack)-3+arity], holeNode
		case gcode.Call:
			p.dump = append(p.dump, frame{pc, base, null})
			pc, base = functions[in.A].Entry, int32(len(stack))-in.B
		case gcode.TailCall:
			for i, arg := range stack[len(stack)-int(in.B):] {
				stack[int(base)+i] = arg
			}
			pc, stack = functions[in.A].Entry, stack[:base+in.B]
		case gcode.Filter:
			if result := m.filter(g, in.A, stack[base], stack[base+1], stack[top]); result != null {
				stack[top] = result
				continue
			}
			_, stack[base] = g.split(stack[base])
			_, stack[base+1] = g.split(stack[base+1])
			pc, stack = functions[in.A].Entry, stack[:top]
		default:
			p.stack, p.pc, p.base, m.fuel = stack, pc-1, base, fuel
			return true
		}
		if fuel <= 0 || len(g.nodes) > p.limit {
			p.stack, p.pc, p.base, m.fuel = stack, pc, base, fuel
			return false
		}
	}
}
