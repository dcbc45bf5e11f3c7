package check

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
)

// A signature describes a standard function, which has one argument or none.
type signature struct {
	takes []*Type
	// gives is nil if the result has the argument's type.
	gives *Type
}

var (
	integers = []*Type{integerType}
	numbers  = []*Type{integerType, realType}
	ordinals = []*Type{integerType, charType, booleanType}
)

var functions = map[Builtin]signature{
	"ABS": {numbers, nil}, "SQR": {numbers, nil}, "ODD": {integers, booleanType}, "CHR": {integers, charType},
	"ORD": {ordinals, integerType}, "SUCC": {ordinals, nil}, "PRED": {ordinals, nil},
	"ROUND": {numbers, integerType}, "TRUNC": {numbers, integerType},
	"SIN": {numbers, realType}, "COS": {numbers, realType}, "EXP": {numbers, realType}, "LN": {numbers, realType},
	"SQRT": {numbers, realType}, "ARCTAN": {numbers, realType}, "EOF": {nil, booleanType}, "EOLN": {nil, booleanType},
	"%SELF": {nil, integerType}, "%MYID": {nil, integerType}, "CLOCK": {nil, realType}, "SEQTIME": {nil, realType},
}

var procedures = []Builtin{
	"READ", "READLN", "WRITE", "WRITELN", "NEW", "DISPOSE", "LOCK", "UNLOCK", "DURATION", "%SEQON", "%SEQOFF",
}

func (c *checker) functionCall(call *syntax.Call) *Type {
	switch callee := c.resolve(call.Name).(type) {
	case *Unit:
		if callee.Result != nil {
			c.arguments(call, callee)
			return callee.Result.Type
		}
	case Builtin:
		if s, isFunction := functions[callee]; isFunction {
			c.ReadsClock = c.ReadsClock || callee == "CLOCK" || callee == "SEQTIME"
			return c.standardFunction(call, callee, s)
		}
	}
	return c.misused(call.Name, "a function")
}

func (c *checker) standardFunction(call *syntax.Call, name Builtin, s signature) *Type {
	if !c.counted(call, min(1, len(s.takes))) {
		return invalid
	}
	if len(s.takes) == 0 {
		return s.gives
	}
	t := c.value(call.Args[0])
	switch {
	case t != invalid && !slices.Contains(s.takes, t):
		return c.fail(call.Args[0], "%s does not apply to %v", name, t)
	case s.gives != nil:
		return s.gives
	}
	return t
}

// counted reports whether a call has the right number of arguments.
func (c *checker) counted(call *syntax.Call, want int) bool {
	if len(call.Args) != want {
		arguments := fmt.Sprintf("%d arguments", want)
		if want == 1 {
			arguments = "1 argument"
		}
		c.fail(call, "%s takes %s, not %d", call.Text, arguments, len(call.Args))
	}
	return len(call.Args) == want
}

func (c *checker) procedureCall(call *syntax.Call) {
	switch callee := c.resolve(call.Name).(type) {
	case *Unit:
		if callee.Result == nil {
			c.arguments(call, callee)
			return
		}
	case Builtin:
		if slices.Contains(procedures, callee) {
			c.standardProcedure(call, callee)
			return
		}
	}
	c.misused(call.Name, "a procedure")
}

func (c *checker) arguments(call *syntax.Call, callee *Unit) {
	if c.unit.callees = append(c.unit.callees, callee); !c.counted(call, len(callee.Params)) {
		return
	}
	for i, param := range callee.Params {
		e, role := call.Args[i], fmt.Sprintf("the argument for %s of %s", param.Name, callee.Name)
		if param.Role != VarParam {
			if !param.Type.Synchronises() {
				c.want(e, param.Type, role)
			}
			continue
		}
		if t := c.target(e, "passed as VAR"); !same(t, param.Type) {
			c.fail(e, "%s must be a variable of type %v, not %v%s", role, param.Type, t, distinction(t, param.Type))
		}
		c.flows = append(c.flows, flow{c.root(e), param, c.unit})
	}
}

func (c *checker) standardProcedure(call *syntax.Call, name Builtin) {
	switch name {
	case "WRITE", "WRITELN":
		for _, e := range call.Args {
			c.written(e)
		}
	case "READ", "READLN":
		for _, e := range call.Args {
			if t := c.target(e, "read into").Item(); !t.isNumber() && t != charType && t != invalid {
				c.fail(e, "%s reads INTEGER, REAL and CHAR, not %v", name, t)
			}
		}
	case "%SEQON", "%SEQOFF":
		c.counted(call, 0)
	case "DURATION":
		if c.counted(call, 1) {
			c.want(call.Args[0], realType, "a DURATION")
		}
	case "NEW", "DISPOSE":
		c.operand(call, Pointer, "a pointer")
	default:
		c.operand(call, Spinlock, "a SPINLOCK")
	}
}

// operand checks the one variable on which a standard procedure works.
func (c *checker) operand(call *syntax.Call, kind Kind, wanted string) {
	if !c.counted(call, 1) {
		return
	}
	if t := c.variable(call.Args[0]); t.Kind != kind && t != invalid {
		c.fail(call.Args[0], "%s needs %s, not %v", c.Objects[call.Name], wanted, t)
	}
}

func (c *checker) written(e syntax.Expr) {
	padded, isPadded := e.(*syntax.Padded)
	if !isPadded {
		padded = &syntax.Padded{X: e}
	}
	switch t := c.value(padded.X); {
	case t.IsStructured() || t.Kind == Pointer:
		c.fail(e, "%v cannot be written: write numbers, characters, Booleans and literals", t)
	case padded.Decimals != nil && t != realType && t != invalid:
		c.fail(padded.Decimals, "only a REAL is written with decimals, not %v", t)
	}
	c.want(padded.Width, integerType, "a width")
	c.want(padded.Decimals, integerType, "the number of decimals")
}
