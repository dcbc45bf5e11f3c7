package check

import (
	"slices"
	"strings"

	"github.com/gongbench/gong/languages/pfortran/internal/format"
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// specifiers has those that each statement takes, besides UNIT, ERR and IOSTAT.
var specifiers = map[string][]string{
	"READ":  {"FMT", "END"},
	"WRITE": {"FMT", "ADVANCE"},
	"OPEN":  {"FILE", "STATUS", "ACCESS", "FORM", "POSITION", "ACTION"},
	"CLOSE": {"STATUS"},
}

const onlyText = "binary and direct files are not supported: files are sequential text"

func (s *scope) inputOutput(e *syntax.IO) typed.Stmt {
	io, given := &typed.IO{At: typed.At{Pos: e.Pos}, Keyword: e.Keyword}, map[string]bool{}
	s.barred = "an input or output statement"
	allowed := append([]string{"UNIT", "ERR", "IOSTAT"}, specifiers[e.Keyword]...)
	for _, specifier := range e.Specifiers {
		switch name := specifier.Name; {
		case name == "REC" || name == "RECL":
			fail(specifier.Pos, onlyText)
		case !slices.Contains(allowed, name) || given[name]:
			fail(specifier.Pos, "%s takes each of these at most once, and no others: %s", e.Keyword,
				strings.Join(allowed, ", "))
		}
		given[specifier.Name] = true
		s.specifier(io, specifier)
	}
	if !given["UNIT"] {
		fail(e.Pos, "%s needs a unit", e.Keyword)
	}
	if slices.Contains(allowed, "FMT") && !given["FMT"] {
		fail(e.Pos, "%s needs a format or *, since "+onlyText, e.Keyword)
	}
	s.barred = "a list of input or output"
	io.Items = s.items(e.Items, e.Keyword == "READ")
	return io
}

func (s *scope) specifier(io *typed.IO, specifier syntax.Specifier) {
	e, transfers := specifier.Value, io.Keyword == "READ" || io.Keyword == "WRITE"
	if _, star := e.(*syntax.Star); star && transfers && (specifier.Name == "UNIT" || specifier.Name == "FMT") {
		return
	}
	switch specifier.Name {
	case "UNIT":
		if io.Unit = s.scalar(e, "a unit", typed.Integer, typed.Long,
			typed.Character); io.Unit.Info().Kind == typed.Character {
			if io.Unit = s.variable(e); !transfers {
				fail(e.Start(), "the unit of %s must be an INTEGER", io.Keyword)
			}
		}
	case "FMT":
		io.Format = s.formatIn(specifier)
	case "END":
		io.OnEnd = s.jumpTo(s.labelIn(specifier))
	case "ERR":
		io.OnError = s.jumpTo(s.labelIn(specifier))
	case "IOSTAT":
		s.scalar(e, "IOSTAT", typed.Integer)
		io.Status = s.variable(e)
	default:
		value := s.scalar(e, specifier.Name, typed.Character)
		if c, ok := value.(*typed.Const); ok && specifier.Name != "FILE" {
			if slices.Contains([]string{"UNFORMATTED", "BINARY", "DIRECT", "STREAM"},
				strings.ToUpper(strings.TrimSpace(c.Text))) {
				fail(e.Start(), onlyText)
			}
		}
		io.Options = append(io.Options, typed.Option{Name: specifier.Name, Value: value})
	}
}

func (s *scope) formatIn(specifier syntax.Specifier) typed.Expr {
	e := specifier.Value
	if literal, ok := e.(*syntax.Literal); ok && literal.Kind == syntax.IntegerLiteral {
		d := s.definitionOf(s.labelIn(specifier))
		if d.format == nil {
			fail(e.Start(), "the label %s, on line %d, is not that of a FORMAT", literal.Text, d.line)
		}
		return text(d.format.Text)
	}
	value := s.scalar(e, "a format that is no label or *", typed.Character)
	if c, ok := value.(*typed.Const); ok {
		if _, err := format.Parse(c.Text); err != nil {
			pos := e.Start()
			if _, isLiteral := e.(*syntax.Literal); isLiteral {
				pos.Column += 1 + err.Offset
			}
			fail(pos, "%v", err)
		}
	}
	return value
}

func (s *scope) items(list []syntax.Expr, reading bool) (items []typed.Expr) {
	for _, e := range list {
		if loop, ok := e.(*syntax.ImpliedDo); ok {
			items = append(items, s.impliedDo(loop, reading))
			continue
		}
		item := needsExtent(s.expr(e))
		if reading {
			item = s.variable(e)
		}
		items = append(items, item)
	}
	return items
}

func (s *scope) impliedDo(e *syntax.ImpliedDo, reading bool) typed.Expr {
	loop := &typed.Do{At: typed.At{Pos: e.Pos}}
	if s.control(loop, e.Control); !loop.Var.Kind.IsInteger() {
		fail(e.Var.Pos, "the variable of an implied DO must be an INTEGER")
	}
	defer s.within(loop)()
	return &typed.ImpliedDo{Facts: typed.Facts{Pos: e.Pos}, Control: loop, Items: s.items(e.Items, reading)}
}
