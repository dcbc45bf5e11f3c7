package translate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// The levels at which operators bind, from the loosest to the tightest.
const (
	equivalence = iota + 1
	disjunction
	conjunction
	negation
	comparison
	concatenation
	addition
	multiplication
	power
	primary
)

var levels = map[typed.Op]int{
	".EQV.": equivalence, ".NEQV.": equivalence, ".OR.": disjunction, ".AND.": conjunction,
	"==": comparison, "/=": comparison, "<": comparison, "<=": comparison, ">": comparison, ">=": comparison,
	"//": concatenation, "+": addition, "-": addition, "*": multiplication, "/": multiplication, "**": power,
}

// expr returns "" for nil.
func (w *writer) expr(e typed.Expr) string { return w.operand(e, 0) }

// operand writes an expression so that it binds at least at a level.
func (w *writer) operand(e typed.Expr, least int) string {
	text, level := "", primary
	switch e := e.(type) {
	case nil:
	case *typed.Const:
		if text = constant(e); strings.HasPrefix(text, "-") {
			level = addition
		}
	case *typed.Ref:
		if text = w.designator(e); w.flat && e.Rank > 1 {
			text = "[" + text + "]"
		}
	case *typed.Operation:
		text, level = w.operation(e)
	case *typed.Call:
		text = w.call(e.Callee, nil, e.Args)
	case *typed.ImpliedDo:
		text = fmt.Sprintf("(%s, %s)", joined(e.Items, w.value), w.control(e.Control))
	default:
		if text = w.terms[e]; e.Info().Rank == 0 {
			text += "(1)"
		}
	}
	if level < least {
		return "(" + text + ")"
	}
	return text
}

func constant(c *typed.Const) string {
	switch c.Kind {
	case typed.Character:
		return quoted(c.Text)
	case typed.Logical:
		return [...]string{".false.", ".true."}[c.Int]
	case typed.Real, typed.Double:
		text := strconv.FormatFloat(c.Real, 'g', -1, 8*c.Bytes())
		if !strings.Contains(text, "e") {
			text += "e0"
		}
		if c.Kind == typed.Double {
			return strings.Replace(text, "e", "d", 1)
		}
		return text
	}
	suffix, lowest := "", int64(math.MinInt32)
	if c.Kind == typed.Long {
		suffix, lowest = "_8", math.MinInt64
	}
	if c.Int == lowest { // which has no positive twin
		return fmt.Sprintf("%d%s - 1", c.Int+1, suffix)
	}
	return fmt.Sprintf("%d%s", c.Int, suffix)
}

