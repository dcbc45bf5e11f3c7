package lower

import (
	"slices"

	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/mpascal/internal/check"
	"github.com/gongbench/gong/languages/mpascal/internal/machine"
	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
)

// A location is a part of a variable: the same offset and subscripts lead to it in memory and in channel space.
type location struct {
	name string
	of   *check.Type
	// root is the whole variable, or nil on the heap.
	root *check.Variable
	// The root is the variable direct, or else at the address base. That is a reference if the location is remote.
	direct   *ir.Var
	base     ir.Expr
	remote   bool
	channels ir.Expr

	offset     int
	subscripts []ir.Subscript
}

// locate lowers a designator, at the cost of finding its address.
func (l *lowerer) locate(e syntax.Expr) location {
	switch e := e.(type) {
	case *syntax.Index:
		loc := l.locate(e.X)
		t, index := loc.of, ir.To(ir.Int64, l.value(e.Index))
		loc.of, loc.subscripts = t.Element, append(slices.Clip(loc.subscripts), ir.Subscript{
			Index: index, Low: ir.Int(int(t.Low)), High: ir.Int(int(t.High)), Stride: ir.Int(t.Element.Bytes),
		})
		l.cost++
		return loc
	case *syntax.Select:
		l.cost++
		return l.locate(e.X).field(l.Fields[e])
	case *syntax.Deref:
		pointer := l.deref(e.X)
		l.cost++
		return location{name: pointer.Name + "^", of: l.Types[e], base: pointer}
	}
	l.cost++
	object := l.Objects[e.(*syntax.Name)]
	if open, ok := object.(*check.OpenField); ok {
		return l.whole(open.Record).field(open.Field)
	}
	return l.whole(object.(*check.Variable))
}

func (l *lowerer) deref(pointer syntax.Expr) *machine.Deref {
	loc := l.locate(pointer)
	return &machine.Deref{Pointer: l.fetch(pointer, loc), Name: loc.name, Bytes: loc.of.Element.Bytes}
}

func (l *lowerer) whole(v *check.Variable) location {
	s := l.slot(v)
	loc := location{name: v.Name, of: v.Type, root: v, channels: s.channels}
	switch loc.remote = !l.settings.Shared && v.MayBeRemote(l.frame.unit); {
	case s.data == nil:
	case isReference(v):
		loc.base = s.data
	case !loc.remote:
		loc.direct = s.data
	case v.Owner == l.Main:
		loc.base = ir.NewBinary(ir.Add, machine.Globals{}, ir.Int(s.data.Offset))
	default:
		loc.base = ir.NewBinary(ir.Add, l.frames[v.Owner].origin, ir.Int(s.data.Offset))
	}
	return loc
}

func (loc location) field(f *check.Field) location {
	if loc.name != "" {
		loc.name += "."
	}
	loc.name, loc.of, loc.offset = loc.name+f.Name, f.Type, loc.offset+f.Offset
	return loc
}

// from returns the location's place, if its root is at the address.
func (loc location) from(base ir.Expr, of ir.Type) *ir.Element {
	return &ir.Element{Name: loc.name, Of: of, Base: base, Offset: loc.offset, Subscripts: loc.subscripts}
}

// raw returns the location's place, unchecked and unwatched.
func (loc location) raw(of ir.Type) ir.Place {
	switch {
	case loc.direct == nil:
		return loc.from(loc.base, of)
	case len(loc.subscripts) > 0:
		return loc.from(&ir.AddressOf{Place: loc.direct}, of)
	case of == loc.direct.Of && loc.offset == 0:
		return loc.direct
	}
	return loc.direct.Part(loc.name, of, loc.offset)
}

// isParam reports whether the location is reached through a VAR parameter.
func (loc location) isParam() bool {
	root := loc.root
	for root != nil && root.Role == check.Opened {
		root = root.Root
	}
	return root != nil && root.Role == check.VarParam
}

// local returns the location's place, which must be on this processor.
func (loc location) local(of ir.Type, verb string) ir.Place {
	if loc.remote {
		loc.base = &machine.Local{Reference: loc.base, Name: loc.name, Verb: verb, IsParam: loc.isParam()}
	}
	return loc.raw(of)
}

// watched lets the race detector see each access to the location's place.
func (l *lowerer) watched(loc location, place ir.Place, writes bool) ir.Place {
	if !l.settings.Races || loc.root != nil && loc.root.Role == check.Index {
		return place
	}
	watch := &machine.Watch{Address: addressOf(place), Name: loc.name, Bytes: loc.of.Bytes, Writes: writes}
	return &ir.Element{Of: place.Type(), Base: watch}
}

