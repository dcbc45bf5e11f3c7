// Package strict is the strictness analysis for streams.
//
// A process computes its stream in order, so it may replace an argument only if that is read without gaps: whenever
// element i is needed, so are all before it. Ordinary strictness is too weak for this, since it passes f(y) = Tl(y).
// The analysis is conservative: it may see a gap where there is none.
package strict

import "github.com/gongbench/gong/runners/ng/internal/core"

// maxInstances bounds the versions of one function that are analysed; further calls count no argument as a scalar.
const maxInstances = 32

// Analyse sets Gapped in each of a lifted program's Processes whose stream may be read with gaps.
func Analyse(program *core.Program) {
	a := &analysis{needs: solveNeeds(program), inputs: program.Host.Inputs,
		instances: map[*core.Func]map[uint64]*instance{}}
	a.reach(a.instance(program.Main, 0), true)
	for a.changed {
		a.changed = false
		// The list grows as the loop goes.
		for i := 0; i < len(a.order); i++ {
			a.revise(a.order[i])
		}
	}
}

type analysis struct {
	*needs
	inputs    []core.Signature
	instances map[*core.Func]map[uint64]*instance
	order     []*instance
	changed   bool
}

// An instance is a function as called with certain arguments being scalars: constant streams.
type instance struct {
	f           *core.Func
	scalarArgs  uint64
	scalarValue bool
	// gapped holds the variables that are read with gaps, for calls that are, and are not, read without gaps.
	gapped map[bool]map[*core.Var]bool
}

func (a *analysis) instance(f *core.Func, scalarArgs uint64) *instance {
	if a.instances[f] == nil {
		a.instances[f] = map[uint64]*instance{}
	}
	known := a.instances[f]
	if known[scalarArgs] == nil && len(known) >= maxInstances {
		scalarArgs = 0
	}
	if known[scalarArgs] == nil {
		known[scalarArgs] = &instance{f, scalarArgs, true, map[bool]map[*core.Var]bool{}}
		a.order, a.changed = append(a.order, known[scalarArgs]), true
	}
	return known[scalarArgs]
}

// reach records a call of the instance, and returns the variables that such a call reads with gaps.
func (a *analysis) reach(in *instance, ok bool) map[*core.Var]bool {
	if in.gapped[ok] == nil {
		in.gapped[ok], a.changed = map[*core.Var]bool{}, true
	}
	return in.gapped[ok]
}

func (a *analysis) revise(in *instance) {
	b := &body{analysis: a, scalarVars: map[*core.Var]bool{}, scalars: map[*core.Expr]bool{},
		callees: map[*core.Expr]*instance{}}
	for i, param := range in.f.Params {
		b.scalarVars[param] = in.scalarArgs>>i&1 != 0
	}
	if !b.findScalars(in.f.Body) && in.scalarValue {
		in.scalarValue, a.changed = false, true
	}
	for _, ok := range []bool{true, false} {
		if b.gapped = in.gapped[ok]; b.gapped != nil {
			b.walk(in.f.Body, ok, nil)
		}
	}
}

// A body is one pass over an instance.
type body struct {
	*analysis
	scalarVars map[*core.Var]bool
	scalars    map[*core.Expr]bool
	callees    map[*core.Expr]*instance
	gapped     map[*core.Var]bool
}

func (b *body) findScalars(e *core.Expr) bool {
	all, mask := true, uint64(0)
	for i, arg := range e.Args {
		scalar := b.findScalars(arg)
		if all = all && scalar; scalar {
			mask |= 1 << i
		}
		if e.Kind == core.Let && i == 0 && !e.Rec {
			b.scalarVars[e.Var] = scalar
		}
	}
	switch e.Kind {
	case core.Input:
		all = b.inputs[e.Index].Scalar
	case core.Ref:
		all = b.scalarVars[e.Var]
	case core.Head:
		all = true
	case core.Cons, core.Family:
		all = false
	case core.Let:
		all = b.scalars[e.Args[1]]
	case core.Call:
		b.callees[e] = b.instance(e.Func, mask)
		all = b.callees[e].scalarValue
	}
	b.scalars[e] = all
	return all
}

// walk hands down ok: whether e is read without gaps. Known lists sets of expressions whose element 0 is needed.
func (b *body) walk(e *core.Expr, ok bool, known []set) {
	if ok = ok || b.scalars[e]; ok {
		known = append(known, b.sets[e][first])
	}
	switch {
	case ok:
	case e.Kind == core.Ref && !b.gapped[e.Var]:
		b.gapped[e.Var], b.changed = true, true
	case e.Process != nil:
		e.Process.Gapped = true
	}
	// Backwards, so that a Let's body comes before its definition.
	for i := len(e.Args) - 1; i >= 0; i-- {
		b.walk(e.Args[i], b.partOK(e, i, ok, known), known)
	}
}

// partOK reports whether e's i-th part is read without gaps.
func (b *body) partOK(e *core.Expr, i int, ok bool, known []set) bool {
	part := e.Args[i]
	switch e.Kind {
	case core.Head:
		return true
	case core.Tail:
		return ok && isKnown(b.ids[part], known)
	case core.Cons:
		return i == 0 || ok
	case core.Filter:
		return i == 0 || b.always(e.Args[0], part)
	case core.Select:
		return ok && (i == 0 || b.scalars[e.Args[0]] || b.always(e.Args[0], part))
	case core.Let:
		if i == 0 {
			return !b.gapped[e.Var]
		}
	case core.Call:
		return !b.reach(b.callees[e], ok)[e.Func.Params[i]]
	}
	return ok
}

func isKnown(id int32, known []set) bool {
	for _, s := range known {
		if s.has(id) {
			return true
		}
	}
	return false
}
