package syntax

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gongbench/gong/models/excerpt"
)

// A token's kind is a reserved word in capitals, a symbol, or one of the constants below.
type token struct {
	At
	kind, text string
	// end is just after the token.
	end At
}

const (
	aName    = "a name"
	aNumber  = "a number"
	aLiteral = "a literal"
	theEnd   = "the end of the file"
)

var reserved = strings.Fields(`AND ARRAY BEGIN CASE CHANNEL CONST DIV DO DOWNTO ELSE END FOR FORALL FORK FUNCTION
	GROUPING IF JOIN MOD NOT OF OR PORT PROCEDURE PROGRAM RECORD REPEAT SHL SHR THEN TO TYPE UNTIL VAR WHILE WITH XOR`)

var (
	word    = regexp.MustCompile(`^%?[\pL_][\pL\d_]*`)
	number  = regexp.MustCompile(`^\d+(\.\d+)?([eE][-+]?\d+)?`)
	literal = regexp.MustCompile(`^'([^'\n]|'')*'`)
	symbol  = regexp.MustCompile(`^(:=|<=|>=|<>|\.\.|[-+*/=<>()\[\].,:;^?@])`)
)

func (t token) String() string {
	if t.kind == theEnd {
		return theEnd
	}
	return excerpt.Quote(t.text)
}

// take moves past so many bytes, and returns them.
func (p *parser) take(bytes int) (text string) {
	text, p.rest = p.rest[:bytes], p.rest[bytes:]
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p.at = At{Line: p.at.Line + strings.Count(text, "\n"), Column: utf8.RuneCountInString(text[last:])}
	} else {
		p.at.Column += utf8.RuneCountInString(text)
	}
	return text
}

func (p *parser) takeLine() {
	line, _, _ := strings.Cut(p.rest, "\n")
	p.take(len(line))
}

// next moves to the next token.
func (p *parser) next() {
	p.previous = p.token
	for p.token.kind = ""; p.token.kind == ""; {
		p.take(len(p.rest) - len(strings.TrimLeftFunc(p.rest, unicode.IsSpace)))
		start := p.at
		kind, text := p.scan()
		p.token = token{start, kind, text, p.at}
	}
}

// scan returns no kind for a comment or a mistake.
func (p *parser) scan() (kind, text string) {
	switch {
	case p.rest == "" || p.errors.Full():
		return theEnd, ""
	case strings.HasPrefix(p.rest, "(*"):
		p.comment("(*", "*)")
		return "", ""
	case p.rest[0] == '{':
		p.comment("{", "}")
		return "", ""
	case strings.HasPrefix(p.rest, "//"):
		p.errors.Add(p.at.Pos(), "// starts no comment in Multi-Pascal: write (* this *) or { this }")
		p.takeLine()
		return "", ""
	}
	if text = symbol.FindString(p.rest); text != "" {
		return text, p.take(len(text))
	}
	if text = word.FindString(p.rest); text != "" {
		if kind = strings.ToUpper(text); !slices.Contains(reserved, kind) {
			kind = aName
		}
		return kind, p.take(len(text))
	}
	if text = number.FindString(p.rest); text != "" {
		return aNumber, p.take(len(text))
	}
	if text = literal.FindString(p.rest); text != "" {
		return aLiteral, p.take(len(text))
	}
	p.stray()
	return "", ""
}

func (p *parser) comment(open, closing string) {
	length := strings.Index(p.rest[len(open):], closing)
	if length < 0 {
		p.damage(p.at, "this comment is never closed by %s", closing)
		p.take(len(p.rest))
		p.cutShort = true
		return
	}
	p.take(len(open) + length + len(closing))
}

func (p *parser) stray() {
	switch r, size := utf8.DecodeRuneInString(p.rest); r {
	case '\'':
		p.damage(p.at, "this literal is not closed by a ' on its line")
		p.takeLine()
	case '"', '‘', '’', '“', '”':
		p.damage(p.at, "%c cannot quote a literal: write 'plain single quotes'", r)
		p.take(size)
	default:
		p.damage(p.at, "the character %q has no meaning here", r)
		p.take(size)
	}
}
