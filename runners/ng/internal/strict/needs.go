package strict

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/runners/ng/internal/core"
)

// A set is the sorted numbers of some expressions. Expressions that are written alike have one number.
type set []int32

func (s set) has(id int32) bool {
	_, found := slices.BinarySearch(s, id)
	return found
}

func union(sets ...set) set {
	all := slices.Concat(sets...)
	slices.Sort(all)
	return slices.Compact(all)
}

func intersection(a, b set) set {
	return slices.DeleteFunc(slices.Clone(a), func(id int32) bool { return !b.has(id) })
}

// A need is one of the two relations between an expression e and the expressions that it cannot do without.
type need int

const (
	// first holds those whose element 0 is needed for e[0].
	first need = iota
	// every holds those whose element i is needed for e[i].
	every
)

// needs is the solution of both relations for a whole program.
type needs struct {
	ids    map[*core.Expr]int32
	varIDs map[*core.Var]int32
	sets   map[*core.Expr][2]set
	// params says which of a function's parameters its body needs.
	params map[*core.Func][2][]bool
}

// solveNeeds finds the greatest fixed point: it starts from every function needing every parameter.
func solveNeeds(program *core.Program) *needs {
	n := &needs{map[*core.Expr]int32{}, map[*core.Var]int32{}, map[*core.Expr][2]set{}, map[*core.Func][2][]bool{}}
	numbers := map[shape]int32{}
	for _, f := range program.Funcs {
		n.number(f.Body, numbers)
		all := slices.Repeat([]bool{true}, len(f.Params))
		n.params[f] = [2][]bool{all, slices.Clone(all)}
	}
	for changed := true; changed; {
		changed = false
		for _, f := range program.Funcs {
			n.compute(f.Body)
			for relation, needed := range n.params[f] {
				for i, param := range f.Params {
					if needed[i] && !n.sets[f.Body][relation].has(n.varIDs[param]) {
						needed[i], changed = false, true
					}
				}
			}
		}
	}
	return n
}

type shape struct {
	kind  core.Kind
	op    core.Op
	value core.Constant
	index int
	v     *core.Var
	f     *core.Func
	args  string
}

func (n *needs) number(e *core.Expr, numbers map[shape]int32) int32 {
	var args []byte
	for _, arg := range e.Args {
		args = fmt.Appendln(args, n.number(arg, numbers))
	}
	key := shape{e.Kind, e.Op, e.Value, e.Index, e.Var, e.Func, string(args)}
	if numbers[key] == 0 {
		numbers[key] = int32(len(numbers) + 1)
	}
	if e.Kind == core.Ref {
		n.varIDs[e.Var] = numbers[key]
	}
	n.ids[e] = numbers[key]
	return numbers[key]
}

func (n *needs) compute(e *core.Expr) {
	for _, arg := range e.Args {
		n.compute(arg)
	}
	own := set{n.ids[e]}
	n.sets[e] = [2]set{union(append(n.parts(e, first), own)...), union(append(n.parts(e, every), own)...)}
}

// parts returns what e needs through its parts.
func (n *needs) parts(e *core.Expr, relation need) (parts []set) {
	of := func(i int) set { return n.sets[e.Args[i]][relation] }
	switch e.Kind {
	case core.Apply, core.Primitive, core.Call:
		for i := range e.Args {
			if e.Kind != core.Call || n.params[e.Func][relation][i] {
				parts = append(parts, of(i))
			}
		}
	case core.Head, core.Cons:
		if relation == first {
			return []set{of(0)}
		}
	case core.Filter, core.Spawn:
		return []set{of(0)}
	case core.Select:
		return []set{of(0), intersection(of(1), of(2))}
	case core.Let:
		if of(1).has(n.varIDs[e.Var]) {
			return []set{of(0), of(1)}
		}
		return []set{of(1)}
	}
	return parts
}

// always reports whether element i of a is needed for element i of e, for every i.
func (n *needs) always(e, a *core.Expr) bool { return n.sets[e][every].has(n.ids[a]) }
