package syntax

import (
	"slices"
	"strings"

	"github.com/gongbench/gong/languages/internal/source"
)

// MaxNesting is the greatest depth of statements, expressions, types and routines inside each other.
const MaxNesting = 1000

type parser struct {
	errors *source.Errors
	// rest is the text after the token, and at is where it starts.
	rest            string
	at              At
	token, previous token

	depth, creations int
	// damaged says that the tree lacks something, and cutShort that nothing more is worth reporting.
	damaged, cutShort bool
}

// abandon is the panic that gives up a statement or a declaration.
type abandon struct{}

func newParser(text string, errors *source.Errors) *parser {
	p := &parser{errors: errors, rest: text, at: At{Line: 1, Column: 1}}
	p.next()
	return p
}

// Parse parses the errors' file. It returns nil if the mistakes leave too little to check.
func Parse(errors *source.Errors) *Program {
	p, program := newParser(errors.File.Text, errors), new(Program)
	if p.is(theEnd) {
		p.damage(At{Line: 1, Column: 1}, "the file holds no program: one begins with PROGRAM and a name")
		return nil
	}
	p.attempt(p.heading, sections...)
	if p.isWord("architecture") {
		p.attempt(func() { p.architecture(program) }, sections...)
	}
	p.attempt(func() {
		program.Decls, program.Body = p.declarations(), p.compound()
		if !p.is(".") {
			p.complain(p.previous.At, `this END closes the main program, so "." must follow it; or is a BEGIN missing?`)
		}
	})
	if p.damaged {
		return nil
	}
	return program
}

// ParseExpr returns nil if the text is not one expression.
func ParseExpr(text string) (e Expr) {
	p := newParser(text, new(source.Errors))
	if p.attempt(func() { e = p.expr() }); !p.is(theEnd) || len(p.errors.List) > 0 {
		return nil
	}
	return e
}

func (p *parser) heading() {
	p.expect("PROGRAM")
	p.name()
	if p.accept("(") {
		p.names()
		p.expect(")")
	}
	p.semicolon()
}

func (p *parser) architecture(program *Program) {
	p.next()
	program.Topology = p.name()
	p.expect("(")
	program.Size = p.expr()
	p.expect(")")
	p.semicolon()
}

func (p *parser) is(kinds ...string) bool { return slices.Contains(kinds, p.token.kind) }

// isWord looks for a word that is not reserved.
func (p *parser) isWord(word string) bool {
	return p.is(aName) && strings.EqualFold(p.token.text, word)
}

func (p *parser) accept(kind string) bool {
	found := p.is(kind)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(kind string) {
	switch {
	case p.accept(kind):
	case kind == ":=" && p.is("="), kind == "=" && p.is(":="),
		kind == "DO" && p.is("THEN"), kind == "THEN" && p.is("DO"):
		p.errors.Add(p.token.Pos(), "expected %s, but found %v", quoted(kind), p.token)
		p.next()
	default:
		p.expected(quoted(kind))
	}
}

func quoted(kind string) string {
	if slices.Contains(reserved, kind) {
		return kind
	}
	return `"` + kind + `"`
}

// semicolon goes on as if a missing one were there, if a new line follows.
func (p *parser) semicolon() {
	switch {
	case p.accept(";"), p.previous.kind == ";":
	case p.token.Line > p.previous.Line && !p.is(theEnd):
		p.errors.Add(p.previous.end.Pos(), `a ";" is missing here`)
	default:
		p.expected(`";"`)
	}
}

func (p *parser) name() *Name {
	if slices.Contains(reserved, p.token.kind) && p.token.Line == p.previous.Line {
		p.fail(p.token.At, "expected a name, but found the reserved word %s", p.token.kind)
	}
	if !p.is(aName) || p.token.text[0] == '%' {
		p.expected(aName)
	}
	return p.word()
}

func (p *parser) word() *Name {
	p.next()
	return &Name{p.previous.At, p.previous.text}
}

func (p *parser) names() []*Name { return list(p, p.name) }

// list parses items with commas between them.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// nest goes one level deeper, until the function that it returns is called.
func (p *parser) nest() (leave func()) {
	depth := p.depth
	p.deepen()
	return func() { p.depth = depth }
}

func (p *parser) deepen() {
	if p.depth++; p.depth > MaxNesting {
		p.damage(p.token.At, "this is nested or chained more than %d deep: split it up", MaxNesting)
		p.cutShort, p.rest, p.token.kind = true, "", theEnd
		panic(abandon{})
	}
}

// complain reports a mistake that may only follow from an earlier one, unless there is one.
func (p *parser) complain(at At, format string, args ...any) {
	if !p.damaged {
		p.damage(at, format, args...)
	}
}

func (p *parser) damage(at At, format string, args ...any) {
	if p.damaged = true; !p.cutShort {
		p.errors.Add(at.Pos(), format, args...)
	}
}

func (p *parser) fail(at At, format string, args ...any) {
	p.damage(at, format, args...)
	panic(abandon{})
}

// expected points at the end of the line before, if that is where something is missing.
func (p *parser) expected(what string) {
	at := p.token.At
	if p.previous.kind != "" && (p.is(theEnd) || at.Line > p.previous.Line && p.previous.kind != ";") {
		at = p.previous.end
	}
	if p.is(theEnd) {
		p.complain(at, "expected %s, but found %v", what, p.token)
		panic(abandon{})
	}
	p.fail(at, "expected %s, but found %v", what, p.token)
}

func (p *parser) absent(what, remedy string) {
	p.fail(p.token.At, "Multi-Pascal has no %s: %s", what, remedy)
}

// attempt runs parse. If that gives up, it skips past a semicolon, or up to one of the kinds.
func (p *parser) attempt(parse func(), stops ...string) {
	defer func() {
		cause := recover()
		if _, abandoned := cause.(abandon); cause != nil && !abandoned {
			panic(cause)
		}
		for cause != nil && !p.is(theEnd) && !p.is(stops...) && !p.accept(";") {
			p.next()
		}
	}()
	parse()
}
