package syntax

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	// A fixedToken is a keyword or a symbol.
	fixedToken
)

type token struct {
	kind tokenKind
	// text is as typed, and key is the same in lower case.
	text, key string
	pos       Pos
}

func (t token) String() string {
	if t.kind == endToken {
		return "the end of the program"
	}
	return strconv.Quote(t.text)
}

var (
	keywords = []string{"let", "rec", "in", "if", "then", "else", "fi", "or", "and", "not", "mod", "true", "false"}
	lexemes  = []struct {
		kind    tokenKind
		pattern *regexp.Regexp
	}{
		{nameToken, regexp.MustCompile(`^[\pL_][\pL\pM\pN_]*`)},
		{numberToken, regexp.MustCompile(`^[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?`)},
		{fixedToken, regexp.MustCompile(`^(\|\||‖|<>|<=|>=|[-+*/:=<>(),@\[\]])`)},
	}
)

// foreignSymbols are what other languages write. None can occur in a program, and a longer one comes first.
var foreignSymbols = []struct{ symbol, hint string }{
	{"==", `compare with "="`}, {"!=", `write "<>"`}, {"/=", `write "<>"`}, {"≠", `write "<>"`},
	{"=<", `write "<="`}, {"≤", `write "<="`}, {"=>", `write ">="`}, {"≥", `write ">="`},
	{"&&", `write "and"`}, {"!", `write "not"`}, {"%", `write "mod"`}, {":=", `define a name with "Let x = ... in"`},
	{"::", `put an element before a stream with ":"`}, {";", `join definitions with "in"`},
	{"//", `a comment starts with "--"`}, {"/*", `a comment starts with "--"`}, {"#", `a comment starts with "--"`},
}

type scanner struct {
	source *Source
	rest   string
	pos    Pos
}

func (s *scanner) next() token {
	end := s.pos
	s.skipBlanks()
	if s.rest == "" {
		return token{pos: end}
	}
	for _, foreign := range foreignSymbols {
		if strings.HasPrefix(s.rest, foreign.symbol) {
			panic(s.source.Errorf(s.pos, "Kap²l has no %q: %s", foreign.symbol, foreign.hint))
		}
	}
	for _, lexeme := range lexemes {
		text := lexeme.pattern.FindString(s.rest)
		if text == "" {
			continue
		}
		t := token{lexeme.kind, text, strings.ToLower(text), s.pos}
		if text == "‖" {
			t.key = "||"
		}
		if slices.Contains(keywords, t.key) {
			t.kind = fixedToken
		}
		s.advance(len(text))
		return t
	}
	r, _ := utf8.DecodeRuneInString(s.rest)
	if r == utf8.RuneError || r == 0 {
		panic(s.source.Errorf(s.pos, "this is not UTF-8 text: save the file as UTF-8"))
	}
	panic(s.source.Errorf(s.pos, "unexpected character %q", r))
}

func (s *scanner) skipBlanks() {
	for {
		s.advance(len(s.rest) - len(strings.TrimLeftFunc(s.rest, unicode.IsSpace)))
		if !strings.HasPrefix(s.rest, "--") {
			return
		}
		comment, _, _ := strings.Cut(s.rest, "\n")
		s.advance(len(comment))
	}
}

func (s *scanner) advance(bytes int) {
	for _, r := range s.rest[:bytes] {
		s.pos.Column++
		if r == '\n' {
			s.pos = Pos{s.pos.Line + 1, 1}
		}
	}
	s.rest = s.rest[bytes:]
}
