package check

import (
	"slices"
	"strings"

	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// An intrinsic is a generic or a specific name of a standard function.
type intrinsic struct {
	op typed.Op
	// args is the number of arguments, or many.
	args    int
	accepts []typed.Kind
	// result is None if it is the arguments' type.
	result typed.Kind
}

// many stands for two or more arguments.
const many = 0

var (
	integers = []typed.Kind{typed.Integer, typed.Long}
	reals    = []typed.Kind{typed.Real, typed.Double}
	numbers  = []typed.Kind{typed.Real, typed.Double, typed.Integer, typed.Long}
	singles  = []typed.Kind{typed.Real}
	doubles  = []typed.Kind{typed.Double}
	texts    = []typed.Kind{typed.Character}
)

var intrinsics = func() map[string]intrinsic {
	table := map[string]intrinsic{}
	add := func(names string, args int, accepts []typed.Kind, result typed.Kind) {
		for _, name := range strings.Fields(names) {
			name, op, specific := strings.Cut(name, ":")
			if !specific {
				op = name
			}
			table[name] = intrinsic{typed.Op(op), args, accepts, result}
		}
	}
	for name := range realFunctions {
		add(string(name), 1, reals, typed.None)
		add("D"+string(name)+":"+string(name), 1, doubles, typed.None)
	}
	delete(table, "DAINT")
	delete(table, "DANINT")
	add("ABS", 1, numbers, typed.None)
	add("IABS:ABS NOT", 1, integers, typed.None)
	add("ALOG:LOG ALOG10:LOG10", 1, singles, typed.None)
	add("DINT:AINT DNINT:ANINT", 1, doubles, typed.None)
	add("INT:convert", 1, numbers, typed.Integer)
	add("IFIX:convert", 1, singles, typed.Integer)
	add("IDINT:convert", 1, doubles, typed.Integer)
	add("NINT:ANINT", 1, reals, typed.Integer)
	add("IDNINT:ANINT", 1, doubles, typed.Integer)
	add("REAL:convert", 1, numbers, typed.Real)
	add("FLOAT:convert", 1, integers, typed.Real)
	add("SNGL:convert", 1, reals, typed.Real)
	add("DBLE:convert", 1, numbers, typed.Double)
	add("DFLOAT:convert", 1, integers, typed.Double)
	add("MOD SIGN DIM", 2, numbers, typed.None)
	add("ISIGN:SIGN IDIM:DIM IAND IOR IEOR AND:IAND OR:IOR XOR:IEOR ISHFT", 2, integers, typed.None)
	add("AMOD:MOD", 2, singles, typed.None)
	add("DMOD:MOD DSIGN:SIGN DDIM:DIM DATAN2:ATAN2", 2, doubles, typed.None)
	add("ATAN2", 2, reals, typed.None)
	add("DPROD:*", 2, singles, typed.Double)
	for _, name := range []string{"MAX", "MIN"} {
		add(name+" A"+name+":"+name, many, numbers, typed.None)
		add(name+"0:"+name, many, integers, typed.None)
		add("A"+name+"1:"+name, many, reals, typed.None)
		add("D"+name+"1:"+name, many, doubles, typed.None)
		add("A"+name+"0:"+name, many, integers, typed.Real)
		add(name+"1:"+name, many, singles, typed.Integer)
	}
	add("CHAR ACHAR:CHAR", 1, integers, typed.Character)
	add("ICHAR IACHAR:ICHAR LEN LEN_TRIM", 1, texts, typed.Integer)
	add("TRIM", 1, texts, typed.Character)
	add("INDEX", 2, texts, typed.Integer)
	add("LGE:>= LGT:> LLE:<= LLT:<", 2, texts, typed.Logical)
	return table
}()

// intrinsicCall costs one operation, however many it is made of.
func (s *scope) intrinsicCall(e *syntax.Name, f intrinsic) typed.Expr {
	list := e.Lists[0]
	if slices.Contains([]string{"INT", "NINT", "REAL"}, e.Name) && len(list) == 2 {
		f.result, list = sized(f.result, s.integerConstant(list[1]), list[1]), list[:1]
	}
	if f.args == many && len(list) < 2 {
		fail(e.Pos, "%s needs two or more arguments", e.Name)
	} else if f.args != many && len(list) != f.args {
		fail(e.Pos, "%s takes %s, and here has %d", e.Name, plural(f.args, "argument"), len(list))
	}
	var args []typed.Expr
	for _, arg := range list {
		args = append(args, s.local(arg, "an argument"))
	}
	if e.Name == "XOR" && args[0].Info().Kind == typed.Logical {
		return costing(1, s.operator(e.Pos, ".NEQV.", args))
	}
	for _, arg := range args {
		if kind := arg.Info().Kind; !slices.Contains(f.accepts, kind) {
			fail(arg.Info().Pos, "%s needs %s, but this argument is %v", e.Name, kindNames(f.accepts), kind)
		}
	}
	return costing(1, f.apply(e.Pos, args))
}

func kindNames(kinds []typed.Kind) string {
	if len(kinds) == len(numbers) {
		return "a number"
	}
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.String())
	}
	return strings.Join(names, " or ")
}

