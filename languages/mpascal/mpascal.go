// Package mpascal compiles and runs programs in Lester's Multi-Pascal. docs/multi-pascal.md describes the language.
package mpascal

import (
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/mpascal/internal/check"
	"github.com/gongbench/gong/languages/mpascal/internal/lower"
	"github.com/gongbench/gong/languages/mpascal/internal/machine"
	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

// Runner names the runner on which the programs run.
const Runner = "mpascal"

type (
	// Settings says how to run a program.
	Settings = machine.Settings
	// An Account is what one processor has to say of a run.
	Account = machine.Account
)

// A Program has been checked, and may be run any number of times.
type Program struct {
	// Topology and Processors are those of its ARCHITECTURE.
	Topology   models.Topology
	Processors int
	// Sequential says that it has no FORK and no FORALL.
	Sequential bool

	file    *source.File
	checked *check.Program
}

// Compile checks a program. Its error lists the mistakes, each with its line and a caret.
func Compile(text languages.Source) (*Program, error) {
	file, err := source.New(text.Name, text.Bytes)
	if err != nil {
		return nil, err
	}
	mistakes := &source.Errors{File: file}
	tree := syntax.Parse(mistakes)
	if tree == nil {
		return nil, mistakes.Err()
	}
	checked, err := check.Check(tree, text.Set, mistakes)
	if err != nil {
		return nil, err
	}
	return &Program{checked.Topology, checked.Processors, !checked.Main.Creates, file, checked}, nil
}

// Prepare is called on every rank, and gives the program fresh memory. The function that it returns runs it once.
func (p *Program) Prepare(ep transport.Endpoint, settings Settings, console languages.Console) (run func() Account) {
	lowered := func() *machine.Program { return lower.Lower(p.checked, settings) }
	return machine.Prepare(ep, p.file.Name, lowered, settings, console)
}

// Subject compiles a program for a benchmark, with the memory of its own ARCHITECTURE.
func Subject(text languages.Source) (languages.Subject, error) {
	p, err := Compile(text)
	if err != nil {
		return languages.Subject{}, err
	}
	return languages.Subject{
		Runner: Runner, Topology: p.Topology, Processors: p.Processors,
		Integers: p.checked.Integers, ReadsClock: p.checked.ReadsClock,
		Prepare: func(ep transport.Endpoint, console languages.Console) func() {
			run := p.Prepare(ep, Settings{Shared: p.Topology == models.Shared}, console)
			return func() { run() }
		},
	}, nil
}
