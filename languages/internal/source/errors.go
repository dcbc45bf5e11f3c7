package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/gongbench/gong/internal/usage"
)

// MaxErrors is the most errors that are shown for one file.
const MaxErrors = 10

// A Diagnostic is one compile error.
type Diagnostic struct {
	Pos     Pos
	Message string
}

// Errors collects the compile errors of a file.
type Errors struct {
	File *File
	List []Diagnostic
}

// Add notes an error. Only the first on a line is kept, since the others usually follow from it.
func (e *Errors) Add(pos Pos, format string, args ...any) {
	if e.Full() || slices.ContainsFunc(e.List, func(d Diagnostic) bool { return d.Pos.Line == pos.Line }) {
		return
	}
	e.List = append(e.List, Diagnostic{pos, fmt.Sprintf(format, args...)})
}

// Full reports whether further errors would be dropped.
func (e *Errors) Full() bool { return len(e.List) > MaxErrors }

// Err returns nil if there are no errors, and else a usage error that wraps e.
func (e *Errors) Err() error {
	if len(e.List) == 0 {
		return nil
	}
	slices.SortStableFunc(e.List, func(a, b Diagnostic) int { return cmp.Compare(a.Pos.Line, b.Pos.Line) })
	return usage.Errorf("%w", e)
}

// Error gives each error as "FILE:LINE:COLUMN: cause", followed by its line and a caret.
func (e *Errors) Error() string {
	var parts []string
	lines := e.File.Lines()
	for _, d := range e.List[:min(len(e.List), MaxErrors)] {
		parts = append(parts, fmt.Sprintf("%s:%d: %s", e.File.At(d.Pos.Line), d.Pos.Column, d.Message))
		if d.Pos.Line >= 1 && d.Pos.Line <= len(lines) {
			parts = append(parts, excerpt(lines[d.Pos.Line-1], d.Pos.Column))
		}
	}
	if e.Full() {
		parts = append(parts, fmt.Sprintf("%s has more errors: only the first %d are shown", e.File.Name, MaxErrors))
	}
	return strings.Join(parts, "\n")
}

// InSource marks an error whose text begins with a file and a line, and so needs no other prefix.
func (e *Errors) InSource() {}

// excerpt returns the part of a line around a column, and below it a caret.
func excerpt(line string, column int) string {
	const reach, indent = 100, "    "
	text := []rune(line)
	at := min(max(column-1, 0), len(text))
	shown := func(part []rune) string {
		return strings.Map(func(r rune) rune {
			if r < ' ' || r == 0x7f {
				return ' '
			}
			return r
		}, strings.ReplaceAll(string(part), "\t", indent))
	}
	before, after := shown(text[max(0, at-reach):at]), shown(text[at:min(len(text), at+reach)])
	return indent + before + after + "\n" + indent + strings.Repeat(" ", runewidth.StringWidth(before)) + "^"
}

// A RunError ends a running program. Its Text begins "FILE:LINE:".
type RunError struct {
	Text string
	// Preamble is what the error said before that, if it came from a transport.
	Preamble string
}

func (e *RunError) Error() string { return e.Text }

// InSource marks an error whose text begins with a file and a line, and so needs no other prefix.
func (e *RunError) InSource() {}

// Located finds the "FILE:LINE:" of this file in the error of a failed run, and returns a *RunError that begins there.
// The error may have crossed from a worker process as text, behind the launcher's prefixes. Others are unchanged.
func (f *File) Located(err error) error {
	if err == nil {
		return nil
	}
	whole := err.Error()
	for text := whole; ; {
		_, rest, found := strings.Cut(text, f.Name+":")
		if !found {
			return err
		}
		if rest != "" && rest[0] >= '0' && rest[0] <= '9' {
			return &RunError{Text: f.Name + ":" + rest, Preamble: strings.TrimSuffix(whole, f.Name+":"+rest)}
		}
		text = rest
	}
}