// quoted spells out with CHAR the bytes that are not printable ASCII.
func quoted(text string) string {
	var parts []string
	for text != "" || parts == nil {
		plain := strings.IndexFunc(text+"\n", func(r rune) bool { return r < ' ' || r > '~' })
		if plain > 0 || text == "" {
			parts, text = append(parts, "'"+strings.ReplaceAll(text[:plain], "'", "''")+"'"), text[plain:]
		} else {
			parts, text = append(parts, fmt.Sprintf("char(%d)", text[0])), text[1:]
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, "//") + ")"
}

func (w *writer) designator(ref *typed.Ref) string {
	if typed.IsMyProc(ref) {
		return w.myProc
	}
	text := name(ref.Symbol.Name)
	if ref.Subscripts != nil && !ref.Whole {
		text += "(" + joined(ref.Subscripts, w.subscript) + ")"
	}
	if ref.From != nil {
		text += "(" + w.expr(ref.From) + ":" + w.expr(ref.To) + ")"
	}
	return text
}

func (w *writer) subscript(s typed.Subscript) string {
	switch {
	case s.Index != nil:
		return w.expr(s.Index)
	case s.Step != nil:
		return w.expr(s.Low) + ":" + w.expr(s.High) + ":" + w.expr(s.Step)
	}
	return w.expr(s.Low) + ":" + w.expr(s.High)
}

func isConstant(e typed.Expr) bool {
	_, is := e.(*typed.Const)
	return is
}

func (w *writer) operation(e *typed.Operation) (text string, level int) {
	// The check has folded every operation on constants that has a value, and a compiler would refuse the others.
	last, isZero := e.Args[len(e.Args)-1].(*typed.Const)
	isZero = isZero && last.Int == 0 && last.Real == 0 && (e.Op == "/" || e.Op == "MOD")
	hides := e.Kind.IsNumeric() && (isZero || len(selected(e.Args, isConstant)) == len(e.Args))
	arg := func(i, least int) string {
		if hides && e.Args[i].Info().Kind.IsNumeric() {
			return "pf_unknown(" + w.expr(e.Args[i]) + ")"
		}
		return w.operand(e.Args[i], least)
	}
	switch level = levels[e.Op]; {
	case e.Op == typed.Parentheses:
		return "(" + arg(0, 0) + ")", primary
	case e.Op == typed.Negate:
		return "-" + arg(0, multiplication), addition
	case e.Op == ".NOT.":
		return ".not. " + arg(0, comparison), negation
	case e.Op == typed.Convert:
		form := [...]string{"", "int(%s)", "int(%s, 8)", "real(%s)", "real(%s, 8)"}[e.Kind]
		return fmt.Sprintf(form, arg(0, 0)), primary
	case level == 0 && len(e.Args) == 1:
		return fmt.Sprintf("%s(%s)", strings.ToLower(string(e.Op)), arg(0, 0)), primary
	case level == 0:
		return fmt.Sprintf("%s(%s, %s)", strings.ToLower(string(e.Op)), arg(0, 0), arg(1, 0)), primary
	case level == power:
		return arg(0, primary) + "**" + arg(1, primary), level
	case level == multiplication:
		return arg(0, level) + string(e.Op) + arg(1, level+1), level
	}
	return arg(0, level) + " " + strings.ToLower(string(e.Op)) + " " + arg(1, level+1), level
}

// call writes the callee with its arguments, which follow any that are written already.
func (w *writer) call(callee *typed.Symbol, written []string, args []typed.Expr) string {
	defer func(flat bool) { w.flat = flat }(w.flat)
	w.flat = false
	for _, arg := range args {
		text := w.value(arg)
		if ref, ok := arg.(*typed.Ref); ok && ref.Symbol.Class == typed.Builtin {
			text = "(" + text + ")" // a copy, which the callee may change
		}
		written = append(written, text)
	}
	return name(callee.Name) + "(" + strings.Join(written, ", ") + ")"
}

// arrays returns the designators and terms from which an operation on arrays computes its elements.
func arrays(e typed.Expr) (all []typed.Expr) {
	operation, isOperation := e.(*typed.Operation)
	switch {
	case e.Info().Rank == 0:
		return nil
	case !isOperation:
		return []typed.Expr{e}
	}
	for _, arg := range operation.Args {
		all = append(all, arrays(arg)...)
	}
	return all
}

// unknown is an extent that only the run decides.
const unknown = -1

func extents(array typed.Expr) (all []int64) {
	ref, isRef := array.(*typed.Ref)
	if !isRef {
		return []int64{unknown} // a term's temporary has one dimension
	}
	for i, s := range ref.Subscripts {
		if s.Index != nil {
			continue
		}
		known := func(e, otherwise typed.Expr) *typed.Const {
			if e == nil {
				e = otherwise
			}
			c, _ := e.(*typed.Const)
			return c
		}
		dim := ref.Symbol.Dims[i]
		low, high, step := known(s.Low, dim.Low), known(s.High, dim.High), known(s.Step, &typed.Const{Int: 1})
		if low == nil || high == nil || step == nil || step.Int == 0 {
			all = append(all, unknown)
		} else {
			all = append(all, max(0, (high.Int-low.Int+step.Int)/step.Int))
		}
	}
	return all
}

// conform says whether arrays have one shape, which Fortran requires where PFortran asks only for as many elements.
func conform(list []typed.Expr) (possibly, surely bool) {
	surely = true
	for i, a := range list {
		for _, b := range list[:i] {
			these, those := extents(a), extents(b)
			if !slices.EqualFunc(these, those, func(x, y int64) bool { return x == y || min(x, y) == unknown }) {
				return false, false
			}
			surely = surely && (len(these) == 1 || !slices.Contains(append(these, those...), unknown))
		}
	}
	return true, surely
}

// value writes an expression of which only the order of the elements matters.
func (w *writer) value(e typed.Expr) string {
	if _, surely := conform(arrays(e)); !surely {
		return w.flattened(e)
	}
	return w.expr(e)
}

// flattened writes an array with one dimension.
func (w *writer) flattened(e typed.Expr) string {
	defer func(flat bool) { w.flat = flat }(w.flat)
	w.flat = true
	return w.expr(e)
}
