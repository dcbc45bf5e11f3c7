package syntax

import "strings"

// levels has the binary operators that group from the left, from the loosest to the tightest.
var levels = [][]string{
	{".EQV.", ".NEQV.", ".XOR."},
	{".OR."},
	{".AND."},
	{".EQ.", ".NE.", ".LT.", ".LE.", ".GT.", ".GE.", "==", "/=", "<=", ">=", "<", ">"},
	{"//"},
	{"+", "-"},
	{"*", "/"},
}

const (
	comparisonLevel = 3
	additionLevel   = 5
)

var spellings = map[string]string{
	".XOR.": ".NEQV.", ".EQ.": "==", ".NE.": "/=", ".LT.": "<", ".LE.": "<=", ".GT.": ">", ".GE.": ">=",
}

func (s *scanner) expr() Expr { return s.nested(0) }

func (s *scanner) nested(level int) Expr {
	s.deepen()
	e := s.binary(level)
	s.depth--
	return e
}

func (s *scanner) deepen() {
	if s.depth++; s.depth > maxDepth {
		s.fail("this expression is nested more than %d deep, which is the limit", maxDepth)
	}
}

func (s *scanner) binary(level int) Expr {
	if level == len(levels) {
		return s.power()
	}
	var left Expr
	switch node := s.node(); {
	case level == comparisonLevel && s.accept(".NOT."):
		return &Operation{node, ".NOT.", []Expr{s.nested(level)}}
	case level == additionLevel && !s.sees("+{") && (s.sees("+") || s.sees("-")):
		left = &Operation{node, s.acceptAny("+", "-"), []Expr{s.binary(level + 1)}}
	default:
		left = s.binary(level + 1)
	}
	for level <= additionLevel || !s.sees("//") && !s.sees("/=") {
		node, op := s.node(), s.acceptAny(levels[level]...)
		if op == "" {
			break
		}
		if spelling, other := spellings[op]; other {
			op = spelling
		}
		left = &Operation{node, op, []Expr{left, s.binary(level + 1)}}
	}
	return left
}

func (s *scanner) power() Expr {
	base, node := s.primary(), s.node()
	if s.sees("**{") || !s.accept("**") { // without its blanks, x * *{y} looks like a power
		return base
	}
	return &Operation{node, "**", []Expr{base, s.nested(len(levels))}}
}

func (s *scanner) primary() Expr {
	node, c := s.node(), s.peek()
	if op := s.acceptAny("+{", "*{", ".AND.{", ".OR.{"); op != "" {
		return s.reduction(node, strings.TrimSuffix(op, "{"))
	}
	if value := s.acceptAny(".TRUE.", ".FALSE."); value != "" {
		return &Literal{Node: node, Kind: LogicalLiteral, Text: value}
	}
	switch {
	case isDigit(c) || c == '.' && isDigit(s.byteAt(s.at+1)):
		return s.number()
	case c == '\'' || c == '"':
		return s.quoted()
	case c == '+' || c == '-': // as in a*-b, which compilers allow
		return &Operation{node, s.acceptAny("+", "-"), []Expr{s.nested(len(levels))}}
	case c == '[' || s.sees("(/"):
		s.fail("array constructors are not supported: use DATA or a loop")
	case c == '{':
		s.fail("misplaced {}: it needs an operator of its own, as in x + +{y}")
	case s.accept("("):
		inner := s.expr()
		if s.sees(",") {
			failAt(node, "COMPLEX is not supported")
		}
		s.expect(")")
		return &Operation{node, "()", []Expr{inner}}
	case !isLetter(c):
		s.expected("an expression")
	}
	name := s.designator()
	if name.Lists == nil && s.accept("{") {
		return s.reduction(node, name.Name)
	}
	return s.addressed(name)
}

func (s *scanner) reduction(node Node, op string) *Reduction {
	args := list(s, s.expr)
	s.expect("}")
	return &Reduction{node, op, args}
}

func (s *scanner) designator() *Name {
	name := s.name()
	for s.sees("(") {
		name.Lists = append(name.Lists, enclosed(s, s.subscript))
	}
	return name
}

