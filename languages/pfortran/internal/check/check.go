// Package check resolves the names and types of a parsed PFortran program, and finds its compile errors.
package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
	"github.com/gongbench/gong/models/excerpt"
)

// A checker holds what all units share.
type checker struct {
	errors  *source.Errors
	program *typed.Program
	// routines has the subroutines and functions by name.
	routines map[string]*typed.Unit
	commons  map[string]*typed.Common
	// uses are the places where routines are called or passed, which are checked once every unit is.
	uses []use
	// settings replace the values of constants, and constants has the names of all that there are.
	settings    map[string]string
	constants   map[string]bool
	staticBytes int
	dataValues  int
}

// Program parses and checks a file. The settings replace the values of the PARAMETERs that they name, in every unit.
func Program(file *source.File, form syntax.Form, settings map[string]string) (*typed.Program, error) {
	c := &checker{
		errors: &source.Errors{File: file}, program: &typed.Program{File: file},
		routines: map[string]*typed.Unit{}, commons: map[string]*typed.Common{},
		settings: map[string]string{}, constants: map[string]bool{},
	}
	for name, value := range settings {
		c.settings[strings.ToUpper(name)] = value
	}
	units := syntax.Parse(file, form, c.errors)
	if err := c.errors.Err(); err != nil {
		return nil, err
	}
	var scopes []*scope
	for _, u := range units {
		scopes = append(scopes, c.newScope(u))
	}
	for _, s := range scopes {
		s.check()
	}
	if c.program.Main == nil {
		c.errors.Add(source.Pos{Line: 1, Column: 1}, "this file has no main program")
	}
	if len(c.errors.List) == 0 {
		c.checkUses()
	}
	if err := cmp.Or(c.errors.Err(), c.unusedSetting()); err != nil {
		return nil, err
	}
	return c.program, nil
}

func (c *checker) unusedSetting() error {
	for _, name := range slices.Sorted(maps.Keys(c.settings)) {
		if !c.constants[name] {
			return usage.Errorf("--set %s: %s has no such PARAMETER; it has %s", excerpt.Of(name), c.program.File.Name,
				cmp.Or(excerpt.List(slices.Sorted(maps.Keys(c.constants))), "none"))
		}
	}
	return nil
}

// A failure is the panic that abandons a statement.
type failure source.Diagnostic

func fail(pos source.Pos, format string, args ...any) {
	panic(failure{pos, fmt.Sprintf(format, args...)})
}

// try runs one step of the check, and notes its failure.
func (c *checker) try(step func()) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case failure:
			c.errors.Add(problem.Pos, "%s", problem.Message)
		default:
			panic(problem)
		}
	}()
	step()
}
