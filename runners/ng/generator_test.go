package ng_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A generator makes well-typed programs of integers.
type generator struct {
	*rand.Rand
	names int
}

func randomProgram(seed uint64) *term {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	nat := &term{form: "variable", name: "Nat"}
	par := &term{form: "function", name: "Par", params: []string{"x"}}
	par.parts = []*term{{form: "variable", name: "x"}, g.integers(3+g.IntN(4), []*term{nat, par})}
	return &term{form: "rec", name: "Nat", parts: []*term{apply(":", number(0), apply("+", nat, number(1))), par}}
}

func apply(form string, parts ...*term) *term { return &term{form: form, parts: parts} }

func number(n int) *term { return &term{form: "number", number: int64(n)} }

func (g *generator) pick(forms string) string {
	choices := strings.Fields(forms)
	return choices[g.IntN(len(choices))]
}

func (g *generator) variable() *term {
	g.names++
	return &term{form: "variable", name: fmt.Sprint("v", g.names)}
}

// integers returns an expression that may use the variables, functions and families that are visible.
func (g *generator) integers(depth int, visible []*term) *term {
	part := func() *term { return g.integers(depth-1, visible) }
	form := g.pick("use use use use par par + + - * / mod negate : : : " +
		"Hd Tl Tl hole filter select select let rec rec function function loop family")
	if depth <= 0 {
		form = g.pick("use use use number")
	}
	switch form {
	case "number":
		return number(g.IntN(6))
	case "use":
		return g.use(depth, visible)
	case "par":
		return &term{form: "call", name: "Par", parts: []*term{part()}, parallel: true}
	case "hole":
		// A stream whose first element is undefined, in a place where that may well be skipped.
		hole := g.variable()
		body := apply("Tl", g.integers(min(2, depth), append(slices.Clone(visible), hole)))
		return &term{form: "rec", name: hole.name, parts: []*term{apply(":", hole, g.integers(0, visible)), body}}
	case "negate", "Hd", "Tl":
		return apply(form, part())
	case "/", "mod":
		return apply(form, part(), apply("+", part(), number(g.IntN(4))))
	case "filter":
		return apply(form, g.booleans(depth-1, visible), part())
	case "select":
		return apply(form, g.booleans(depth-1, visible), part(), part())
	case "let", "rec", "function", "loop", "family":
		return g.definition(form, depth, visible)
	}
	return apply(form, part(), part())
}

// use favours the latest names.
func (g *generator) use(depth int, visible []*term) *term {
	used := visible[max(g.IntN(len(visible)), g.IntN(len(visible)))]
	switch {
	case used.form == "variable":
		return used
	case used.form == "family":
		return &term{form: "member", name: used.name, parts: []*term{number(g.IntN(2))}}
	case depth < 0:
		return visible[0]
	}
	call := &term{form: "call", name: used.name, parallel: g.IntN(2) == 0}
	for range used.params {
		call.parts = append(call.parts, g.integers(depth-1, visible))
	}
	return call
}

func (g *generator) definition(form string, depth int, visible []*term) *term {
	own, inner := g.variable(), slices.Clone(visible)
	t := &term{form: strings.Replace(form, "loop", "function", 1), name: own.name, parallel: g.IntN(4) > 0}
	for range map[string]int{"function": 1 + g.IntN(4), "loop": 2, "family": 1}[form] {
		param := g.variable()
		own, t.params, inner = t, append(t.params, param.name), append(inner, param)
	}
	body := g.integers(depth-1, inner)
	switch recursive := append(slices.Clone(inner), own); {
	case form == "loop":
		count := inner[len(visible)]
		again := &term{form: "call", name: t.name,
			parts: []*term{apply("-", count, number(1)), g.integers(depth-2, inner)}, parallel: t.parallel}
		body = apply("select", apply("<=", count, number(0)), body, apply(g.pick("+ :"), g.integers(0, inner), again))
	case form == "let", form != "rec" && g.IntN(2) == 0:
	case g.IntN(4) == 0:
		body = g.integers(depth-1, recursive)
	default:
		// Most recursions start with a ":", so that they have some values.
		body = apply(":", g.integers(0, inner), g.integers(depth-1, recursive))
	}
	t.parts = []*term{body, g.integers(depth-1, append(slices.Clone(visible), own))}
	return t
}

func (g *generator) booleans(depth int, visible []*term) *term {
	switch form := g.pick("= <> <> < <= > >= odd odd odd and or not : boolean"); {
	case form == "boolean":
		return &term{form: form, number: g.Int64N(2)}
	case form == "not":
		return apply(form, g.booleans(depth-1, visible))
	case strings.ContainsAny(form, "<=>"):
		return apply(form, g.integers(depth-1, visible), g.integers(depth-1, visible))
	case form == "odd" || depth <= 0:
		return apply("<>", apply("mod", g.integers(depth-1, visible), number(2+g.IntN(2))), number(0))
	default:
		return apply(form, g.booleans(depth-1, visible), g.booleans(depth-1, visible))
	}
}

var precedence = map[string]int{
	"let": 1, "rec": 1, "function": 1, "family": 1, ":": 2, "or": 3, "and": 4, "not": 5,
	"=": 6, "<>": 6, "<": 6, "<=": 6, ">": 6, ">=": 6, "+": 7, "-": 7, "*": 8, "/": 8, "mod": 8, "negate": 9,
}

// source writes the term where operators of the level may stand. It has no needless brackets, so it tests the parser
// too.
func (t *term) source(level int) string {
	own := precedence[t.form]
	if own != 0 && own < level {
		return "(" + t.source(0) + ")"
	}
	part := func(i int) string { return t.parts[i].source(0) }
	bars := map[bool]string{true: "||"}[t.parallel]
	let := func(left string) string { return "Let " + left + " = " + part(0) + " in\n" + part(1) }
	switch t.form {
	case "number":
		return fmt.Sprint(t.number)
	case "boolean":
		return fmt.Sprint(t.number == 1)
	case "variable":
		return t.name
	case "member":
		return t.name + "[" + part(0) + "]"
	case "call":
		var args []string
		for i := range t.parts {
			args = append(args, part(i))
		}
		return t.name + bars + "(" + strings.Join(args, ", ") + ")"
	case "Hd", "Tl":
		return t.form + "(" + part(0) + ")"
	case "filter":
		return "if " + part(0) + " then " + part(1) + " fi"
	case "select":
		return "if " + part(0) + " then " + part(1) + " else " + part(2) + " fi"
	case "let":
		return let(t.name)
	case "rec":
		return let("rec " + t.name)
	case "function":
		return let(t.name + "(" + strings.Join(t.params, ", ") + ")")
	case "family":
		return let("rec " + t.name + bars + "[" + t.params[0] + " < 2]")
	case "not":
		return "not " + t.parts[0].source(own)
	case "negate":
		return "- " + t.parts[0].source(own)
	case ":":
		return t.parts[0].source(own+1) + " : " + t.parts[1].source(own)
	}
	return t.parts[0].source(own) + " " + t.form + " " + t.parts[1].source(own+1)
}
