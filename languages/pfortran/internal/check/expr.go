package check

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

func (s *scope) expr(e syntax.Expr) typed.Expr {
	switch e := e.(type) {
	case *syntax.Literal:
		return s.literal(e)
	case *syntax.Name:
		return s.named(e)
	case *syntax.Remote:
		return s.remote(e)
	case *syntax.Reduction:
		return s.reduction(e)
	case *syntax.Operation:
		var args []typed.Expr
		for _, arg := range e.Args {
			args = append(args, s.expr(arg))
		}
		value, op := s.operator(e.Pos, typed.Op(e.Op), args), typed.Op(e.Op)
		_, isSignedLiteral := e.Args[0].(*syntax.Literal)
		isArithmetic := slices.Contains(arithmetic, op) && (len(args) == 2 || op == "-" && !isSignedLiteral)
		if isArithmetic || slices.Contains(comparisons, op) {
			return costing(1, value)
		}
		return value
	}
	fail(e.Start(), "expected an expression")
	return nil
}

var arithmetic = []typed.Op{"+", "-", "*", "/", "**"}

func costing(operations int, e typed.Expr) typed.Expr {
	e.Info().Cost += operations
	return e
}

// local checks an expression in a place where no @ or {} may stand.
func (s *scope) local(e syntax.Expr, place string) typed.Expr {
	if s.barred == "" {
		s.barred = place
		defer func() { s.barred = "" }()
	}
	return s.expr(e)
}

// scalar is local for a single value of one of the kinds.
func (s *scope) scalar(e syntax.Expr, place string, kinds ...typed.Kind) typed.Expr {
	value := s.local(e, place)
	if f := value.Info(); f.Rank > 0 {
		fail(e.Start(), "%s must be a single value, and this is an array", place)
	} else if !slices.Contains(kinds, f.Kind) {
		fail(e.Start(), "%s must be %s, and this is %v", place, kindNames(kinds), f.Kind)
	}
	return value
}

func (s *scope) scalarInteger(e syntax.Expr, place string) typed.Expr {
	if e == nil {
		return nil
	}
	return s.scalar(e, place, integers...)
}

func (s *scope) operator(pos source.Pos, op typed.Op, args []typed.Expr) typed.Expr {
	x, y, kind := args[0], args[len(args)-1], widest(args)
	need := func(ok func(typed.Kind) bool, what string) {
		for _, arg := range args {
			if !ok(arg.Info().Kind) {
				fail(pos, "%s needs %s, but has %v", op, what, arg.Info().Kind)
			}
		}
	}
	isComparison := slices.Contains(comparisons, op)
	switch {
	case op == typed.Parentheses && kind == typed.Character:
		return textOperation(pos, op, kind, args)
	case op == typed.Parentheses:
		return operation(pos, op, kind, x)
	case op == "//" || isComparison && kind == typed.Character:
		need(func(k typed.Kind) bool { return k == typed.Character }, "CHARACTER on both sides")
		if isComparison {
			kind = typed.Logical
		}
		return textOperation(pos, op, kind, args)
	case op[0] == '.':
		need(func(k typed.Kind) bool { return k == typed.Logical }, "LOGICAL values")
		return operation(pos, op, kind, args...)
	case isComparison:
		need(typed.Kind.IsNumeric, "two numbers or two strings (LOGICAL values take .EQV.)")
		return operation(pos, op, typed.Logical, convert(kind, x), convert(kind, y))
	}
	switch need(typed.Kind.IsNumeric, "numbers"); {
	case len(args) == 1:
		return operation(pos, map[typed.Op]typed.Op{"+": typed.Parentheses, "-": typed.Negate}[op], kind, x)
	case op == "**" && kind.IsReal() && y.Info().Kind.IsInteger():
		return operation(pos, op, kind, x, y)
	}
	return operation(pos, op, kind, convert(kind, x), convert(kind, y))
}

func widest(args []typed.Expr) (kind typed.Kind) {
	for _, arg := range args {
		kind = max(kind, arg.Info().Kind)
	}
	return kind
}

func operation(pos source.Pos, op typed.Op, kind typed.Kind, args ...typed.Expr) typed.Expr {
	e := &typed.Operation{Facts: facts(kind), Op: op, Args: args}
	for _, arg := range args {
		e.Rank = max(e.Rank, arg.Info().Rank)
	}
	e.Pos = pos
	return fold(e)
}

// textOperation is an operation that takes or gives characters.
func textOperation(pos source.Pos, op typed.Op, kind typed.Kind, args []typed.Expr) typed.Expr {
	e := &typed.Operation{Facts: facts(kind), Op: op, Args: args}
	for _, arg := range args {
		if arg.Info().Rank > 0 {
			fail(pos, "this works on single CHARACTER values, and not on arrays: use a loop")
		}
	}
	switch x, y := args[0].Info().Len, args[len(args)-1].Info().Len; {
	case op == "CHAR":
		e.Len = 1
	case op == typed.Parentheses:
		e.Len = x
	case op == "TRIM", op == "//" && (x == typed.Varying || y == typed.Varying):
		e.Len = typed.Varying
	case op == "//":
		e.Len = x + y
	case op == "ICHAR" && x != 1 && x != typed.Varying:
		fail(pos, "ICHAR needs one character, and this has %d", x)
	}
	e.Pos = pos
	return fold(e)
}

