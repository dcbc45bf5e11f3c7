package check

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// A use is a *typed.Call, or a *typed.Reduction by a routine.
type use struct {
	caller *typed.Unit
	expr   typed.Expr
	// inTerm says that it is part of a term with @ or {}.
	inTerm bool
}

// parts returns the routine, and the arguments that it would get if it were the target.
func (u use) parts(target *typed.Unit) (callee *typed.Symbol, args []typed.Expr) {
	if call, ok := u.expr.(*typed.Call); ok {
		return call.Callee, call.Args
	}
	r := u.expr.(*typed.Reduction)
	operands := 2
	if target != nil && target.Result == nil {
		operands = 3
	}
	return r.Callee, append(slices.Repeat([]typed.Expr{r.Operand}, operands), r.Extras...)
}

func (u use) callee() *typed.Symbol {
	callee, _ := u.parts(nil)
	return callee
}

// checkUses compares every call with every routine that it may reach.
func (c *checker) checkUses() {
	for c.passRoutines() {
	}
	for _, u := range c.uses {
		for _, target := range u.callee().Targets {
			c.try(func() { u.check(target) })
		}
	}
	if len(c.errors.List) > 0 {
		return
	}
	graph := callGraph{uses: map[*typed.Unit][]use{}, state: map[*typed.Unit]searchState{}}
	for _, u := range c.uses {
		graph.uses[u.caller] = append(graph.uses[u.caller], u)
	}
	for _, unit := range c.program.Units {
		c.try(func() { graph.search(unit) })
	}
	for _, u := range c.uses {
		c.try(u.checkCommunication)
	}
}

// passRoutines gives dummies the routines that are passed for them, and reports whether any is new.
func (c *checker) passRoutines() (changed bool) {
	for _, u := range c.uses {
		for _, target := range u.callee().Targets {
			_, args := u.parts(target)
			for i, arg := range args[:min(len(args), len(target.Params))] {
				for _, passed := range routinesOf(arg) {
					if param := target.Params[i]; !slices.Contains(param.Targets, passed) {
						param.Targets, changed = append(param.Targets, passed), true
					}
				}
			}
		}
	}
	return changed
}

func routinesOf(arg typed.Expr) []*typed.Unit {
	if ref, ok := arg.(*typed.Ref); ok && ref.Symbol.Class == typed.Routine {
		return ref.Symbol.Targets
	}
	return nil
}

func (u use) check(target *typed.Unit) {
	callee, args := u.parts(target)
	f, prefix := u.expr.Info(), ""
	_, isOperator := u.expr.(*typed.Reduction)
	if isOperator {
		prefix = "unfit operator: "
	}
	name := fmt.Sprintf("%s (line %d)", target.Name, target.Pos.Line)
	switch first := callee.Targets[0]; {
	case !isOperator && f.Kind == typed.None && target.Result != nil:
		fail(f.Pos, "%s is a FUNCTION, and cannot be used with CALL", name)
	case !isOperator && f.Kind != typed.None && target.Result == nil:
		fail(f.Pos, "%s is a SUBROUTINE, and has no value", name)
	case target.Result != nil && target.Result.Type != f.Type:
		fail(f.Pos, "%s%s returns %v, but here its value is taken to be %v", prefix, name, target.Result.Type, f.Type)
	case len(args) != len(target.Params):
		fail(f.Pos, "%s%s takes %s, and here would get %d", prefix, name, plural(len(target.Params), "argument"),
			len(args))
	case !sameShapes(first, target):
		fail(f.Pos, "%s stands for both %s and %s, whose arguments differ in kind", callee.Name, first.Name, name)
	}
	operands := 0
	if isOperator {
		operands = len(args) - len(u.expr.(*typed.Reduction).Extras)
	}
	for i, param := range target.Params {
		problem := mismatch(args[i], param)
		if i < operands {
			problem = operandMismatch(f, param, target.Result != nil)
		}
		if problem != "" {
			fail(args[i].Info().Pos, "%sargument %d of %s, %s, %s", prefix, i+1, name, param.Name, problem)
		}
	}
}

// sameShapes reports whether two routines take their arguments in the same way.
func sameShapes(a, b *typed.Unit) bool {
	return (a.Result == nil) == (b.Result == nil) &&
		slices.EqualFunc(a.Params, b.Params, func(x, y *typed.Symbol) bool {
			return (x.Dims == nil) == (y.Dims == nil)
		})
}

func mismatch(arg typed.Expr, param *typed.Symbol) string {
	f := arg.Info()
	ref, isRef := arg.(*typed.Ref)
	switch isRoutine := isRef && ref.Symbol.Class == typed.Routine; {
	case isRoutine && param.Class != typed.Routine:
		return "is data, but this is a routine: does it lack EXTERNAL there?"
	case !isRoutine && param.Class == typed.Routine:
		return "is a routine, but this is data: declare the routine EXTERNAL here"
	case isRoutine:
	case f.Kind != param.Kind:
		return fmt.Sprintf("is %v, but this is %v", param.Kind, f.Kind)
	case param.Dims == nil && f.Rank > 0:
		return "is a single value, but this is an array"
	case param.Dims != nil && f.Rank == 0 && (!isRef || ref.Subscripts == nil):
		return "is an array, but this is a single value"
	case param.Dims == nil && f.Len != typed.Varying && f.Len < param.Len:
		return fmt.Sprintf("has %d characters, but this has only %d", param.Len, f.Len)
	}
	return ""
}

func operandMismatch(operand *typed.Facts, param *typed.Symbol, byElement bool) string {
	switch {
	case param.Class == typed.Routine:
		return "is a routine, but would get an operand"
	case operand.Kind != param.Kind:
		return fmt.Sprintf("is %v, but the operand is %v", param.Kind, operand.Kind)
	case byElement && param.Dims != nil:
		return "is an array, but a FUNCTION gets one element at a time: use a SUBROUTINE"
	case !byElement && param.Dims == nil && operand.Rank > 0:
		return "is a single value, but a SUBROUTINE gets the whole array: use a FUNCTION"
	}
	return ""
}

func (u use) checkCommunication() {
	_, isOperator := u.expr.(*typed.Reduction)
	if name := communicator(u.callee()); name != "" && isOperator {
		fail(u.expr.Info().Pos, "unfit operator: %s communicates", name)
	} else if name != "" && u.inTerm {
		fail(u.expr.Info().Pos, "%s communicates, and so may not be called within a term with @ or {}", name)
	}
}

// communicator names a routine that communicates and that a call of the symbol may reach.
func communicator(callee *typed.Symbol) (name string) {
	for _, target := range callee.Targets {
		if target.Communicates {
			name = target.Name
		}
	}
	typed.Walk(callee.Value, func(part typed.Expr) {
		if call, ok := part.(*typed.Call); ok && name == "" {
			name = communicator(call.Callee)
		}
	})
	return name
}

type searchState uint8

const (
	searching searchState = iota + 1
	searched
)

// A callGraph is searched to refuse recursion, and to find the units that communicate through others.
type callGraph struct {
	uses  map[*typed.Unit][]use
	state map[*typed.Unit]searchState
}

func (g callGraph) search(unit *typed.Unit) {
	if g.state[unit] == searched {
		return
	}
	g.state[unit] = searching
	defer func() { g.state[unit] = searched }()
	for _, u := range g.uses[unit] {
		for _, target := range u.callee().Targets {
			if g.state[target] == searching {
				fail(u.expr.Info().Pos, "this may call %s while that is running: Fortran 77 has no recursion",
					target.Name)
			}
			g.search(target)
			unit.Communicates = unit.Communicates || target.Communicates
		}
	}
}
