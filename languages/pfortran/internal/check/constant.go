package check

import (
	"math"
	"strconv"
	"strings"

	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
	"github.com/gongbench/gong/models/excerpt"
)

func facts(kind typed.Kind) typed.Facts { return typed.Facts{Type: typed.Type{Kind: kind}} }

func integer(value int64) *typed.Const { return &typed.Const{Facts: facts(typed.Integer), Int: value} }

func text(value string) *typed.Const {
	return &typed.Const{Facts: typed.Facts{Type: typed.Type{Kind: typed.Character, Len: len(value)}}, Text: value}
}

func truth(value bool) int64 {
	if value {
		return 1
	}
	return 0
}

func (s *scope) literal(e *syntax.Literal) *typed.Const {
	c := text(e.Text)
	var err error
	switch e.Kind {
	case syntax.LogicalLiteral:
		c = &typed.Const{Facts: facts(typed.Logical), Int: truth(e.Text == ".TRUE.")}
	case syntax.IntegerLiteral:
		c = integer(0)
		if c.Int, err = strconv.ParseInt(e.Text, 10, 64); e.Suffix != nil {
			c.Kind = sized(typed.Integer, s.integerConstant(e.Suffix), e)
		}
		if c.Int > math.MaxInt32 {
			c.Kind = typed.Long
		}
	case syntax.RealLiteral:
		if c = (&typed.Const{Facts: facts(typed.Real)}); e.Suffix != nil {
			c.Kind = sized(typed.Real, s.integerConstant(e.Suffix), e)
		} else if strings.Contains(e.Text, "D") {
			c.Kind = typed.Double
		}
		c.Real, err = strconv.ParseFloat(strings.Replace(e.Text, "D", "E", 1), 8*c.Kind.Bytes())
	}
	if err != nil {
		fail(e.Pos, "%s is too large for %v", excerpt.Of(e.Text), c.Kind)
	}
	c.Pos = e.Pos
	return c
}

func (s *scope) constant(e syntax.Expr) *typed.Const { return mustBeConstant(s.expr(e)) }

func mustBeConstant(e typed.Expr) *typed.Const {
	c, ok := e.(*typed.Const)
	if !ok {
		fail(e.Info().Pos, "expected a constant, but this uses a variable or has no finite value")
	}
	return c
}

func (s *scope) integerConstant(e syntax.Expr) int64 {
	return mustBeConstant(s.scalarInteger(e, "a constant")).Int
}

// constantAs returns the value that an assignment to a variable of the type would store.
func (s *scope) constantAs(t typed.Type, value *typed.Const) *typed.Const {
	c := *mustBeConstant(assignable(t.Kind, value))
	if c.Cost = 0; t.Kind == typed.Character && t.Len != typed.Varying {
		c.Text, c.Len = padded(c.Text, t.Len)[:t.Len], t.Len
	}
	return &c
}

func padded(text string, length int) string {
	return text + strings.Repeat(" ", max(0, length-len(text)))
}

// setting parses the value that --set gives a PARAMETER.
func setting(symbol *typed.Symbol, value string) *typed.Const {
	c := &typed.Const{Facts: facts(typed.Double)}
	var err error
	switch word := strings.ToUpper(strings.TrimSpace(value)); symbol.Kind {
	case typed.Character:
		c = text(value)
	case typed.Logical:
		var isTrue bool
		isTrue, err = strconv.ParseBool(strings.Trim(word, "."))
		c.Kind, c.Int = typed.Logical, truth(isTrue)
	default:
		c.Real, err = strconv.ParseFloat(strings.Replace(word, "D", "E", 1), 64)
		if whole, inexact := strconv.ParseInt(word, 10, 64); inexact == nil {
			c.Kind, c.Int = typed.Long, whole
		} else if math.IsInf(c.Real, 0) || math.IsNaN(c.Real) || symbol.Kind.IsInteger() &&
			c.Real != math.Trunc(c.Real) {
			err = inexact
		}
	}
	if c.Pos = symbol.Pos; err != nil {
		fail(symbol.Pos, "--set gives %s the value %s, which is not %v", symbol.Name, excerpt.Quote(value), symbol.Kind)
	}
	return c
}
