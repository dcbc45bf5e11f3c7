package syntax

// openers are the reserved words that start a statement.
var openers = []string{"BEGIN", "IF", "CASE", "WHILE", "REPEAT", "FOR", "WITH", "FORALL", "FORK", "JOIN", "VAR"}

// closers end a list of statements, rightly or not.
var closers = []string{"END", "UNTIL", "PROCEDURE", "FUNCTION", ".", theEnd}

// restarts are where parsing goes on after a mistake in a statement. The words that need a partner are among them.
var restarts = []string{"BEGIN", "CASE", "REPEAT", "END", "UNTIL", "PROCEDURE", "FUNCTION"}

func (p *parser) compound() *Compound {
	c := &Compound{At: p.token.At}
	p.expect("BEGIN")
	c.List = p.statements()
	c.End = p.token.At
	p.close("END", "BEGIN", c.At)
	return c
}

func (p *parser) close(closer, opener string, opened At) {
	if p.accept(closer) {
		return
	}
	at := p.token.At
	if p.is(theEnd) {
		at = p.previous.end
	}
	p.complain(at, "expected the %s of the %s on line %d, but found %v", closer, opener, opened.Line, p.token)
	if !p.accept("UNTIL") {
		return
	}
	panic(abandon{})
}

func (p *parser) statements() (list []Stmt) {
	for !p.is(closers...) {
		p.attempt(func() {
			if p.is("ELSE") {
				p.strayElse()
			}
			if s := p.statement(); s != nil {
				list = append(list, s)
			}
			if !p.is(closers...) {
				p.separator()
			}
		}, restarts...)
	}
	return list
}

func (p *parser) strayElse() {
	if p.previous.kind == ";" {
		p.errors.Add(p.previous.Pos(), `a ";" ends the IF before its ELSE: remove it`)
	} else {
		p.complain(p.token.At, "this ELSE belongs to no IF")
	}
	p.next()
}

func (p *parser) separator() {
	switch {
	case p.is("ELSE"):
	case p.is(";", aName), p.is(openers...):
		p.semicolon()
	default:
		p.fail(p.token.At, `expected ";", but found %v`, p.token)
	}
}

func (p *parser) statement() Stmt {
	defer p.nest()()
	switch at := p.token.At; {
	case p.is(aName):
		return p.simple()
	case p.is("BEGIN"):
		return p.compound()
	case p.accept("IF"):
		s := &If{At: at, Cond: p.expr()}
		p.expect("THEN")
		if s.Then = p.statement(); p.accept("ELSE") {
			s.Else = p.statement()
		}
		return s
	case p.accept("CASE"):
		return p.caseOf(at)
	case p.accept("WHILE"):
		return &While{at, p.expr(), p.do()}
	case p.accept("REPEAT"):
		list := p.statements()
		p.close("UNTIL", "REPEAT", at)
		if p.previous.kind != "UNTIL" {
			return nil
		}
		return &Repeat{at, list, p.expr()}
	case p.accept("FOR"):
		return p.loop(at)
	case p.accept("WITH"):
		return p.with(at)
	case p.accept("FORALL"):
		return p.forall(at)
	case p.accept("FORK"):
		return p.child(&Create{At: at})
	case p.accept("JOIN"):
		return &Join{at}
	case p.accept("VAR"):
		return p.block(at)
	case !p.is(";", "ELSE") && !p.is(closers...):
		p.fail(at, "expected a statement, but found %v", p.token)
	}
	return nil
}

func (p *parser) do() Stmt {
	p.expect("DO")
	return p.statement()
}

func (p *parser) simple() Stmt {
	name := p.word()
	switch {
	case name.Key() == "goto" && p.is(aName, aNumber):
		p.fail(name.At, "Multi-Pascal has no GOTO: use a loop")
	case !p.is(":=", "=", "[", ".", "^"):
		return p.call(name)
	}
	to := p.selectors(name)
	p.expect(":=")
	return &Assign{name.At, to, p.expr()}
}

func (p *parser) caseOf(at At) Stmt {
	s := &Case{At: at}
	p.attempt(func() { s.Value = p.expr() }, "OF")
	p.expect("OF")
	for !p.is(closers...) {
		p.attempt(func() {
			if p.is("ELSE") || p.isWord("otherwise") {
				p.errors.Add(p.token.Pos(), "a CASE has no ELSE in Multi-Pascal: test the value with an IF first")
				p.next()
				p.statements()
				return
			}
			s.Arms = append(s.Arms, p.arm())
		}, "END", "UNTIL")
	}
	p.close("END", "CASE", at)
	return s
}

func (p *parser) arm() Arm {
	arm := Arm{Labels: list(p, p.expr)}
	if p.is("..") {
		p.absent("ranges of labels", "list each label")
	}
	p.expect(":")
	if arm.Body = p.statement(); !p.is(closers...) && !p.is("ELSE") {
		p.semicolon()
	}
	return arm
}

func (p *parser) loop(at At) Stmt {
	s := &For{At: at, Var: p.name()}
	p.expect(":=")
	s.From = p.expr()
	if s.Down = p.accept("DOWNTO"); !s.Down {
		p.expect("TO")
	}
	if s.To = p.expr(); p.is("GROUPING") {
		p.fail(p.token.At, "GROUPING belongs to FORALL, not to FOR")
	}
	s.Body = p.do()
	return s
}

func (p *parser) with(at At) Stmt {
	defer p.nest()()
	s := &With{At: at, Record: p.variable()}
	if p.accept(",") {
		s.Body = p.with(at)
	} else {
		s.Body = p.do()
	}
	return s
}

func (p *parser) forall(at At) Stmt {
	s := &Create{At: at, Index: p.name()}
	p.expect(":=")
	if s.From = p.expr(); p.is("DOWNTO") {
		p.fail(p.token.At, "a FORALL has no DOWNTO: its children run in no order")
	}
	p.expect("TO")
	if s.To = p.expr(); p.accept("GROUPING") {
		s.Grouping = p.expr()
	}
	p.expect("DO")
	return p.child(s)
}

func (p *parser) child(s *Create) Stmt {
	if p.creations++; p.is("@", "PORT") {
		p.fail(p.token.At, "@ and PORT stand in brackets, as in (@i PORT c[i])")
	}
	if p.accept("(") {
		if !p.is("@", "PORT") {
			p.expected("@ or PORT")
		}
		if p.accept("@") {
			s.Place = p.expr()
		}
		for more := p.accept("PORT"); more; more = p.accept(";") || p.accept(",") {
			s.Ports = append(s.Ports, p.variable())
		}
		p.expect(")")
	}
	s.Body = p.statement()
	return s
}

func (p *parser) block(at At) Stmt {
	s, before := &Block{At: at}, p.creations
	for p.is(aName) {
		s.Vars = append(s.Vars, p.group())
		p.semicolon()
	}
	s.Body = p.compound()
	s.Creates = p.creations > before
	return s
}