// addressed parses the @ that may follow a designator.
func (s *scanner) addressed(name *Name) Expr {
	remote := &Remote{Node: s.node(), Value: name}
	switch {
	case !s.accept("@"):
		return name
	case isDigit(s.peek()):
		remote.Address = s.integer()
	case s.accept("("):
		remote.Address = s.expr()
		s.expect(")")
	case !isLetter(s.peek()):
		s.expected("an address after @: a number, a name, or an expression in parentheses")
	default:
		if remote.Address = s.name(); s.sees("(") {
			failAt(remote.Node, "an address with subscripts or arguments needs parentheses, as in b@(OWNER(I))")
		}
	}
	return remote
}

// subscript parses what may stand between commas in parentheses: an argument, a subscript, a range or a bound.
func (s *scanner) subscript() Expr {
	r := &Range{Node: s.node()}
	if s.sees("*") && isDigit(s.byteAt(s.at+1)) {
		s.fail("alternate returns are not supported")
	}
	s.accept("KIND=")
	if r.Low = s.optionalBound(); !s.accept(":") {
		if r.Low == nil {
			s.expected("an expression")
		}
		return r.Low
	}
	if r.High = s.optionalBound(); s.accept(":") {
		r.Step = s.expr()
	}
	return r
}

func (s *scanner) optionalBound() Expr {
	if s.sees(":") || s.sees(",") || s.sees(")") {
		return nil
	}
	return s.starOrExpr()
}

func (s *scanner) starOrExpr() Expr {
	if node := s.node(); !s.sees("*{") && s.accept("*") {
		return &Star{node}
	}
	return s.expr()
}

func (s *scanner) number() *Literal {
	literal, start := &Literal{Node: s.node()}, s.at
	if s.run(isDigit); s.sees("H") {
		failAt(literal.Node, "Hollerith constants are not supported: write the text in quotes")
	}
	if s.sees(".") && !s.seesDottedWord() {
		s.at++
		s.run(isDigit)
		literal.Kind = RealLiteral
	}
	if mantissaEnd := s.at; s.acceptAny("E", "D") != "" {
		if s.acceptAny("+", "-"); s.run(isDigit) == "" {
			s.at = mantissaEnd
		} else {
			literal.Kind = RealLiteral
		}
	}
	literal.Text = string(s.text[start:s.at])
	switch {
	case !s.accept("_"):
	case isDigit(s.peek()):
		literal.Suffix = s.integer()
	default:
		literal.Suffix = s.name()
	}
	return literal
}

// seesDottedWord tells the 1.EQ.2 from 1.E2.
func (s *scanner) seesDottedWord() bool {
	i := s.at + 1
	for isLetter(s.byteAt(i)) {
		i++
	}
	return i > s.at+1 && s.byteAt(i) == '.'
}

func (s *scanner) control() Control {
	c := Control{Var: s.name()}
	s.expect("=")
	c.From = s.expr()
	s.expect(",")
	if c.To = s.expr(); s.accept(",") {
		c.Step = s.expr()
	}
	return c
}

// item parses an expression or an implied DO, whose own items the given function parses.
func (s *scanner) item(plain func() Expr) Expr {
	variable := s.loopVariable()
	if variable < 0 {
		return plain()
	}
	loop := &ImpliedDo{Node: s.node()}
	s.deepen()
	for s.expect("("); s.at < variable; s.expect(",") {
		loop.Items = append(loop.Items, s.item(plain))
	}
	loop.Control = s.control()
	s.expect(")")
	s.depth--
	return loop
}

// loopVariable returns the index of the variable of the implied DO that comes next, or -1.
func (s *scanner) loopVariable() int {
	if !s.sees("(") {
		return -1
	}
	for i, variable := s.at+1, -1; i < len(s.text) && s.text[i] != ')'; i = s.skip(i) {
		if s.text[i] == ',' {
			variable = i + 1
		} else if s.text[i] == '=' && variable >= 0 && isNamePart(s.text[i-1]) && s.byteAt(i+1) != '=' {
			return variable
		}
	}
	return -1
}
