package syntax

import (
	"strconv"
	"strings"
)

// levels lists the binary operators, the loosest first.
var levels = [][]string{
	{"=", "<>", "<", "<=", ">", ">="},
	{"+", "-", "OR", "XOR"},
	{"*", "/", "DIV", "MOD", "AND", "SHL", "SHR"},
}

func (p *parser) expr() Expr {
	e := p.binary(0)
	if p.isWord("in") && p.token.Line == p.previous.Line {
		p.absent("sets", "compare with each value")
	}
	return e
}

func (p *parser) binary(level int) Expr {
	if level == len(levels) {
		return p.factor()
	}
	defer func(depth int) { p.depth = depth }(p.depth)
	x := p.binary(level + 1)
	for operators := 0; p.is(levels[level]...); operators++ {
		op := p.token
		if level == 0 && operators > 0 {
			p.fail(op.At, "comparisons cannot be chained: bracket each one, as in (a < b) AND (b < c)")
		}
		p.deepen()
		p.next()
		x = &Binary{At(x.Pos()), op.kind, op.At, x, p.binary(level + 1)}
	}
	return x
}

func (p *parser) factor() Expr {
	defer p.nest()()
	switch t := p.token; {
	case p.accept(aNumber):
		return p.number(t)
	case p.accept(aLiteral):
		return &Text{t.At, strings.ReplaceAll(t.text[1:len(t.text)-1], "''", "'")}
	case p.accept("NOT"), p.accept("-"), p.accept("+"):
		return &Unary{t.At, t.kind, p.factor()}
	case p.accept("("):
		e := &Paren{t.At, p.expr()}
		p.expect(")")
		return e
	case !p.is(aName):
		p.expected("an expression")
	}
	name := p.word()
	if p.is("(") {
		return p.selectors(p.call(name))
	}
	e := p.selectors(name)
	if p.accept("?") {
		return &Ready{name.At, e}
	}
	return e
}

func (p *parser) number(t token) Expr {
	if !strings.ContainsAny(t.text, ".eE") {
		value, err := strconv.ParseInt(t.text, 10, 64)
		if err != nil {
			p.errors.Add(t.Pos(), "this number is too large for an INTEGER, which has 64 bits")
		}
		return &Integer{t.At, value}
	}
	value, err := strconv.ParseFloat(t.text, 64)
	if err != nil {
		p.errors.Add(t.Pos(), "this number is too large for a REAL")
	}
	return &Real{t.At, value}
}

func (p *parser) variable() Expr { return p.selectors(p.name()) }

func (p *parser) selectors(e Expr) Expr {
	defer p.nest()()
	for at := At(e.Pos()); ; p.deepen() {
		switch {
		case p.accept("["):
			for more := true; more; more = p.accept(",") {
				p.deepen()
				e = &Index{at, e, p.expr()}
			}
			p.expect("]")
		case p.accept("."):
			e = &Select{at, e, p.name()}
		case p.accept("^"):
			e = &Deref{at, e}
		default:
			return e
		}
	}
}

func (p *parser) call(name *Name) *Call {
	call := &Call{Name: name}
	if p.accept("(") && !p.accept(")") {
		call.Args = list(p, p.argument)
		p.expect(")")
	}
	return call
}

func (p *parser) argument() Expr {
	e := p.expr()
	if !p.accept(":") {
		return e
	}
	padded := &Padded{At: At(e.Pos()), X: e, Width: p.expr()}
	if p.accept(":") {
		padded.Decimals = p.expr()
	}
	return padded
}
