package check

import (
	"slices"

	"github.com/gongbench/gong/languages/pfortran/internal/format"
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
)

// labels knows where a unit's labels stand, and which are jumped to.
type labels struct {
	defined map[int]definition
	used    map[int]bool
	// blocks has the first statement of each block around the current one.
	blocks []syntax.Stmt
}

type definition struct {
	line int
	// block is the first statement of the label's block, or nil in the unit's own.
	block  syntax.Stmt
	format *syntax.Format
}

func (s *scope) findLabels(body []syntax.Stmt, block syntax.Stmt) {
	if s.defined == nil {
		s.defined, s.used = map[int]definition{}, map[int]bool{}
	}
	inner := func(body []syntax.Stmt) {
		if len(body) > 0 {
			s.findLabels(body, body[0])
		}
	}
	for _, statement := range body {
		switch statement := statement.(type) {
		case *syntax.Target:
			s.define(statement.Number, statement, definition{block: block})
		case *syntax.Format:
			s.define(statement.Label, statement, definition{format: statement})
			if _, err := format.Parse(statement.Text); err != nil {
				s.errors.Add(statement.Positions[err.Offset], "%v", err)
			}
		case *syntax.If:
			inner(statement.Then)
			inner(statement.Else)
		case *syntax.Do:
			inner(statement.Body)
		case *syntax.Branch:
			for _, label := range statement.Labels {
				s.used[label.Number] = true
			}
		case *syntax.IO:
			for _, specifier := range statement.Specifiers {
				if specifier.Name == "END" || specifier.Name == "ERR" {
					s.try(func() { s.used[s.labelIn(specifier).Number] = true })
				}
			}
		}
	}
}

func (s *scope) define(number int, at syntax.Stmt, d definition) {
	if earlier, taken := s.defined[number]; taken {
		s.errors.Add(at.Start(), "the label %d is on line %d already", number, earlier.line)
		return
	}
	d.line = at.Start().Line
	s.defined[number] = d
}

func (s *scope) labelIn(specifier syntax.Specifier) syntax.Label {
	literal, ok := specifier.Value.(*syntax.Literal)
	if !ok || literal.Kind != syntax.IntegerLiteral {
		fail(specifier.Value.Start(), "%s= needs a label", specifier.Name)
	}
	return syntax.Label{Node: literal.Node, Number: int(s.literal(literal).Int)}
}

func (s *scope) definitionOf(label syntax.Label) definition {
	d, found := s.defined[label.Number]
	if !found {
		fail(label.Pos, "no executable statement or FORMAT of this unit has the label %d", label.Number)
	}
	return d
}

func (s *scope) jumpTo(label syntax.Label) int {
	switch d := s.definitionOf(label); {
	case d.format != nil:
		fail(label.Pos, "the label %d is that of a FORMAT, and cannot be jumped to", label.Number)
	case d.block != nil && !slices.Contains(s.blocks, d.block):
		fail(label.Pos, "the label %d, on line %d, is inside a DO or IF that this statement is outside", label.Number,
			d.line)
	}
	return label.Number
}
