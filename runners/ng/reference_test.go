package ng_test

// This file is the manual's table of semantics as an interpreter. It shares nothing with the compiler or the machine.

// A term is an expression. Its form is an operator, or names another construct.
type term struct {
	form     string
	number   int64
	name     string
	params   []string
	parts    []*term
	parallel bool
}

// A stream gives its element i, with 0 and 1 for the booleans, or panics with one of the reasons below.
type stream func(i int) int64

type reason string

const (
	undefined reason = "undefined"
	tooLong   reason = "out of steps"
)

// A scope gives the meaning of a name. A variable is a function without arguments.
type scope func(name string, args []stream) stream

func (outer scope) with(name string, meaning func([]stream) stream) scope {
	return func(wanted string, args []stream) stream {
		if wanted == name {
			return meaning(args)
		}
		return outer(wanted, args)
	}
}

func (outer scope) withStream(name string, s stream) scope {
	return outer.with(name, func([]stream) stream { return s })
}

type reference struct{ steps int }

// interpret returns the first n elements, or those before the first that it cannot find, and why.
func interpret(program *term, n int) (values []int64, why reason) {
	defer func() {
		if cause := recover(); cause != nil {
			why = cause.(reason)
		}
	}()
	s := (&reference{steps: 3000}).stream(program, nil)
	for i := range n {
		values = append(values, s(i))
	}
	return values, ""
}

// stream computes each element on demand, and once.
func (r *reference) stream(t *term, names scope) stream {
	var meaning stream
	known, begun := map[int]int64{}, map[int]bool{}
	return func(i int) int64 {
		if r.steps--; r.steps < 0 {
			panic(tooLong)
		}
		if _, done := known[i]; !done {
			if begun[i] {
				panic(undefined)
			}
			if begun[i] = true; meaning == nil {
				meaning = r.meaning(t, names)
			}
			known[i] = meaning(i)
		}
		return known[i]
	}
}

func (r *reference) meaning(t *term, names scope) stream {
	var parts []stream
	for _, part := range t.parts {
		parts = append(parts, r.stream(part, names))
	}
	switch t.form {
	case "variable", "call", "member":
		return names(t.name, parts)
	case "let":
		return r.stream(t.parts[1], names.withStream(t.name, parts[0]))
	case "rec", "function", "family":
		return r.stream(t.parts[1], r.define(t, names))
	}
	return func(i int) int64 { return element(t, parts, i) }
}

func (r *reference) define(t *term, outer scope) (names scope) {
	var shared stream
	names = outer.with(t.name, func(args []stream) stream {
		if t.form == "rec" {
			return shared
		}
		inner := names
		for i, param := range t.params {
			inner = inner.withStream(param, args[i])
		}
		return r.stream(t.parts[0], inner)
	})
	shared = r.stream(t.parts[0], names)
	return names
}

func element(t *term, parts []stream, i int) int64 {
	switch t.form {
	case "number", "boolean":
		return t.number
	case ":":
		if i == 0 {
			return parts[0](0)
		}
		return parts[1](i - 1)
	case "Hd":
		return parts[0](0)
	case "Tl":
		return parts[0](i + 1)
	case "filter":
		position := -1
		for passed := int64(0); passed <= int64(i); passed += parts[0](position) {
			position++
		}
		return parts[1](position)
	case "select":
		return parts[2-parts[0](i)](i)
	case "not":
		return 1 - parts[0](i)
	case "negate":
		return -parts[0](i)
	}
	return binary(t.form, parts[0](i), parts[1](i))
}

func binary(operator string, a, b int64) int64 {
	switch {
	case operator == "+":
		return a + b
	case operator == "-":
		return a - b
	case operator == "*", operator == "and":
		return a * b
	case operator == "or":
		return a | b
	case b == 0 && (operator == "/" || operator == "mod"):
		panic(undefined)
	case operator == "/":
		return a / b
	case operator == "mod":
		return a % b
	case map[string]bool{"=": a == b, "<>": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[operator]:
		return 1
	}
	return 0
}