func (f intrinsic) apply(pos source.Pos, args []typed.Expr) typed.Expr {
	kind := widest(args)
	switch {
	case kind == typed.Character || f.result == typed.Character:
		return textOperation(pos, f.op, f.result, args)
	case f.op == typed.Convert && kind == f.result:
		return operation(pos, typed.Parentheses, kind, args[0])
	case f.op == typed.Convert:
		return convert(f.result, args[0])
	case f.op == "ISHFT":
		return operation(pos, f.op, args[0].Info().Kind, args[0], convert(typed.Integer, args[1]))
	case f.op == "*":
		kind = f.result
	}
	value := convert(kind, args[0])
	if len(args) == 1 {
		value = operation(pos, f.op, kind, value)
	}
	for _, arg := range args[1:] {
		value = operation(pos, f.op, kind, value, convert(kind, arg))
	}
	if f.result != typed.None {
		value = convert(f.result, value)
	}
	return value
}

// wrapper returns a function that calls an intrinsic one, so that it can be an argument.
func (s *scope) wrapper(name *syntax.Name) *typed.Symbol {
	f, wrapped := intrinsics[name.Name], "_"+name.Name
	if f.args == many || f.op == typed.Convert || f.accepts[0] == typed.Character || f.result == typed.Character {
		fail(name.Pos, "the intrinsic function %s may not be an argument", name.Name)
	}
	if s.routines[wrapped] == nil {
		u, kind := &typed.Unit{Name: wrapped, Pos: name.Pos}, f.accepts[0]
		if name.Name == "MOD" {
			kind = typed.Integer
		}
		var args []typed.Expr
		for _, param := range []string{"X", "Y"}[:f.args] {
			u.Params = append(u.Params, &typed.Symbol{Name: param, Type: typed.Type{Kind: kind}, Dummy: true})
			args = append(args, &typed.Ref{Facts: facts(kind), Symbol: u.Params[len(args)]})
		}
		value := costing(1, f.apply(name.Pos, args))
		u.Result = &typed.Symbol{Name: wrapped, Type: value.Info().Type}
		result := &typed.Ref{Facts: facts(u.Result.Kind), Symbol: u.Result}
		u.Symbols = append(slices.Clone(u.Params), u.Result)
		u.Body = []typed.Stmt{&typed.Assign{At: typed.At{Pos: name.Pos}, To: result, Value: value}}
		s.routines[wrapped], s.program.Units = u, append(s.program.Units, u)
	}
	symbol := s.symbol(wrapped, name.Pos)
	s.become(symbol, typed.Routine, name.Pos)
	return symbol
}
