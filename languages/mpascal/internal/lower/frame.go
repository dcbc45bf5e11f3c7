package lower

import (
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/mpascal/internal/check"
	"github.com/gongbench/gong/languages/mpascal/internal/machine"
)

// A frame is the layout of a unit's variables. Those of the main program are static, so nothing links to its frame.
type frame struct {
	unit    *check.Unit
	routine *ir.Routine
	outer   *frame
	slots   map[*check.Variable]*slot
	// origin has the frame's own address, which in a shadow of it is a reference.
	origin *ir.Var
	shadow machine.Shadow
	// references has the routine's parameters that are addresses in memory.
	references map[*ir.Var]bool
}

// A slot has a variable's data, or its address if the variable is a reference, and its address in channel space.
// Either is nil if the type has nothing there.
type slot struct {
	data     *ir.Var
	channels ir.Expr
}

func isReference(v *check.Variable) bool { return v.Role == check.VarParam || v.Role == check.Opened }

// enter makes a unit's frame the present one, and returns the statements that set it up.
func (l *lowerer) enter(unit *check.Unit) (prologue []ir.Stmt) {
	f := &frame{unit: unit, slots: map[*check.Variable]*slot{}, references: map[*ir.Var]bool{}}
	var link *ir.Routine
	if unit.Outer != nil && unit.Outer != l.Main {
		f.outer = l.frames[unit.Outer]
		link = f.outer.routine
	}
	l.frame, l.frames[unit], f.routine = f, f, l.out.NewRoutine(unit.Name, link)
	if unit == l.Main {
		l.declareGlobals()
		return nil
	}
	if l.settings.Races {
		prologue = append(prologue, &machine.Fresh{At: l.free()})
	}
	prologue = append(prologue, l.layOutShadow()...)
	for _, v := range append(unit.Params[:len(unit.Params):len(unit.Params)], l.carried...) {
		if f.slots[v] == nil {
			l.allocate(f, v)
		}
		if s := f.slots[v]; s.data != nil {
			f.routine.Params, f.references[s.data] = append(f.routine.Params, s.data), isReference(v)
		}
		if channels, ok := f.slots[v].channels.(*ir.Var); ok {
			f.routine.Params = append(f.routine.Params, channels)
		}
	}
	if unit.Result != nil {
		f.routine.Result = l.allocate(f, unit.Result).data
	}
	return prologue
}

// layOutShadow puts first what a child on another processor needs of the frame.
func (l *lowerer) layOutShadow() (prologue []ir.Stmt) {
	f := l.frame
	if f.unit.Creates && !l.settings.Shared {
		f.origin = l.temporary(ir.Address)
		f.shadow.References = []int{f.origin.Offset / check.WordBytes}
		prologue = append(prologue, l.set(f.origin, &ir.FrameOf{Routine: f.routine}))
	}
	for _, v := range f.unit.Params {
		if isReference(v) && l.allocate(f, v).data != nil {
			f.shadow.References = append(f.shadow.References, f.slots[v].data.Offset/check.WordBytes)
		}
	}
	prologue = append(prologue, l.makeChannels(f.unit.Locals)...)
	f.shadow.Bytes = f.routine.FrameBytes
	return prologue
}

func (l *lowerer) declareGlobals() {
	for _, v := range l.Main.Locals {
		if v.Type.Synchronises() {
			address := machine.GlobalAddress(l.out.GlobalWords, l.isMovable(v))
			l.frame.slots[v] = &slot{channels: &ir.Const{Of: ir.Address, Int: address}}
			l.out.Globals = append(l.out.Globals, machine.Global{Word: l.out.GlobalWords, Name: namer(v.Name, v.Type)})
			l.out.GlobalWords += v.Type.Bytes / check.WordBytes
		}
	}
}

func namer(name string, t *check.Type) func(offset int) string {
	return func(offset int) string { return name + t.Path(offset) }
}

func (l *lowerer) isMovable(v *check.Variable) bool {
	return !l.settings.Shared && (l.PortsAnything || v != nil && v.Ported)
}

// makeChannels gives new channels and spinlocks to the variables that have any.
func (l *lowerer) makeChannels(variables []*check.Variable) (list []ir.Stmt) {
	for _, v := range variables {
		if v.Type.Synchronises() {
			first := l.temporary(ir.Address)
			l.frame.slots[v] = &slot{channels: first}
			list = append(list, l.set(first, &machine.Make{Words: v.Type.Bytes / check.WordBytes,
				Movable: l.isMovable(v)}))
		}
	}
	return list
}

// allocate completes a variable's slot in a frame.
func (l *lowerer) allocate(f *frame, v *check.Variable) *slot {
	s := f.slots[v]
	if s == nil {
		s = new(slot)
		f.slots[v] = s
	}
	switch {
	case s.data != nil || !v.Type.HasData:
	case isReference(v):
		s.data = f.routine.Local(v.Name, ir.Address)
	case f.unit == l.Main && v.Role == check.Plain:
		s.data = l.out.StaticBlock(v.Name, v.Type.Bytes)
		s.data.Of = typeOf(v.Type)
	default:
		s.data = f.routine.LocalBlock(v.Name, v.Type.Bytes)
		s.data.Of = typeOf(v.Type)
	}
	if s.channels == nil && v.Type.Synchronises() {
		s.channels = f.routine.Local(v.Name, ir.Address)
	}
	return s
}

// slot returns a variable's, as the present unit sees it.
func (l *lowerer) slot(v *check.Variable) *slot {
	if v.Role == check.Index || v.Role == check.Opened {
		return l.allocate(l.frame, v)
	}
	return l.allocate(l.frames[v.Owner], v)
}

// carriedArguments returns the arguments for the parameters that enter gives an inner unit.
func (l *lowerer) carriedArguments() (args []ir.Expr) {
	for _, v := range l.carried {
		s := l.slot(v)
		if s.data != nil {
			args = append(args, s.data)
		}
		if s.channels != nil {
			args = append(args, s.channels)
		}
	}
	return args
}

// carry keeps a variable in scope until the function that it returns is called.
func (l *lowerer) carry(v *check.Variable) (drop func()) {
	outer := l.carried
	l.carried = append(outer[:len(outer):len(outer)], v)
	return func() { l.carried = outer }
}
