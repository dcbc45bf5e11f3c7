package syntax

// sections are the words at which parsing goes on after a mistake in a declaration.
var sections = []string{"CONST", "TYPE", "VAR", "PROCEDURE", "FUNCTION", "BEGIN"}

func (p *parser) declarations() (decls []Decl) {
	defer p.nest()()
	section := func(item func() Decl) {
		p.next()
		for first := true; first || p.is(aName, "PORT", "CHANNEL", "GROUPING"); first = false {
			p.attempt(func() {
				decls = append(decls, item())
				p.semicolon()
			}, sections...)
		}
	}
	for !p.is("BEGIN", theEnd) {
		switch p.token.kind {
		case "CONST":
			section(p.constDecl)
		case "TYPE":
			section(p.typeDecl)
		case "VAR":
			section(func() Decl { return p.group() })
		case "PROCEDURE", "FUNCTION":
			decls = append(decls, p.routine())
		default:
			p.strayDeclaration()
		}
	}
	return decls
}

func (p *parser) strayDeclaration() {
	if p.isWord("label") {
		p.damage(p.token.At, "Multi-Pascal has no labels and no GOTO: use a loop")
	} else {
		p.complain(p.token.At, "expected BEGIN or a declaration, but found %v", p.token)
	}
	for !p.is(theEnd) && !p.is(sections...) {
		p.next()
	}
}

func (p *parser) declaredName() *Name {
	if p.is("PORT", "CHANNEL", "GROUPING") {
		p.fail(p.token.At, "expected a name, but found the reserved word %s", p.token.kind)
	}
	name := p.name()
	if name.Key() == "architecture" && p.is(aName) {
		p.fail(name.At, "ARCHITECTURE must come right after the PROGRAM line")
	}
	return name
}

func (p *parser) constDecl() Decl {
	name := p.declaredName()
	p.expect("=")
	return &ConstDecl{name, p.expr()}
}

func (p *parser) typeDecl() Decl {
	name := p.declaredName()
	p.expect("=")
	return &TypeDecl{name, p.typ()}
}

func (p *parser) group() *Group {
	g := &Group{At: p.token.At, Names: list(p, p.declaredName)}
	if p.is(":=", "(", "[", ";") && len(g.Names) == 1 {
		p.fail(g.At, `expected a declaration, such as "%s: INTEGER"; or is a BEGIN missing?`, g.Names[0].Text)
	}
	p.expect(":")
	g.Type = p.typ()
	return g
}

func (p *parser) routine() *Routine {
	r, isFunction := new(Routine), p.is("FUNCTION")
	p.next()
	p.attempt(func() {
		if r.Name = p.name(); p.accept("(") {
			r.Params = p.parameters()
		}
		if isFunction {
			p.expect(":")
			r.Result = p.typ()
		}
		p.semicolon()
	}, sections...)
	if p.isWord("forward") {
		p.attempt(func() { p.absent("FORWARD", "declare a routine before its callers, or nest one in the other") })
		return r
	}
	r.Decls, r.Body = p.declarations(), p.compound()
	if p.is(".") {
		p.complain(p.token.At, "the program ends inside the routine %s: is an END missing?", r.text())
		panic(abandon{})
	}
	p.attempt(p.semicolon, sections...)
	return r
}

func (r *Routine) text() string {
	if r.Name == nil {
		return ""
	}
	return r.Text
}

func (p *parser) parameters() (groups []*Group) {
	for !p.accept(")") && !p.is(theEnd, "BEGIN") {
		p.attempt(func() {
			if p.is("PROCEDURE", "FUNCTION") {
				p.absent("routines as parameters", "pass a number, and choose with CASE")
			}
			isVar := p.accept("VAR")
			g := p.group()
			if g.IsVar, groups = isVar, append(groups, g); !p.is(")") && !p.accept(";") {
				p.expected(`";" or ")"`)
			}
		}, ")", "BEGIN")
	}
	return groups
}

func (p *parser) typ() Type {
	defer p.nest()()
	at := p.token.At
	switch {
	case p.accept("^"):
		return &PointerType{at, p.name()}
	case p.accept("CHANNEL"):
		p.expect("OF")
		return &ChannelType{at, p.typ()}
	case p.accept("ARRAY"):
		p.expect("[")
		return p.dimensions(at)
	case p.accept("RECORD"):
		return p.record(at)
	case p.is("("):
		p.absent("enumerations", "declare integer constants")
	case p.is(aNumber, aLiteral, "-"):
		p.absent("subrange types", "use INTEGER or CHAR")
	case !p.is(aName):
		p.expected("a type")
	}
	name := p.name()
	switch key := name.Key(); {
	case p.is(".."):
		p.absent("subrange types", "use INTEGER or CHAR")
	case key == "packed" && p.is("ARRAY", "RECORD"):
		p.errors.Add(at.Pos(), "Multi-Pascal has no PACKED: leave the word out")
		return p.typ()
	case key == "set" && p.is("OF"):
		p.fail(at, "Multi-Pascal has no sets: use an ARRAY OF BOOLEAN")
	case key == "file" && p.is("OF"):
		p.fail(at, "Multi-Pascal has no files: use the standard input and output")
	case key == "string" && p.is("["):
		p.fail(at, "Multi-Pascal has no strings: use an ARRAY OF CHAR")
	}
	return name
}

func (p *parser) dimensions(at At) Type {
	defer p.nest()()
	array := &ArrayType{At: at, Low: p.expr()}
	p.expect("..")
	if array.High = p.expr(); p.accept(",") {
		array.Element = p.dimensions(at)
		return array
	}
	p.expect("]")
	p.expect("OF")
	array.Element = p.typ()
	return array
}

func (p *parser) record(at At) Type {
	record := &RecordType{At: at}
	for !p.is("END", theEnd) && !p.is(sections...) {
		p.attempt(func() {
			if p.is("CASE") {
				p.absent("variant records", "give the record all the fields")
			}
			if record.Fields = append(record.Fields, p.group()); !p.is("END") {
				p.semicolon()
			}
		}, "END")
	}
	p.expect("END")
	return record
}
