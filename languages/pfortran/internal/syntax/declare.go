package syntax

import "slices"

// declaration parses a specification statement, and returns nil if this is none.
func (s *scanner) declaration() []Stmt {
	node := s.node()
	if t := s.typeSpec(false); t != nil {
		return []Stmt{s.typeStatement(t)}
	}
	keyword := s.acceptAny("DIMENSION", "EXTERNAL", "INTRINSIC", "SAVE", "PARAMETER", "COMMON", "IMPLICIT", "DATA")
	switch keyword {
	case "":
		return nil
	case "PARAMETER":
		return []Stmt{&Declare{Node: node, Attributes: []string{keyword}, Entities: enclosed(s, s.entity)}}
	case "COMMON":
		return s.common(node)
	case "IMPLICIT":
		if s.accept("NONE") {
			return []Stmt{&Implicit{Node: node}}
		}
		return list(s, s.implicit)
	case "DATA":
		var lists []Stmt
		for more := true; more; more = s.accept(",") || !s.done() {
			lists = append(lists, s.data())
		}
		return lists
	case "SAVE": // every variable keeps its value between calls anyway
		if s.accept("::"); !s.done() {
			list(s, s.saved)
		}
		return []Stmt{&Declare{Node: node}}
	default:
		s.accept("::")
		return []Stmt{&Declare{Node: node, Attributes: []string{keyword}, Entities: list(s, s.entity)}}
	}
}

func (s *scanner) saved() string {
	if s.sees("/") {
		return s.blockName()
	}
	return s.name().Name
}

// typeSpec returns nil unless a type comes next. After IMPLICIT, the last parentheses hold letters and no kind.
func (s *scanner) typeSpec(beforeLetters bool) *Type {
	t := &Type{Node: s.node(), Keyword: s.acceptAny("INTEGER", "REAL", "DOUBLEPRECISION", "LOGICAL", "CHARACTER")}
	switch {
	case t.Keyword == "":
		return nil
	case s.sees("*"):
		t.Size = s.length()
	case s.sees("(") && (!beforeLetters || s.byteAt(s.skip(s.at)) == '('):
		s.expect("(")
		s.acceptAny("KIND=", "LEN=")
		t.Size = s.starOrExpr()
		s.expect(")")
	}
	return t
}

func (s *scanner) length() Expr {
	if s.expect("*"); !s.accept("(") {
		return s.integer()
	}
	length := s.starOrExpr()
	s.expect(")")
	return length
}

func (s *scanner) typeStatement(t *Type) *Declare {
	d := &Declare{Node: t.Node, Type: t}
	var bounds []Expr
	if s.hasDoubleColon() {
		for s.accept(",") {
			switch attribute := s.name(); attribute.Name {
			case "DIMENSION":
				bounds = enclosed(s, s.subscript)
			case "INTENT":
				s.at = s.skip(s.at)
			case "SAVE":
			case "PARAMETER", "EXTERNAL", "INTRINSIC":
				d.Attributes = append(d.Attributes, attribute.Name)
			default:
				failAt(attribute.Node, "the attribute %s is not supported", attribute.Name)
			}
		}
		s.expect("::")
	} else {
		s.accept(",")
	}
	d.Entities = list(s, s.entity)
	for i := range d.Entities {
		if d.Entities[i].Bounds == nil {
			d.Entities[i].Bounds = bounds
		}
	}
	return d
}

func (s *scanner) hasDoubleColon() bool {
	for i := s.at; i < len(s.text); i = s.skip(i) {
		if s.text[i] == ':' {
			return true
		}
	}
	return false
}

func (s *scanner) entity() Entity {
	name := s.name()
	e := Entity{Node: name.Node, Name: name.Name}
	if s.sees("(") {
		e.Bounds = enclosed(s, s.subscript)
	}
	if s.sees("*") {
		e.Length = s.length()
	}
	if s.accept("=") {
		e.Value = s.expr()
	}
	return e
}

func (s *scanner) blockName() (name string) {
	if s.expect("/"); !s.sees("/") {
		name = s.name().Name
	}
	s.expect("/")
	return name
}

func (s *scanner) common(node Node) []Stmt {
	var blocks []Stmt
	var block *Declare
	for more := true; more; more = s.accept(",") || s.sees("/") {
		if block == nil || s.sees("/") {
			block = &Declare{Node: node, Attributes: []string{"COMMON"}}
			if blocks = append(blocks, block); s.sees("/") {
				block.Block = s.blockName()
			}
		}
		block.Entities = append(block.Entities, s.entity())
	}
	return blocks
}

func (s *scanner) implicit() Stmt {
	rule := &Implicit{Node: s.node()}
	s.refuseUnsupported()
	if rule.Type = s.typeSpec(true); rule.Type == nil {
		s.expected("a type, or NONE")
	}
	rule.Letters = string(slices.Concat(enclosed(s, s.letters)...))
	return rule
}

func (s *scanner) letters() (letters []byte) {
	node, first := s.node(), s.name().Name
	last := first
	if s.accept("-") {
		last = s.name().Name
	}
	if len(first) > 1 || len(last) > 1 || last < first {
		failAt(node, "expected a letter, or a range of letters such as A-H")
	}
	for c := first[0]; c <= last[0]; c++ {
		letters = append(letters, c)
	}
	return letters
}

func (s *scanner) data() *Data {
	d := &Data{Node: s.node()}
	d.Targets = list(s, func() Expr { return s.item(func() Expr { return s.designator() }) })
	s.expect("/")
	d.Values = list(s, func() Repeated {
		first := s.primary()
		if s.accept("*") {
			return Repeated{first, s.primary()}
		}
		return Repeated{Value: first}
	})
	s.expect("/")
	return d
}
