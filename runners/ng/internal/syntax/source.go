// Package syntax turns Kap²l source text into a tree.
package syntax

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on a program. They keep every later phase quick, and its recursion shallow.
const (
	MaxBytes   = 256 << 10
	maxNesting = 1000
)

// A Pos is a line and a column, both from 1. The zero Pos is nowhere.
type Pos struct{ Line, Column int }

func (p Pos) String() string { return fmt.Sprintf("%d:%d", p.Line, p.Column) }

// A Source is a program's text, with "\n" for its line ends.
type Source struct{ Name, Text string }

// NewSource decodes a file.
func NewSource(name string, file []byte) (*Source, error) {
	if len(file) > MaxBytes {
		return nil, fmt.Errorf("%s: a program may have at most %d KiB", name, MaxBytes>>10)
	}
	text, _, err := transform.Bytes(textunicode.BOMOverride(textunicode.UTF8.NewDecoder()), file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &Source{name, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))}, nil
}

// An Error is a message about a place in a program.
type Error struct {
	Source  *Source
	Pos     Pos
	Message string
}

// Errorf returns an error at a place in the source.
func (s *Source) Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{s, pos, fmt.Sprintf(format, args...)}
}

// Error shows the file, line and column, the message, and the source line with a mark under the column.
func (e *Error) Error() string {
	if e.Pos.Line == 0 {
		return fmt.Sprintf("%s: %s", e.Source.Name, e.Message)
	}
	const context = 60
	line := []rune(strings.Map(printable, strings.Split(e.Source.Text, "\n")[e.Pos.Line-1]))
	column := e.Pos.Column - 1
	from, to := max(0, column-context), min(len(line), column+context)
	return fmt.Sprintf("%s:%v: %s\n    %s\n    %*s", e.Source.Name, e.Pos, e.Message, string(line[from:to]),
		runewidth.StringWidth(string(line[from:column]))+1, "^")
}

func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return ' '
}

// Catch turns a panic with an *Error into the result of the function that defers it. A phase stops at its first error.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		panic(cause)
	}
}
