package syntax

import (
	"strings"

	"github.com/gongbench/gong/models/excerpt"
)

// unsupported has the statements that are refused by name. A longer one comes before one that it starts with.
var unsupported = []string{
	"EQUIVALENCE", "ENTRY", "ASSIGN", "COMPLEX", "DOUBLE COMPLEX", "BLOCK DATA", "MODULE", "USE", "CONTAINS",
	"INTERFACE",
	"RECURSIVE", "TYPE", "SELECT CASE", "CASE", "WHERE", "FORALL", "ALLOCATE", "DEALLOCATE", "INCLUDE", "NAMELIST",
	"BACKSPACE", "END FILE", "INQUIRE", "PAUSE",
}

func (s *scanner) refuseUnsupported() {
	for _, name := range unsupported {
		if !s.sees(strings.ReplaceAll(name, " ", "")) {
			continue
		}
		if name == "MODULE" || name == "USE" {
			s.fail("%s is not supported: PFortran has no modules, so share variables in COMMON", name)
		}
		s.fail("%s is not supported", name)
	}
}

// isAssignment tells DO10I=1.5 from DO10I=1,5, and IF(I)=1 from IF(L)I=1.
func (s *scanner) isAssignment() bool {
	i := s.at
	for part := 0; part == 0 || part == 1 && s.byteAt(i) == '@'; part++ {
		for i += part; isNamePart(s.byteAt(i)); {
			i++
		}
		for s.byteAt(i) == '(' {
			i = s.skip(i)
		}
	}
	if s.byteAt(i) != '=' {
		return false
	}
	for ; i < len(s.text) && s.sees("DO"); i = s.skip(i) {
		if s.text[i] == ',' {
			return false
		}
	}
	return true
}

// action parses a statement that a logical IF may guard.
func (s *scanner) action() Stmt {
	node := s.node()
	if s.isAssignment() {
		to := s.addressed(s.designator())
		s.expect("=")
		return &Assign{node, to, s.expr()}
	}
	s.refuseUnsupported()
	switch keyword := s.acceptAny(
		"CALL", "GOTO", "IF(", "CONTINUE", "EXIT", "CYCLE", "RETURN", "STOP", "PRINT", "READ", "WRITE", "OPEN", "CLOSE",
		"REWIND",
	); keyword {
	case "":
		s.fail("%s is not a statement that may stand here", excerpt.Quote(s.rest()))
	case "CALL":
		return s.call(node)
	case "GOTO":
		return s.goTo(node)
	case "IF(":
		return s.shortIf(node)
	case "CONTINUE", "EXIT", "CYCLE", "RETURN":
		if keyword == "RETURN" && !s.done() {
			s.fail("alternate returns are not supported")
		}
		return &Simple{Node: node, Keyword: keyword}
	case "STOP":
		stop := &Simple{Node: node, Keyword: keyword}
		if !s.done() {
			stop.Code = s.expr()
		}
		return stop
	default:
		return s.inputOutput(node, keyword)
	}
	return nil
}

func (s *scanner) call(node Node) Stmt {
	name := s.designator()
	if name.Lists != nil || !s.accept("{") {
		return &Call{name}
	}
	to := s.addressed(s.designator())
	s.expect(",")
	return &Assign{node, to, s.reduction(name.Node, name.Name)}
}

func (s *scanner) goTo(node Node) Stmt {
	if isLetter(s.peek()) {
		s.fail("ASSIGN and the assigned GO TO are not supported")
	}
	if !s.sees("(") {
		return &Branch{Node: node, Labels: []Label{s.labelUse()}}
	}
	labels := enclosed(s, s.labelUse)
	s.accept(",")
	return &Branch{Node: node, Value: s.expr(), Labels: labels}
}

// shortIf parses a logical or an arithmetic IF, after its opening parenthesis.
func (s *scanner) shortIf(node Node) Stmt {
	s.deepen()
	value := s.expr()
	if s.expect(")"); s.done() {
		s.expected("THEN or a statement")
	}
	if !isDigit(s.peek()) {
		return &If{Node: node, Cond: value, Then: []Stmt{s.action()}}
	}
	labels := list(s, s.labelUse)
	if len(labels) != 3 {
		failAt(node, "an arithmetic IF needs three labels: for a negative value, zero and a positive one")
	}
	return &Branch{Node: node, Value: value, BySign: true, Labels: labels}
}

func (s *scanner) inputOutput(node Node, keyword string) Stmt {
	io := &IO{Node: node, Keyword: keyword}
	switch at := s.node(); {
	case keyword == "PRINT" || keyword == "READ" && !s.sees("("):
		if keyword == "PRINT" {
			io.Keyword = "WRITE"
		}
		io.Specifiers = []Specifier{{at, "UNIT", &Star{at}}, {at, "FMT", s.starOrExpr()}}
		if !s.done() {
			s.expect(",")
		}
	case keyword == "REWIND" && !s.sees("("):
		io.Specifiers = []Specifier{{at, "UNIT", s.expr()}}
	default:
		io.Specifiers = enclosed(s, s.specifier)
		for i, name := range []string{"UNIT", "FMT"} {
			if i < len(io.Specifiers) && io.Specifiers[i].Name == "" {
				io.Specifiers[i].Name = name
			}
		}
		s.accept(",")
	}
	if !s.done() && (io.Keyword == "READ" || io.Keyword == "WRITE") {
		io.Items = list(s, func() Expr { return s.item(s.expr) })
	}
	return io
}

func (s *scanner) specifier() Specifier {
	specifier, start := Specifier{Node: s.node()}, s.at
	if name := s.run(isLetter); name != "" && !s.sees("==") && s.accept("=") {
		specifier.Name = name
	} else {
		s.at = start
	}
	specifier.Value = s.starOrExpr()
	return specifier
}

func (s *scanner) format() *Format {
	f := &Format{Node: s.node(), Label: s.label}
	if f.Label == 0 {
		s.fail("a FORMAT needs a label")
	}
	s.expect("FORMAT")
	for f.Text = s.rest(); !s.done(); s.at++ {
		f.Positions = append(f.Positions, s.node().Pos)
	}
	f.Positions = append(f.Positions, s.node().Pos)
	return f
}