func convert(kind typed.Kind, e typed.Expr) typed.Expr {
	if e.Info().Kind == kind {
		return e
	}
	return operation(e.Info().Pos, typed.Convert, kind, e)
}

// assignable converts a value as an assignment does.
func assignable(kind typed.Kind, e typed.Expr) typed.Expr {
	if from := e.Info().Kind; from != kind && (!from.IsNumeric() || !kind.IsNumeric()) {
		fail(e.Info().Pos, "a value of type %v cannot be assigned to %v", from, kind)
	}
	return convert(kind, e)
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func (s *scope) named(e *syntax.Name) typed.Expr {
	symbol := s.symbol(e.Name, e.Pos)
	switch {
	case symbol.Dims == nil && len(e.Lists) == 1 && !isSubstring(e.Lists[0]):
		return s.functionCall(e, symbol)
	case symbol.Class == typed.Constant:
		return s.constantUse(e, *symbol.Value.(*typed.Const))
	case symbol.Class != typed.Variable && symbol.Class != typed.Builtin:
		fail(e.Pos, "%s is %s, and cannot be used as a variable", e.Name, describe(symbol))
	}
	s.isData[symbol] = true
	ref := &typed.Ref{Facts: typed.Facts{Pos: e.Pos, Type: s.typeOf(symbol, e.Pos)}, Symbol: symbol}
	lists := e.Lists
	switch {
	case symbol.Dims != nil && lists == nil:
		ref.Whole, ref.Rank, ref.Subscripts = true, len(symbol.Dims), make([]typed.Subscript, len(symbol.Dims))
	case symbol.Dims != nil:
		s.subscripts(ref, lists[0])
		lists = lists[1:]
	}
	if len(lists) > 0 {
		s.substring(ref, lists)
	}
	return ref
}

func isSubstring(list []syntax.Expr) bool {
	if len(list) != 1 {
		return false
	}
	r, ok := list[0].(*syntax.Range)
	return ok && r.Step == nil
}

func (s *scope) constantUse(e *syntax.Name, value typed.Const) typed.Expr {
	if value.Pos = e.Pos; e.Lists == nil {
		return &value
	}
	// A substring needs a variable that holds the constant.
	name := "_" + e.Name
	if s.names[name] == nil {
		holder := s.symbol(name, e.Pos)
		holder.Type = value.Type
		s.unit.Initials = append(s.unit.Initials, typed.Initial{Variable: holder, Count: 1, Value: &value})
	}
	ref := &typed.Ref{Facts: value.Facts, Symbol: s.names[name]}
	s.substring(ref, e.Lists)
	return textOperation(e.Pos, typed.Parentheses, typed.Character, []typed.Expr{ref})
}

func (s *scope) subscripts(ref *typed.Ref, list []syntax.Expr) {
	if dims := len(ref.Symbol.Dims); len(list) != dims {
		fail(ref.Pos, "%s has %s, but here has %s", ref.Symbol.Name, plural(dims, "dimension"),
			plural(len(list), "subscript"))
	}
	const place = "a subscript"
	for _, e := range list {
		if r, ok := e.(*syntax.Range); ok {
			ref.Rank++
			ref.Subscripts = append(ref.Subscripts, typed.Subscript{
				Low: s.scalarInteger(r.Low, place), High: s.scalarInteger(r.High, place),
				Step: s.scalarInteger(r.Step, place),
			})
		} else {
			ref.Subscripts = append(ref.Subscripts, typed.Subscript{Index: s.scalarInteger(e, place)})
		}
	}
}

func (s *scope) substring(ref *typed.Ref, lists [][]syntax.Expr) {
	if ref.Kind != typed.Character || len(lists) > 1 || !isSubstring(lists[0]) || ref.Rank > 0 {
		fail(ref.Pos, "%s has a list in parentheses too many: is it meant to be an array, or a single CHARACTER value?",
			ref.Symbol.Name)
	}
	r := lists[0][0].(*syntax.Range)
	from, to := s.scalarInteger(r.Low, "a substring's end"), s.scalarInteger(r.High, "a substring's end")
	if from == nil {
		from = integer(1)
	}
	if to == nil && ref.Len != typed.Varying {
		to = integer(int64(ref.Len))
	} else if to == nil {
		whole := *ref
		to = textOperation(ref.Pos, "LEN", typed.Integer, []typed.Expr{&whole})
	}
	ref.From, ref.To, ref.Len = from, to, typed.Varying
	if first, ok := from.(*typed.Const); ok {
		if last, ok := to.(*typed.Const); ok {
			ref.Len = int(min(max(0, last.Int-first.Int+1), maxLength))
		}
	}
}

// needsExtent refuses the whole of an array whose last bound is *.
func needsExtent(e typed.Expr) typed.Expr {
	if ref, ok := e.(*typed.Ref); ok && ref.Rank > 0 {
		last := len(ref.Subscripts) - 1
		if r := ref.Subscripts[last]; r.Index == nil && r.High == nil && ref.Symbol.Dims[last].High == nil {
			fail(ref.Pos, "the last bound of %s is *, so give the upper end of a section, as in (1:N)", ref.Symbol.Name)
		}
	}
	if operation, ok := e.(*typed.Operation); ok && operation.Rank > 0 {
		for _, arg := range operation.Args {
			needsExtent(arg)
		}
	}
	return e
}
