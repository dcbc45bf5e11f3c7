package machine

import (
	"github.com/gongbench/gong/runners/ng/internal/core"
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
//
// It is one function with jumps because a call for each instruction would halve its speed.
func (m *Machine) reduce(p *process) (trapped bool) {
	code, g := m.program.Fused, &p.graph
	stack, pc, base, fuel := p.stack, p.pc, p.base, m.fuel
	for {
		// subject is the node to evaluate, or to return.
		var subject ref
		in := &code[pc]
		top := len(stack) - 1
		pc++
		fuel--
	dispatch:
		switch in.Opcode {
		case gcode.CompareConst:
			n := &g.nodes[stack[base+in.A]]
			if n.kind != intNode {
				goto plain
			}
			order := core.Op(gcode.Same)
			if i := int64(n.bits()); i < int64(in.B) {
				order = gcode.Below
			} else if i > int64(in.B) {
				order = gcode.Above
			}
			if pc, fuel = pc+4, fuel-4; in.Op&order == 0 {
				pc = code[pc-1].A
			}
		case gcode.PushSum:
			n := &g.nodes[stack[base+in.A]]
			if n.kind != intNode {
				goto plain
			}
			stack, pc, fuel = append(stack, g.integer(int64(n.bits())+int64(in.B))), pc+2, fuel-2
		case gcode.AddConst:
			n := &g.nodes[stack[top]]
			if n.kind != intNode {
				goto plain
			}
			stack[top], pc, fuel = g.integer(int64(n.bits())+int64(in.B)), pc+1, fuel-1
		case gcode.ReturnConst:
			subject, fuel = g.add(m.constants[in.A]), fuel-1
			goto leave
		case gcode.Const:
			stack = append(stack, g.add(m.constants[in.A]))
		case gcode.Push:
			stack = append(stack, stack[base+in.A])
		case gcode.Move:
			stack = append(stack, stack[base+in.A])
			stack[base+in.A] = null
		case gcode.Slide:
			stack = append(stack[:top-int(in.A)], stack[top])
		case gcode.Alloc:
			stack = append(stack, g.add(node{kind: holeNode}))
		case gcode.Update:
			g.nodes[stack[base+in.A]] = node{kind: applyNode + kind(in.B), x: stack[top]}
			stack = stack[:top]
		case gcode.MkAp:
			first := len(stack) - int(in.B)
			stack = append(stack[:first], g.apply(in.A, stack[first:]))
		case gcode.MkOp:
			first := len(stack) - int(in.B)
			stack = append(stack[:first], m.suspend(g, in, stack[first], stack[top]))
		case gcode.MkHd:
			stack[top] = g.head(stack[top], in.A)
		case gcode.MkTl:
			stack[top] = g.tail(stack[top], in.A)
		case gcode.Cons:
			stack = append(stack[:top-1], g.cons(stack[top-1], stack[top]))
		case gcode.Op:
			first := len(stack) - int(in.B)
			if x, y := &g.nodes[stack[first]], &g.nodes[stack[top]]; in.Op == core.Add && x.kind|y.kind == intNode {
				stack[first], stack = g.integer(int64(x.bits()+y.bits())), stack[:top]
				continue
			}
			stack = append(stack[:first], m.operate(g, in, stack[first], stack[top]))
		case gcode.Hd:
			stack[top], _ = g.split(stack[top])
		case gcode.Tl:
			_, stack[top] = g.split(stack[top])
		case gcode.Select:
			stack[top] = g.choose(in.A, stack[base], stack[base+1], stack[base+2])
		case gcode.Jump:
			pc = in.A
		case gcode.Cond:
			if condition := &g.nodes[stack[top]]; condition.kind != boolNode {
				pc = in.B
			} else if stack = stack[:top]; condition.x == 0 {
				pc = in.A
			}
		case gcode.Eval:
			if subject = stack[base+in.A]; g.suspended(subject) {
				goto evaluate
			}
		case gcode.Call:
			p.dump = append(p.dump, frame{pc, base, null})
			pc, base = m.program.Functions[in.A].Entry, int32(len(stack))-in.B
			goto enter
		case gcode.TailCall:
			for i, arg := range stack[len(stack)-int(in.B):] {
				stack[int(base)+i] = arg
			}
			pc, stack = m.program.Functions[in.A].Entry, stack[:base+in.B]
			goto enter
		case gcode.Return:
			subject = stack[top]
			goto leave
		case gcode.Zip:
			if subject = stack[base]; g.suspended(subject) {
				goto evaluateAndRetry
			}
			if subject = stack[top]; g.suspended(subject) {
				goto evaluateAndRetry
			}
			subject = m.operate(g, in, stack[base], subject)
			goto leave
		case gcode.Filter:
			if subject = stack[base]; g.suspended(subject) {
				goto evaluateAndRetry
			}
			condition, conditions := g.split(subject)
			if subject = condition; g.suspended(subject) {
				goto evaluateAndRetry
			}
			if g.nodes[condition].kind != boolNode {
				goto leave
			}
			if subject = stack[top]; g.suspended(subject) {
				goto evaluateAndRetry
			}
			if subject = m.filter(g, in.A, stack[base], subject, condition); subject != null {
				goto leave
			}
			_, stack[top] = g.split(stack[top])
			stack[base], pc = conditions, pc-1
			goto enter
		case gcode.Sift:
			p.stack, p.pc, p.base, m.fuel = stack, pc-1, base, fuel
			var next siftOutcome
			next, subject = m.sift(p)
			stack, pc, base, fuel = p.stack, p.pc, p.base, m.fuel
			switch next {
			case needsOperand:
				goto evaluate
			case found:
				goto leave
			case goesOn:
				goto enter
			}
		default:
			p.stack, p.pc, p.base, m.fuel = stack, pc-1, base, fuel
			return true
		}
		continue

	plain:
		in = &m.program.Code[pc-1]
		goto dispatch

	leave:
		{
			caller := &p.dump[len(p.dump)-1]
			p.dump = p.dump[:len(p.dump)-1]
			if stack = stack[:base]; caller.update == null {
				stack = append(stack, subject)
			} else {
				g.nodes[caller.update] = g.nodes[subject]
			}
			pc, base = caller.pc, caller.base
			continue
		}

	evaluateAndRetry:
		pc--
	evaluate:
		if n := &g.nodes[subject]; n.kind >= applyNode {
			f := &m.program.Functions[n.kind-applyNode]
			p.dump = append(p.dump, frame{pc, base, subject})
			pc, base = f.Entry, int32(len(stack))
			args, arity := n, int(f.Arity)
			for ; arity > 3; arity -= 2 {
				stack, args = append(stack, args.x, args.y), &g.nodes[args.z]
			}
			stack = append(stack, args.x, args.y, args.z)
			stack, n.kind = stack[:len(stack)-3+arity], holeNode
		} else {
			if in.Opcode == gcode.Eval {
				pc--
			}
			p.stack, p.pc, p.base, p.awaited, m.fuel = stack, pc, base, subject, fuel
			return true
		}

	enter:
		if fuel <= 0 || len(g.nodes) > p.limit {
			p.stack, p.pc, p.base, m.fuel = stack, pc, base, fuel
			return false
		}
	}
}
