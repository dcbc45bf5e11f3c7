// Package format is Fortran's formatted and list-directed input and output. It follows gfortran where the standard
// leaves a choice.
package format

import (
	"fmt"
	"strings"

	"github.com/gongbench/gong/models/excerpt"
)

// A Format is a parsed format specification.
type Format struct {
	edits []edit
	// reversion is the index from which the edits repeat when items remain.
	reversion int
}

// An edit is one edit descriptor. A group is a "(" and a ")" around its edits, and a string has the code "'".
type edit struct {
	code   string
	repeat int
	// The w, d and e of Ew.dEe, or absent. The number of X, T and P is a width.
	width, digits, exponent int
	text                    string
}

const (
	absent = -1
	// maxNumber bounds widths, positions and repeat counts.
	maxNumber = 1 << 20
	maxDepth  = 50
)

var dataCodes = []string{"ES", "I", "F", "E", "D", "G", "L", "A"}

// A SyntaxError is a fault at an offset in a format's text.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

type parser struct {
	text string
	at   int
	err  *SyntaxError
}

// Parse parses a format. It ignores what follows the closing parenthesis.
func Parse(text string) (*Format, *SyntaxError) {
	p, f := &parser{text: text}, new(Format)
	if !p.accept("(") {
		p.fail("a format must start with a parenthesis")
	}
	for depth := 1; p.err == nil; {
		if p.accept(",") {
			continue
		}
		e := p.edit()
		switch e.code {
		case "(":
			if depth++; depth == 2 {
				f.reversion = len(f.edits)
			} else if depth > maxDepth {
				p.fail("the format's groups are nested more than %d deep, which is the limit", maxDepth)
			}
		case ")":
			if depth--; depth == 0 && p.err == nil {
				return f, nil
			}
		}
		f.edits = append(f.edits, e)
	}
	return nil, p.err
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = &SyntaxError{min(p.at, len(p.text)), fmt.Sprintf(format, args...)}
	}
}

func (p *parser) peek() byte {
	for p.at < len(p.text) && (p.text[p.at] == ' ' || p.text[p.at] == '\t') {
		p.at++
	}
	if p.at == len(p.text) {
		return 0
	}
	return p.text[p.at]
}

func (p *parser) accept(code string) bool {
	p.peek()
	if end := p.at + len(code); end <= len(p.text) && strings.EqualFold(p.text[p.at:end], code) {
		p.at = end
		return true
	}
	return false
}

func (p *parser) acceptAny(codes ...string) string {
	for _, code := range codes {
		if p.accept(code) {
			return code
		}
	}
	return ""
}

func (p *parser) number() int {
	n := absent
	for ; isDigit(p.peek()); p.at++ {
		if n = 10*max(n, 0) + int(p.peek()-'0'); n > maxNumber {
			p.fail("a number in a format may be at most %d", maxNumber)
			return 1
		}
	}
	return n
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (p *parser) edit() edit {
	sign := p.acceptAny("-", "+")
	count := p.number()
	e := edit{repeat: max(count, 1), width: absent, digits: absent, exponent: absent}
	if count != absent && p.accept("P") {
		if e.code, e.repeat, e.width = "P", 1, count; sign == "-" {
			e.width = -count
		}
		return e
	}
	if sign != "" || count == 0 {
		p.fail("a repeat count must be a positive number")
	}
	if e.code = p.acceptAny(dataCodes...); e.code != "" {
		p.sizes(&e)
		return e
	}
	switch e.code = p.acceptAny("(", "/", "X"); {
	case e.code == "X":
		e.code, e.repeat, e.width = "TR", 1, e.repeat
	case e.code != "":
	case count != absent && p.accept("H"):
		p.at--
		p.fail("Hollerith text is not supported: write it in quotes")
	case count != absent:
		p.fail("expected an edit descriptor or a group after the repeat count")
	default:
		p.unrepeated(&e)
	}
	return e
}

func (p *parser) unrepeated(e *edit) {
	switch e.code = p.acceptAny(")", ":", "$", "SP", "SS", "S", "BN", "BZ", "TL", "TR", "T", "'", `"`); e.code {
	case "T", "TL", "TR":
		if e.width = p.number(); e.width < 1 {
			p.fail("%s needs a positive number, as in %[1]s10", e.code)
		}
	case "'", `"`:
		e.code, e.text = "'", p.quoted(e.code)
	case "":
		if p.peek() == 0 {
			p.fail("the format has no closing parenthesis")
		}
		p.fail("%s does not start with an edit descriptor", excerpt.Quote(p.text[p.at:]))
	}
}

func (p *parser) quoted(quote string) (text string) {
	for {
		part, rest, closed := strings.Cut(p.text[p.at:], quote)
		if !closed {
			p.fail("a string in the format has no closing quote")
			return text
		}
		if text, p.at = text+part, p.at+len(part)+1; !strings.HasPrefix(rest, quote) {
			return text
		}
		text, p.at = text+quote, p.at+1
	}
}

func (p *parser) sizes(e *edit) {
	e.width = p.number()
	if e.width == absent && e.code != "A" || e.width == 0 && e.code != "I" && e.code != "F" {
		p.fail("%s needs a width, as in %[1]s12", e.code)
	}
	if e.code == "A" || e.code == "L" {
		return
	}
	dot := p.accept(".")
	if dot {
		e.digits = p.number()
	}
	if e.digits == absent && (dot || e.code != "I") {
		p.fail("%s needs a number of digits, as in %[1]s12.4", e.code)
	}
	if (e.code == "E" || e.code == "ES" || e.code == "G") && p.accept("E") {
		if e.exponent = p.number(); e.exponent < 1 {
			p.fail("expected the number of digits in the exponent")
		}
	}
}
