package syntax

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/models/excerpt"
)

const (
	maxLabel = 99999
	maxName  = 60
	// maxDepth bounds the nesting of parentheses, and that of blocks.
	maxDepth = 100
)

// A scanner reads one statement. Fortran reserves no word and ignores blanks, so the parser asks for what it expects,
// and there is no stream of tokens.
type scanner struct {
	*statement
	at, depth int
}

// A syntaxError is the panic that abandons a statement.
type syntaxError source.Diagnostic

func (s *scanner) fail(format string, args ...any) { failAt(s.node(), format, args...) }

func failAt(node Node, format string, args ...any) {
	panic(syntaxError{node.Pos, fmt.Sprintf(format, args...)})
}

func (s *scanner) expected(what string) {
	switch {
	case s.done():
		s.fail("expected %s, but the statement ends", what)
	case s.rest() == "&":
		s.fail("a final & continues a line only in free form: mark column 6 of the next line, or use --form free")
	case s.peek() == '@':
		s.fail("misplaced @: it may follow only a variable, an element or a section, in an assignment")
	}
	s.fail("expected %s, but found %s", what, excerpt.Quote(s.rest()))
}

func (s *scanner) node() Node {
	if s.done() {
		last := s.marks[len(s.marks)-1]
		return Node{source.Pos{Line: last.Line, Column: last.Column + 1}}
	}
	return Node{s.marks[s.at].Pos}
}

func (s *scanner) done() bool   { return s.at >= len(s.text) }
func (s *scanner) rest() string { return string(s.text[s.at:]) }
func (s *scanner) peek() byte   { return s.byteAt(s.at) }

func (s *scanner) byteAt(i int) byte {
	if i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

func (s *scanner) sees(text string) bool {
	return len(s.text)-s.at >= len(text) && string(s.text[s.at:s.at+len(text)]) == text
}

func (s *scanner) accept(text string) bool {
	if !s.sees(text) {
		return false
	}
	s.at += len(text)
	return true
}

// acceptAny returns the first of the texts that comes next, or "".
func (s *scanner) acceptAny(texts ...string) string {
	for _, text := range texts {
		if s.accept(text) {
			return text
		}
	}
	return ""
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.expected(strconv.Quote(text))
	}
}

func (s *scanner) expectEnd() {
	if !s.done() {
		s.expected("the end of the statement")
	}
}

func isLetter(c byte) bool   { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isNamePart(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }

func (s *scanner) run(belongs func(byte) bool) string {
	start := s.at
	for belongs(s.peek()) && (s.at == start || !s.marks[s.at].separate) {
		s.at++
	}
	return string(s.text[start:s.at])
}

func (s *scanner) name() *Name {
	if !isLetter(s.peek()) {
		s.expected("a name")
	}
	name := &Name{Node: s.node(), Name: s.run(isNamePart)}
	if len(name.Name) > maxName {
		failAt(name.Node, "this name is longer than the limit of %d characters", maxName)
	}
	return name
}

func (s *scanner) integer() *Literal {
	if !isDigit(s.peek()) {
		s.expected("a number")
	}
	return &Literal{Node: s.node(), Text: s.run(isDigit)}
}

func (s *scanner) labelUse() Label {
	if !isDigit(s.peek()) {
		s.expected("a label")
	}
	digits := s.integer()
	number, err := strconv.Atoi(digits.Text)
	if err != nil || number < 1 || number > maxLabel {
		failAt(digits.Node, "a label is a number from 1 to %d", maxLabel)
	}
	return Label{digits.Node, number}
}

func (s *scanner) quoted() *Literal {
	node, quote := s.node(), s.peek()
	var value strings.Builder
	for s.at++; !s.done(); s.at++ {
		if s.peek() == quote {
			if s.at++; s.peek() != quote {
				break
			}
		}
		value.WriteByte(s.peek())
	}
	return &Literal{Node: node, Kind: StringLiteral, Text: value.String()}
}

// skip returns the index after the character at i, or after the string or brackets that start there.
func (s *scanner) skip(i int) int {
	for depth := 0; i < len(s.text); {
		switch c := s.text[i]; c {
		case '\'', '"':
			for i++; i < len(s.text) && s.text[i] != c; {
				i++
			}
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if i++; depth <= 0 {
			break
		}
	}
	return i
}

// list parses items with commas between them.
func list[T any](s *scanner, item func() T) []T {
	items := []T{item()}
	for s.accept(",") {
		items = append(items, item())
	}
	return items
}

// enclosed parses a list in parentheses, which may be empty.
func enclosed[T any](s *scanner, item func() T) []T {
	if s.expect("("); s.accept(")") {
		return []T{}
	}
	items := list(s, item)
	s.expect(")")
	return items
}
