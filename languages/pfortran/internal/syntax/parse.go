package syntax

import (
	"slices"
	"strings"

	"github.com/gongbench/gong/languages/internal/source"
)

// Parse returns the file's program units, and adds its syntax errors to errors.
func Parse(file *source.File, form Form, errors *source.Errors) []*Unit {
	lines := file.Lines()
	if form != Fixed && form != Free {
		form = detectForm(lines)
	}
	p := &parser{errors: errors}
	for _, statement := range split(lines, form, errors) {
		if !errors.Full() {
			p.parse(&scanner{statement: statement})
		}
	}
	if p.unit != nil && len(errors.List) == 0 {
		errors.Add(p.unit.Pos, "this %s has no END", p.unit.Keyword)
	}
	return p.units
}

// A parser fits statements into units and blocks.
type parser struct {
	errors *source.Errors
	units  []*Unit
	unit   *Unit
	// open has the blocks that have not ended, from the unit's own to the innermost.
	open []block
}

type block struct {
	Node
	keyword string
	body    *[]Stmt
	// branch is the IF whose ELSE may still come.
	branch *If
	// last is the label that ends a DO, or 0.
	last int
}

func (p *parser) parse(s *scanner) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case syntaxError:
			p.errors.Add(failure.Pos, "%s%s", failure.Message, s.hint())
			p.endLoops(s.label)
		default:
			panic(failure)
		}
	}()
	if p.unit != nil || !p.header(s) {
		p.statement(s)
	}
	s.expectEnd()
}

// header starts a unit, and reports whether the statement is its header. A main program needs none.
func (p *parser) header(s *scanner) bool {
	u := &Unit{Node: s.node(), Keyword: "PROGRAM"}
	p.unit, p.units, p.open = u, append(p.units, u), []block{{body: &u.Body}}
	if s.isAssignment() {
		return false
	}
	u.Type = s.typeSpec(false)
	keyword := s.acceptAny("FUNCTION", "SUBROUTINE", "PROGRAM")
	if keyword == "" || u.Type != nil && (keyword != "FUNCTION" || !isLetter(s.peek())) {
		u.Type, s.at = nil, 0
		return false
	}
	u.Keyword, u.Name = keyword, s.name().Name
	if u.Type != nil && s.sees("*") {
		u.Type.Size = s.length()
	}
	if keyword == "FUNCTION" || keyword == "SUBROUTINE" && !s.done() {
		u.Params = enclosed(s, func() *Name {
			if s.sees("*") {
				s.fail("alternate returns are not supported")
			}
			return s.name()
		})
	}
	return true
}

func (p *parser) statement(s *scanner) {
	if s.isAssignment() {
		p.action(s)
		return
	}
	s.refuseUnsupported()
	if declared := s.declaration(); declared != nil {
		p.add(declared...)
		return
	}
	switch node := s.node(); {
	case s.sees("FORMAT("):
		p.add(s.format())
	case s.sees("IF(") && string(s.text[min(s.skip(s.at+2), len(s.text)):]) == "THEN":
		p.target(s)
		p.push(block{Node: node, keyword: "IF"}, nil)
		p.branch(s, node, p.open[len(p.open)-2].body)
	case s.accept("ELSE"):
		p.otherwise(s, node)
	case s.accept("ENDIF"):
		p.innermost(node, "END IF", "IF")
		p.pop()
		p.target(s)
		p.endLoops(s.label)
	case s.accept("ENDDO"):
		if last := p.innermost(node, "END DO", "DO").last; last != 0 && last != s.label {
			failAt(node, "this DO ends at the label %d, and not at an END DO without it", last)
		}
		p.target(s)
		p.pop()
	case s.accept("END"):
		p.end(s, node)
	case s.accept("DO"):
		p.loop(s, node)
	case s.acceptAny("SUBROUTINE", "FUNCTION", "PROGRAM") != "":
		failAt(node, "the %s that starts on line %d needs an END before this", p.unit.Keyword, p.unit.Pos.Line)
	default:
		p.action(s)
	}
}

func (p *parser) top() *block { return &p.open[len(p.open)-1] }
func (p *parser) pop()        { p.open = p.open[:len(p.open)-1] }

func (p *parser) add(statements ...Stmt) { *p.top().body = append(*p.top().body, statements...) }

func (p *parser) push(b block, body *[]Stmt) {
	if len(p.open) > maxDepth {
		failAt(b.Node, "blocks are nested more than %d deep, which is the limit", maxDepth)
	}
	b.body = body
	p.open = append(p.open, b)
}

func (p *parser) target(s *scanner) {
	if s.label != 0 {
		p.add(&Target{Node{s.labelPos}, s.label})
	}
}

func (p *parser) action(s *scanner) {
	p.target(s)
	p.add(s.action())
	p.endLoops(s.label)
}

// endLoops ends the DO loops whose last statement has the label.
func (p *parser) endLoops(label int) {
	first := slices.IndexFunc(p.open, func(b block) bool { return label != 0 && b.last == label })
	if first < 0 {
		return
	}
	for _, b := range p.open[first:] {
		if b.last != label {
			p.errors.Add(b.Pos, "this %s must end before the label %d ends the DO around it", b.keyword, label)
		}
	}
	p.open = p.open[:first]
}

func (p *parser) innermost(node Node, statement, keyword string) *block {
	b := p.top()
	if len(p.open) == 1 {
		failAt(node, "this %s belongs to no %s", statement, keyword)
	} else if b.keyword != keyword {
		failAt(node, "the %s of line %d must end before this %s", b.keyword, b.Pos.Line, statement)
	}
	return b
}

// branch parses IF (…) THEN. The block is open before its condition is parsed, so that an error there stays one error.
func (p *parser) branch(s *scanner, node Node, into *[]Stmt) {
	branch := &If{Node: node}
	*into = append(*into, branch)
	p.top().branch, p.top().body = branch, &branch.Then
	s.expect("IF(")
	branch.Cond = s.expr()
	s.expect(")")
	s.expect("THEN")
}

func (p *parser) otherwise(s *scanner, node Node) {
	b := p.innermost(node, "ELSE", "IF")
	switch {
	case b.branch == nil:
		failAt(node, "the IF of line %d has had its ELSE", b.Pos.Line)
	case s.done():
		b.body, b.branch = &b.branch.Else, nil
	default:
		p.branch(s, node, &b.branch.Else)
	}
}

func (p *parser) loop(s *scanner, node Node) {
	loop := &Do{Node: node}
	p.target(s)
	p.add(loop)
	p.push(block{Node: node, keyword: "DO"}, &loop.Body)
	if isDigit(s.peek()) {
		p.top().last = s.labelUse().Number
	}
	switch s.accept(","); {
	case s.done():
	case s.accept("WHILE("):
		loop.While = s.expr()
		s.expect(")")
	default:
		loop.Control = s.control()
	}
}

func (p *parser) end(s *scanner, node Node) {
	u, keyword := p.unit, s.acceptAny("PROGRAM", "SUBROUTINE", "FUNCTION")
	if keyword == "" {
		s.expectEnd()
	}
	if b := p.top(); b.last != 0 {
		p.errors.Add(b.Pos, "no later statement has the label %d, which should end this DO", b.last)
	} else if len(p.open) > 1 {
		p.errors.Add(b.Pos, "this %s has no END %[1]s", b.keyword)
	}
	p.target(s)
	u.End, p.unit, p.open = node.Pos, nil, nil
	if keyword != "" && keyword != u.Keyword || !s.done() && s.name().Name != u.Name {
		failAt(node, "this must be the END of %s", strings.TrimSpace(u.Keyword+" "+u.Name))
	}
}
