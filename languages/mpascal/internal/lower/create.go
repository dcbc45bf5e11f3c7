package lower

import (
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/mpascal/internal/check"
	"github.com/gongbench/gong/languages/mpascal/internal/machine"
	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
)

func (l *lowerer) create(s *syntax.Create) ir.Stmt {
	out := &machine.Create{Number: len(l.out.Creations), Grouping: ir.Int(1), Suspends: l.suspends()}
	l.out.Creations = append(l.out.Creations, out)
	var index *check.Variable
	if s.Index != nil {
		out.From, out.To = ir.To(ir.Int64, l.value(s.From)), ir.To(ir.Int64, l.value(s.To))
		if s.Grouping != nil {
			out.Grouping = l.value(s.Grouping)
		}
		index = l.Objects[s.Index].(*check.Variable)
		out.Index, out.Last, out.CallCost = l.slot(index).data, l.temporary(ir.Int64), 1
		defer l.carry(index)()
	}
	out.At = l.charge(0)
	out.Place, out.PlaceCost = l.optional(s.Place), l.charge(0).Cost
	for i := 0; i < len(s.Ports) && !l.settings.Shared; i++ {
		loc := l.locate(s.Ports[i])
		out.Ports = append(out.Ports, machine.Port{First: loc.channel().Address, Count: loc.of.Bytes / check.WordBytes})
	}
	out.PortCost = l.charge(0).Cost
	unit := l.Units[s]
	if unit != nil {
		l.pack(out, unit, l.child(s, out, index))
		return out
	}
	call := s.Body.(*syntax.Call)
	unit = l.Objects[call.Name].(*check.Unit)
	out.IsCall, out.CallCost = true, out.CallCost+callCost
	l.start(call)
	l.pack(out, unit, l.arguments(call, unit))
	return out
}

// child lowers a child statement that is no call, and returns its arguments. A group is one loop.
func (l *lowerer) child(s *syntax.Create, out *machine.Create, index *check.Variable) []ir.Expr {
	args := l.carriedArguments()
	if s.Grouping == nil {
		l.inner(l.Units[s], func() []ir.Stmt { return l.statement(s.Body) })
		return args
	}
	l.inner(l.Units[s], func() []ir.Stmt {
		counter := l.slot(index).data
		if counter.Of != ir.Int64 {
			counter = counter.Part(counter.Name, ir.Int64, 0)
		}
		return []ir.Stmt{&ir.For{
			At: l.free(), Var: counter, From: counter, To: l.frame.routine.Param("last", ir.Int64), Step: ir.Int(1),
			TurnCost: 1, KeepsLast: true, Body: l.statement(s.Body),
		}}
	})
	out.CallCost = 0
	return append(args, out.Last)
}

// pack says how the arguments, and the frames that enclose the unit, reach the child.
func (l *lowerer) pack(out *machine.Create, unit *check.Unit, args []ir.Expr) {
	callee, bytes := l.frames[unit], 0
	out.Name, out.Routine = unit.Name, callee.routine
	for _, param := range callee.routine.Params {
		bytes += max(check.WordBytes, param.Bytes)
	}
	// The length of a message tells the number of calls, so a record is never empty.
	out.Record = l.frame.routine.LocalBlock("", max(check.WordBytes, bytes))
	out.Prepare = []ir.Stmt{&ir.Eval{At: l.charge(0)}}
	offset := 0
	for i, param := range callee.routine.Params {
		to := out.Record.Part("", param.Of, offset)
		if param.Of == ir.Block {
			out.Prepare = append(out.Prepare, &ir.Copy{At: l.free(), To: addressOf(to), From: args[i],
				Bytes: param.Bytes})
		} else {
			out.Prepare = append(out.Prepare, l.set(to, args[i]))
		}
		if callee.references[param] && !l.settings.Shared {
			out.References = append(out.References, offset/check.WordBytes)
		}
		offset += max(check.WordBytes, param.Bytes)
	}
	if callee.outer != nil {
		out.Link = &ir.FrameOf{Routine: callee.outer.routine}
	}
	for f := callee.outer; f != nil && !l.settings.Shared; f = f.outer {
		out.Shadows = append(out.Shadows, f.shadow)
	}
}
