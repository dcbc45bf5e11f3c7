package syntax

import "slices"

// Parse returns the tree of a program, or its first syntax error.
func Parse(source *Source) (tree *Expr, err error) {
	defer Catch(&err)
	p := &parser{scanner: scanner{source, source.Text, Pos{1, 1}}}
	p.take()
	tree = p.expr(loosest)
	if p.token.kind != endToken {
		p.expected("an operator or the end of the program")
	}
	return tree, nil
}

// The levels of precedence.
const (
	loosest = iota + 1
	orLevel
	andLevel
	notLevel
	comparisonLevel
	sumLevel
	productLevel
	minusLevel
)

var binaryLevels = map[string]int{
	":": loosest, "or": orLevel, "and": andLevel,
	"=": comparisonLevel, "<>": comparisonLevel,
	"<": comparisonLevel, "<=": comparisonLevel, ">": comparisonLevel, ">=": comparisonLevel,
	"+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "mod": productLevel,
}

type parser struct {
	scanner
	token token
	depth int
}

func (p *parser) take() token {
	taken := p.token
	p.token = p.next()
	return taken
}

func (p *parser) accept(key string) bool {
	if p.token.key != key {
		return false
	}
	p.take()
	return true
}

func (p *parser) expect(key string) {
	if !p.accept(key) {
		p.expected(`"` + key + `"`)
	}
}

const misplacedBars = `"||" asks for processes, as in f||(x): join conditions with "or"`

func (p *parser) expected(what string) {
	if p.token.key == "||" {
		panic(p.source.Errorf(p.token.pos, misplacedBars))
	}
	panic(p.source.Errorf(p.token.pos, "expected %s, found %v", what, p.token))
}

func (p *parser) name() token {
	if p.token.kind != nameToken {
		p.expected("a name")
	}
	return p.take()
}

// list parses items with commas between them, and the bracket that closes them.
func (p *parser) list(closing string, item func()) {
	for item(); p.accept(","); {
		item()
	}
	if !p.accept(closing) {
		p.expected(`"," or "` + closing + `"`)
	}
}

func (p *parser) limitNesting(depth int, pos Pos) {
	if depth > maxNesting {
		panic(p.source.Errorf(pos, "the program is nested more than %d deep: each Let, operator and bracket is a level",
			maxNesting))
	}
}

// finish measures a node. A long sum is parsed by a loop, but is as deep as it is long.
func (p *parser) finish(e *Expr) *Expr {
	for _, part := range slices.Concat(e.Args, e.Bounds, []*Expr{e.Readers}) {
		if part != nil {
			e.height = max(e.height, part.height+1)
		}
	}
	p.limitNesting(e.height, e.Pos)
	return e
}

// expr parses an expression whose operators are at the level or tighter.
func (p *parser) expr(level int) *Expr {
	p.limitNesting(p.depth, p.token.pos)
	p.depth++
	start := p.token.pos
	left := p.operand(level)
	left.Start = start
	for binaryLevels[p.token.key] >= level {
		operator := p.take()
		own := binaryLevels[operator.key]
		rightLevel := own + 1
		if operator.key == ":" {
			rightLevel = own
		}
		left = p.operator(operator, left, p.expr(rightLevel))
		left.Start = start
		if own == comparisonLevel && binaryLevels[p.token.key] == own {
			panic(p.source.Errorf(p.token.pos, `comparisons do not chain: join them with "and"`))
		}
	}
	p.depth--
	return left
}

func (p *parser) operator(t token, operands ...*Expr) *Expr {
	return p.finish(&Expr{Kind: Operator, Pos: t.pos, Text: t.key, Args: operands})
}

func (p *parser) operand(level int) *Expr {
	t := p.token
	switch {
	case t.kind == nameToken:
		return p.use()
	case t.kind == numberToken:
		return &Expr{Kind: Number, Pos: t.pos, Text: p.take().key}
	case p.accept("true"), p.accept("false"):
		return &Expr{Kind: Boolean, Pos: t.pos, Text: t.key}
	case p.accept("not"):
		return p.operator(t, p.expr(max(level, notLevel)))
	case p.accept("-"):
		return p.operator(t, p.expr(minusLevel))
	case p.accept("let"):
		return p.let()
	case p.accept("if"):
		return p.conditional(t.pos)
	case !p.accept("("):
		p.expected("an expression")
	}
	e := p.expr(loosest)
	p.expect(")")
	return e
}

func (p *parser) conditional(pos Pos) *Expr {
	e := &Expr{Kind: If, Pos: pos, Args: []*Expr{p.expr(loosest)}}
	p.expect("then")
	e.Args = append(e.Args, p.expr(loosest))
	if p.accept("else") {
		e.Args = append(e.Args, p.expr(loosest))
	}
	p.expect("fi")
	return p.finish(e)
}

// use parses a variable, a call or a member of a family.
func (p *parser) use() *Expr {
	name := p.take()
	bars := p.token
	e := &Expr{Kind: Variable, Pos: name.pos, Text: name.text, Parallel: p.accept("||")}
	switch {
	case p.accept("("):
		e.Kind = Call
		p.list(")", func() { e.Args = append(e.Args, p.argument(e.Parallel)) })
	case e.Parallel:
		panic(p.source.Errorf(bars.pos, misplacedBars))
	case p.accept("["):
		e.Kind = Index
		p.list("]", func() { e.Args = append(e.Args, p.expr(loosest)) })
	}
	return p.finish(e)
}

func (p *parser) argument(parallel bool) *Expr {
	e := p.expr(loosest)
	at := p.token
	if !p.accept("@") {
		return e
	}
	if !parallel {
		panic(p.source.Errorf(at.pos, `"@" places a process, so it needs a call with "||"`))
	}
	return p.finish(&Expr{Kind: Placed, Pos: at.pos, Args: []*Expr{e, p.expr(loosest)}})
}

func (p *parser) let() *Expr {
	rec := p.accept("rec")
	name := p.name()
	e := &Expr{Kind: Let, Pos: name.pos, Text: name.text, Rec: rec, Parallel: p.accept("||")}
	switch {
	case p.accept("["):
		p.family(e)
	case e.Parallel:
		p.expected(`"[" after "||" in a definition`)
	case p.accept("("):
		e.Kind = Function
		p.list(")", func() { p.param(e) })
	}
	p.expect("=")
	definition := p.expr(loosest)
	p.expect("in")
	e.Args = []*Expr{definition, p.expr(loosest)}
	return p.finish(e)
}

func (p *parser) param(e *Expr) {
	name := p.name()
	e.Params = append(e.Params, Param{name.text, name.pos})
}

func (p *parser) family(e *Expr) {
	e.Kind = Family
	p.list("]", func() {
		p.param(e)
		p.expect("<")
		e.Bounds = append(e.Bounds, p.expr(sumLevel))
	})
	if len(e.Params) > 2 {
		panic(p.source.Errorf(e.Params[2].Pos, "a family has one index or two"))
	}
	if e.Parallel && p.accept("for") {
		e.Readers = p.expr(sumLevel)
	}
}
