package gcode

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/syntax"
)

// Generate compiles a lifted and analysed program.
func Generate(program *core.Program) *Program {
	g := &generator{
		Program:   &Program{Processes: program.Processes, Host: program.Host},
		functions: map[*core.Func]int32{}, operators: map[*core.Expr]int32{}, outlines: map[*core.Expr]*core.Expr{},
		traits: map[*core.Expr]trait{}, constants: map[core.Constant]int32{},
		sifted: map[*core.Expr]*core.Expr{}, predicates: map[*core.Func]Predicate{},
	}
	g.declareFixed()
	g.Main = g.function(program.Main)
	// The list grows as the loop goes.
	for self := 0; self < len(g.Functions); self++ {
		g.Functions[self].Entry = g.here()
		g.depth, g.pos = g.Functions[self].Arity, g.Functions[self].Pos
		g.bodies[self](int32(self))
	}
	g.Fused = g.fuse()
	return g.Program
}

type generator struct {
	*Program
	bodies     []func(self int32)
	functions  map[*core.Func]int32
	operators  map[*core.Expr]int32
	outlines   map[*core.Expr]*core.Expr
	traits     map[*core.Expr]trait
	constants  map[core.Constant]int32
	sifted     map[*core.Expr]*core.Expr
	predicates map[*core.Func]Predicate

	// The state within one function.
	slots map[*core.Var]int32
	depth int32
	pos   syntax.Pos
	// holes are the variables of the letrecs under construction.
	holes []*core.Var
}

func (g *generator) here() int32 { return int32(len(g.Code)) }

// emit appends an instruction that changes the depth of the stack by growth, and returns its address.
func (g *generator) emit(opcode Opcode, a, b int32, growth int) int32 {
	g.Code, g.Positions = append(g.Code, Instruction{Opcode: opcode, A: a, B: b}), append(g.Positions, g.pos)
	g.depth += int32(growth)
	return g.here() - 1
}

func (g *generator) evalTop() { g.emit(Eval, g.depth-1, 0, 0) }

func (g *generator) function(f *core.Func) int32 {
	if _, declared := g.functions[f]; !declared {
		g.functions[f] = g.declare(f.Name, f.Pos, len(f.Params), func(self int32) {
			g.slots = map[*core.Var]int32{}
			for slot, param := range f.Params {
				g.slots[param] = int32(slot)
			}
			entry := g.here()
			if predicate := g.predicates[f]; predicate != nil {
				g.emit(Sift, self, int32(len(g.Predicates)), 0)
				g.Predicates = append(g.Predicates, predicate)
			}
			g.evaluate(f.Body, true)
			clearDeadSlots(g.Code[entry:], entry)
		})
	}
	return g.functions[f]
}

// evaluate is the E scheme: it leaves e evaluated on the stack. With last set it is the R scheme, and returns e.
func (g *generator) evaluate(e *core.Expr, last bool) {
	switch e = g.sift(e); e.Kind {
	case core.Let:
		g.let(e, func() { g.evaluate(e.Args[1], last) }, last)
		return
	case core.Select:
		g.conditional(e, last)
		return
	case core.Call, core.Filter:
		g.call(g.buildArgs(e), len(e.Args), last)
		return
	case core.Apply, core.Primitive, core.Head, core.Tail, core.Member:
		if slices.ContainsFunc(e.Args[1:], g.spawns) {
			// All the operands' processes must exist before the first is waited for.
			g.call(g.buildArgs(e), len(e.Args), last)
			return
		}
		for _, arg := range e.Args {
			g.evaluate(arg, false)
		}
		g.operate(e)
	case core.Ref, core.Spawn:
		g.build(e)
		g.evalTop()
	default:
		g.build(e)
	}
	if last {
		g.emit(Return, 0, 0, -1)
	}
}

func (g *generator) call(f int32, args int, last bool) {
	if last {
		g.emit(TailCall, f, int32(args), -args)
	} else {
		g.emit(Call, f, int32(args), 1-args)
	}
}

// conditional branches if the condition turns out to be a scalar, and otherwise selects element by element.
func (g *generator) conditional(e *core.Expr, last bool) {
	branches := []*core.Expr{g.delay(e.Args[1], spawning|branching), g.delay(e.Args[2], spawning|branching)}
	g.evaluate(e.Args[0], false)
	g.pos = e.Pos
	cond := g.emit(Cond, 0, 0, -1)
	depth := g.depth
	var exits []int32
	for _, branch := range branches {
		g.Code[cond].A, g.depth = g.here(), depth
		g.evaluate(branch, last)
		if !last {
			exits = append(exits, g.emit(Jump, 0, 0, 0))
		}
	}
	g.Code[cond].B, g.depth = g.here(), depth+1
	for _, branch := range branches {
		g.build(branch)
	}
	g.call(g.operator(e), 3, last)
	for _, exit := range exits {
		g.Code[exit].A = g.here()
	}
}

