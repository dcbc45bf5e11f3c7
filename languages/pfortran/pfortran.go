// Package pfortran compiles PFortran source: Fortran 77 with the operators @ and {}. A compiled program runs on
// runners/pfortran over any transport, or is translated to Fortran with MPI.
package pfortran

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/pfortran/internal/check"
	"github.com/gongbench/gong/languages/pfortran/internal/execute"
	"github.com/gongbench/gong/languages/pfortran/internal/lower"
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/translate"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
	"github.com/gongbench/gong/transport"
)

// Runner names the runner on which the programs run.
const Runner = "pfortran"

type (
	// A Form is a way to lay statements out on lines.
	Form = syntax.Form
	// Options says how to run a program.
	Options = execute.Options
	// A Result is one rank's account of a run.
	Result = execute.Result
)

// The source forms. With Auto the file's text decides.
const (
	Auto  = syntax.Auto
	Fixed = syntax.Fixed
	Free  = syntax.Free
)

// A Program is a compiled source file. Any number of ranks may share it.
type Program struct {
	checked *typed.Program
	lowered func() *execute.Program
}

// Compile checks a program. Its errors begin "FILE:LINE:COLUMN:".
func Compile(s languages.Source, form Form) (*Program, error) {
	file, err := source.New(s.Name, s.Bytes)
	if err != nil {
		return nil, err
	}
	checked, err := check.Program(file, form, s.Set)
	if err != nil {
		return nil, err
	}
	return &Program{checked, sync.OnceValue(func() *execute.Program { return lower.Program(checked) })}, nil
}

// Prepare gives one rank fresh memory. The function that it returns runs the program once, and every rank must call it.
// A run-time error aborts the endpoint: see [Program.Located].
func (p *Program) Prepare(ep transport.Endpoint, console languages.Console, options Options) (run func() Result) {
	return p.lowered().Prepare(ep, console, options).Run
}

// Translate returns the program as one file of free-form Fortran with MPI.
func (p *Program) Translate() string { return translate.Program(p.checked) }

// deadlocks find the line of the first rank that waits for another, or else the first line that is named.
var deadlocks = []*regexp.Regexp{
	regexp.MustCompile(`(?s)deadlock: .*?waits for .*? at line (\d+).*`),
	regexp.MustCompile(`(?s)deadlock: .*? at line (\d+).*`),
}

// Located makes the error of a failed run begin with "FILE:LINE:", if the program caused it.
func (p *Program) Located(err error) error {
	file := p.checked.File
	if err = file.Located(err); err == nil || errors.As(err, new(*source.RunError)) {
		return err
	}
	for _, deadlock := range deadlocks {
		if parts := deadlock.FindStringSubmatch(err.Error()); parts != nil {
			return &source.RunError{Text: fmt.Sprintf("%s:%s: %s", file.Name, parts[1], parts[0])}
		}
	}
	return err
}

// Subject returns the program as a benchmark sees it.
func (p *Program) Subject() languages.Subject {
	subject := languages.Subject{
		Runner: Runner, Integers: map[string]int64{},
		Prepare: func(ep transport.Endpoint, console languages.Console) func() {
			run := p.Prepare(ep, console, Options{})
			return func() { run() }
		},
	}
	// The main program's constants come last, and so win.
	for _, unit := range append(slices.Clone(p.checked.Units), p.checked.Main) {
		for _, symbol := range unit.Symbols {
			if symbol.Class == typed.Constant && symbol.Kind.IsInteger() {
				subject.Integers[strings.ToLower(symbol.Name)] = symbol.Value.(*typed.Const).Int
			}
		}
	}
	return subject
}

// A Unit describes the main program, a subroutine or a function.
type Unit struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	// Communicates says that all ranks must call the unit together.
	Communicates bool `json:"communicates"`
}

// Units lists the program's units, in the order of the file.
func (p *Program) Units() (units []Unit) {
	for _, unit := range p.checked.Units {
		if !typed.IsGenerated(unit.Name) {
			units = append(units, Unit{unit.Name, unit.Pos.Line, unit.Communicates})
		}
	}
	return units
}

var endStatement = regexp.MustCompile(
	`(?im)^[ \t\d]*end[ \t]*(?:(?:program|subroutine|function)\b.*|!.*| {40,}.*)?\s*\z`)

// Recognises reports whether a text ends as a Fortran program does, which tells it from Pascal.
func Recognises(text []byte) bool { return endStatement.Match(text) }
