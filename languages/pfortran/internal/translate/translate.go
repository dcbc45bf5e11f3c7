// Package translate writes a checked PFortran program as free-form Fortran 2018 with MPI.
package translate

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gongbench/gong/languages/pfortran/internal/typed"
	"github.com/gongbench/gong/models/excerpt"
)

//go:embed fortran/runtime.f90
var runtime string

// A writer builds the translation.
type writer struct {
	program *typed.Program
	lines   []string
	text    strings.Builder
	depth   int
	unit    *typed.Unit
	// terms names the temporary of each term with @ or {}.
	terms map[typed.Expr]string
	// myProc is what that word stands for.
	myProc string
	// flat makes each array in an expression one-dimensional.
	flat bool
}

// Program returns one file that needs only MPI's own module.
func Program(program *typed.Program) string {
	w := &writer{program: program, lines: program.File.Lines(), terms: map[typed.Expr]string{}, myProc: "myproc"}
	w.comment("Translated from %s by gong pfortran translate.", excerpt.Of(filepath.Base(program.File.Name)))
	w.comment("Compile it with mpif90 -O2, and start it with mpirun.")
	w.text.WriteString("\n" + runtime)
	for i, unit := range program.Units {
		w.unit = unit
		w.writeUnit()
		w.writeCommonData(i)
	}
	return w.text.String()
}

const (
	// lineBytes leaves room within the standard's 132 for the indentation and the marks of a continuation.
	lineBytes  = 90
	mostIndent = 15
)

func (w *writer) indentation() string { return strings.Repeat("  ", min(w.depth, mostIndent)) }

func (w *writer) comment(format string, args ...any) {
	w.text.WriteString(w.indentation() + "! " + fmt.Sprintf(format, args...) + "\n")
}

// line writes a statement. With & on both sides, a break may fall anywhere, even within a string.
func (w *writer) line(format string, args ...any) {
	text, start := fmt.Sprintf(format, args...), w.indentation()
	for len(text) > lineBytes {
		cut := strings.LastIndexByte(text[:lineBytes], ' ') + 1
		if cut < lineBytes/2 {
			for cut = lineBytes; cut > 1 && !utf8.RuneStart(text[cut]); {
				cut--
			}
		}
		w.text.WriteString(start + text[:cut] + "&\n")
		text, start = text[cut:], w.indentation()+"    &"
	}
	w.text.WriteString(start + text + "\n")
}

// nest writes a block between its first and last lines. An empty last line is left to the caller.
func (w *writer) nest(first, last string, body func()) {
	w.line("%s", first)
	w.depth++
	body()
	if w.depth--; last != "" {
		w.line("%s", last)
	}
}

// reserved has the intrinsic functions that the translation calls. Fortran would take a variable for them.
var reserved = strings.Fields(`abs acos aint all anint asin atan atan2 char cos cosh dim exp iand ichar ieor index int
	ior ishft len len_trim log log10 max min mod not real reshape shape sign sin sinh size sqrt tan tanh trim`)

// name keeps the program's own name, unless that could be mistaken for one of the translation's.
func name(of string) string {
	lower := strings.ToLower(of)
	switch {
	case typed.IsGenerated(of):
		return "pf0" + lower[1:]
	case slices.Contains(reserved, lower) || lower == "memcpy" || strings.HasSuffix(lower, "_"):
		return lower + "_"
	case strings.HasPrefix(lower, "pf_") || strings.HasPrefix(lower, "pf0") || strings.HasPrefix(lower, "mpi_"):
		return "u_" + lower + "_"
	}
	return lower
}

func joined[T any](items []T, show func(T) string) string {
	var texts []string
	for _, item := range items {
		texts = append(texts, show(item))
	}
	return strings.Join(texts, ", ")
}

func symbolName(s *typed.Symbol) string { return name(s.Name) }