// build is the C scheme: it leaves e's graph on the stack, and creates its processes.
func (g *generator) build(e *core.Expr) {
	g.pos = e.Pos
	switch e = g.sift(e); e.Kind {
	case core.Const:
		if _, seen := g.constants[e.Value]; !seen {
			g.constants[e.Value], g.Constants = int32(len(g.Constants)), append(g.Constants, e.Value)
		}
		g.emit(Const, g.constants[e.Value], 0, 1)
	case core.Input:
		g.emit(Input, int32(e.Index), 0, 1)
	case core.Ref:
		g.emit(Push, g.slots[e.Var], 0, 1)
	case core.Cons:
		g.cons(e)
	case core.Select:
		g.build(g.outline(e))
	case core.Spawn:
		g.spawn(e)
	case core.Family:
		g.family(e)
	case core.Let:
		if e.Args[0].Kind == core.Family {
			g.build(g.outline(e))
		} else {
			g.let(e, func() { g.build(e.Args[1]) }, false)
		}
	default:
		opcode, special := map[core.Kind]Opcode{core.Apply: MkOp, core.Head: MkHd, core.Tail: MkTl}[e.Kind]
		if !special {
			opcode = MkAp
		}
		at := g.emit(opcode, g.buildArgs(e), int32(len(e.Args)), 1-len(e.Args))
		g.Code[at].Op = e.Op
	}
}

// buildArgs builds the arguments of a call or the operands of an operator, and returns the function that takes them.
func (g *generator) buildArgs(e *core.Expr) int32 {
	for i, arg := range e.Args {
		if e.Kind == core.Filter && i == 1 {
			arg = g.delay(arg, spawning)
		}
		g.build(arg)
	}
	g.pos = e.Pos
	if e.Kind == core.Call {
		return g.function(e.Func)
	}
	return g.operator(e)
}

func (g *generator) cons(e *core.Expr) {
	first, rest := e.Args[0], e.Args[1]
	if first.Kind != core.Const && first.Kind != core.Head {
		first = &core.Expr{Kind: core.Head, Pos: first.Pos, Args: []*core.Expr{first}}
	}
	// Processes in the rest wait until it is needed, unless they close a loop: a loop must exist before it is entered.
	isHole := func(v *core.Var) bool { return slices.Contains(g.holes, v) }
	if g.spawns(rest) && !slices.ContainsFunc(rest.Free(), isHole) {
		rest = g.outline(rest)
	}
	g.build(first)
	g.build(rest)
	g.emit(Cons, 0, 0, -1)
}

func (g *generator) let(e *core.Expr, body func(), last bool) {
	g.slots[e.Var] = g.depth
	if e.Rec {
		g.pos = e.Pos
		g.emit(Alloc, 0, 0, 1)
		g.holes = append(g.holes, e.Var)
		g.build(e.Args[0])
		g.holes = g.holes[:len(g.holes)-1]
		// The variable has a function of its own, so that a black hole can be given its name.
		name := g.declare("$"+e.Var.Name, e.Pos, 1, func(int32) { g.returnSlot(0) })
		g.emit(Update, g.slots[e.Var], name, -1)
		if len(g.holes) == 0 && g.spawns(e.Args[0]) {
			g.emit(Start, 0, 0, 0)
		}
	} else {
		g.build(e.Args[0])
	}
	body()
	if !last {
		g.emit(Slide, 1, 0, -1)
	}
}

// process returns the number of the processes that e creates, or -1 if it creates none.
func (g *generator) process(e *core.Expr) int32 {
	if e.Process == nil || e.Process.Inline {
		return -1
	}
	return int32(slices.Index(g.Processes, e.Process))
}

func (g *generator) spawn(e *core.Expr) {
	g.build(e.Args[0])
	if g.process(e) < 0 {
		return
	}
	var flags int32
	if len(e.Args) == 2 {
		g.evaluate(g.delay(e.Args[1], spawning), false)
		flags |= Placed
	}
	if len(g.holes) > 0 {
		flags |= Deferred
	}
	g.pos = e.Process.Pos
	g.emit(Create, g.process(e), flags, 1-len(e.Args))
}

func (g *generator) family(e *core.Expr) {
	for _, size := range e.Args[:3] {
		g.evaluate(g.delay(size, spawning), false)
	}
	g.build(e.Args[3])
	g.emit(Family, g.process(e), 0, -3)
}

// A trait is something that an expression or one of its parts does.
type trait uint8

const (
	examined trait = 1 << iota
	spawning
	branching
)

func (g *generator) traitsOf(e *core.Expr) trait {
	if g.traits[e] == 0 {
		traits := examined
		if g.process(e) >= 0 {
			traits |= spawning
		}
		if e.Kind == core.Select || e.Kind == core.Family {
			traits |= branching
		}
		for _, arg := range e.Args {
			traits |= g.traitsOf(arg)
		}
		g.traits[e] = traits
	}
	return g.traits[e]
}

func (g *generator) spawns(e *core.Expr) bool { return g.traitsOf(e)&spawning != 0 }

// delay outlines an expression that has any of the traits.
func (g *generator) delay(e *core.Expr, traits trait) *core.Expr {
	if g.traitsOf(e)&traits == 0 {
		return e
	}
	return g.outline(e)
}

// outline makes e a supercombinator of its own, and returns a call of it. None of e happens until that is evaluated.
func (g *generator) outline(e *core.Expr) *core.Expr {
	if g.outlines[e] == nil {
		f := &core.Func{Name: fmt.Sprintf("part@%v", e.Pos), Pos: e.Pos, Params: e.Free(), Body: e}
		g.outlines[e] = &core.Expr{Kind: core.Call, Pos: e.Pos, Func: f, Args: core.Refs(f.Params, e.Pos)}
	}
	return g.outlines[e]
}