// read returns the location's place, for reading.
func (l *lowerer) read(loc location) ir.Place {
	return l.watched(loc, loc.local(typeOf(loc.of), "reads"), false)
}

// fetch is read for a simple value. A whole variable is loaded at the cost of its address.
func (l *lowerer) fetch(e syntax.Expr, loc location) ir.Expr {
	if _, isWhole := e.(*syntax.Name); !isWhole {
		l.cost++
	}
	return l.read(loc)
}

// channelBase returns the address of the location's root in channel space.
func (loc location) channelBase() ir.Expr {
	if loc.root == nil {
		return &ir.Element{Of: ir.Address, Base: loc.base, Offset: -check.WordBytes}
	}
	return loc.channels
}

func (loc location) channel() machine.Channel {
	c := machine.Channel{Address: addressOf(loc.from(loc.channelBase(), ir.Block))}
	if c.Name = func(int) string { return loc.name }; loc.root != nil && loc.root.Name != "" {
		c.Base, c.Name = loc.channels, namer(loc.root.Name, loc.root.Type)
	}
	return c
}

// reference returns the location's addresses in memory and in channel space, or the one that it has.
// They must be evaluated in that order.
func (l *lowerer) reference(loc location) []ir.Expr {
	switch {
	case !loc.of.Synchronises():
		return []ir.Expr{addressOf(loc.raw(ir.Block))}
	case !loc.of.HasData:
		return []ir.Expr{loc.channel().Address}
	case loc.direct != nil:
		loc.base = &ir.AddressOf{Place: loc.direct}
	}
	base, offset := l.temporary(ir.Address), l.temporary(ir.Int64)
	once := []ir.Stmt{l.set(base, loc.base), l.set(offset, addressOf(loc.from(ir.Int(0), ir.Block)))}
	loc.base = base
	return []ir.Expr{
		&ir.Sequence{First: once, Value: ir.NewBinary(ir.Add, base, offset)},
		ir.NewBinary(ir.Add, loc.channelBase(), offset),
	}
}

// store assigns to a location. The value of an array or a record is its address.
func (l *lowerer) store(loc location, value ir.Expr) []ir.Stmt {
	t, cost := loc.of.Item(), 1
	if t.IsStructured() {
		cost = copyCost(t)
	} else if loc.of.Kind == check.Channel {
		cost = 0
	}
	switch at := l.charge(cost); {
	case loc.of.Kind == check.Channel:
		item := l.inMemory(t, value)
		return []ir.Stmt{&machine.Transfer{At: at, Channel: loc.channel(), Writes: true, Item: item, Bytes: t.Bytes}}
	case loc.remote && loc.isParam():
		return []ir.Stmt{&machine.Store{At: at, To: addressOf(loc.raw(ir.Block)), From: l.inMemory(t, value),
			Bytes: t.Bytes}}
	case l.settings.Races || l.settings.Variation != nil && l.settings.Shared && !l.isPrivate(loc):
		return l.storeInSteps(at, loc, value)
	default:
		return []ir.Stmt{move(at, t, loc.local(typeOf(t), "assigns to"), value)}
	}
}

func move(at ir.At, t *check.Type, to ir.Place, value ir.Expr) ir.Stmt {
	if t.IsStructured() {
		return &ir.Copy{At: at, To: addressOf(to), From: value, Bytes: t.Bytes}
	}
	return &ir.Assign{At: at, To: to, Value: value}
}

func (l *lowerer) isPrivate(loc location) bool {
	return !l.Main.Creates || loc.direct != nil && !loc.root.Owner.Creates
}

// storeInSteps stores only when the value is known, and under Variation lets other processes act in between.
func (l *lowerer) storeInSteps(at ir.At, loc location, value ir.Expr) []ir.Stmt {
	address, held := l.temporary(ir.Address), l.temporary(value.Type())
	list := []ir.Stmt{&ir.Assign{At: at, To: address, Value: addressOf(loc.raw(ir.Block))}, l.set(held, value)}
	if l.settings.Variation != nil && !l.isPrivate(loc) {
		list = append(list, &machine.Interleave{At: l.free()})
	}
	to := l.watched(loc, &ir.Element{Of: typeOf(loc.of), Base: address}, true)
	return append(list, move(l.free(), loc.of, to, held))
}

// inMemory returns an address at which a value lies.
func (l *lowerer) inMemory(t *check.Type, value ir.Expr) ir.Expr {
	if t.IsStructured() {
		return value
	}
	held := l.temporary(typeOf(t))
	return &ir.Sequence{First: []ir.Stmt{l.set(held, value)}, Value: addressOf(held)}
}
