// Package check resolves the names and types of a Multi-Pascal program, and finds which variables may be remote.
package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

// A Program is a syntax tree with its meaning.
type Program struct {
	Main       *Unit
	Topology   models.Topology
	Processors int
	// Integers has the main program's integer constants, by their names in lower case.
	Integers   map[string]int64
	ReadsClock bool

	Objects map[*syntax.Name]Object
	// Types has the type of each expression. That of a channel is the channel's, even where an item is read.
	Types     map[syntax.Expr]*Type
	Constants map[syntax.Expr]*Constant
	Fields    map[*syntax.Select]*Field
	// Units has that of each *syntax.Block that creates processes, and of each *syntax.Create but those of a call.
	Units map[syntax.Stmt]*Unit
	// Locals has the variables of the other blocks, and Opened the record of each WITH.
	Locals map[*syntax.Block][]*Variable
	Opened map[*syntax.With]*Variable
	// PortsAnything says that a PORT names a channel indirectly, so that any might become a port.
	PortsAnything bool
}

type checker struct {
	*Program
	errors *source.Errors
	scope  *scope
	// unit is the innermost one, and child the innermost child statement of the routine, or nil.
	unit, child *Unit
	// set has the constants that are yet to be replaced, and badSetting the first value that would not do.
	set        map[string]string
	badSetting error
	pointers   []forwardPointer
	// started has the units that processes start in.
	started, functions []*Unit
	flows              []flow
}

// Check checks a program. The set replaces the values of its outermost constants.
func Check(tree *syntax.Program, set map[string]string, errors *source.Errors) (*Program, error) {
	main := &Unit{Name: "main", Body: tree.Body}
	c := &checker{errors: errors, scope: universe(), unit: main, set: map[string]string{}, Program: &Program{
		Main: main, Integers: map[string]int64{}, Objects: map[*syntax.Name]Object{}, Types: map[syntax.Expr]*Type{},
		Constants: map[syntax.Expr]*Constant{}, Fields: map[*syntax.Select]*Field{}, Units: map[syntax.Stmt]*Unit{},
		Locals: map[*syntax.Block][]*Variable{}, Opened: map[*syntax.With]*Variable{},
	}}
	for name, value := range set {
		c.set[strings.ToLower(name)] = value
	}
	c.open()
	c.declarations(tree.Decls)
	c.architecture(tree.Topology, tree.Size)
	c.statement(tree.Body)
	switch {
	case c.badSetting != nil:
		return nil, c.badSetting
	case errors.Err() != nil:
		return nil, errors.Err()
	case len(c.set) > 0:
		return nil, usage.Errorf("--set %s applies to nothing: the main program of %s declares no such constant",
			excerpt.Of(slices.Min(slices.Collect(maps.Keys(c.set)))), errors.File.Name)
	}
	spread(c.started, func(u *Unit) *bool { return &u.Concurrent })
	spread(c.functions, func(u *Unit) *bool { return &u.InFunction })
	c.findRemote()
	return c.Program, nil
}

// fail reports a mistake, and returns the type of an expression that has one.
func (c *checker) fail(at syntax.Node, format string, args ...any) *Type {
	c.errors.Add(at.Pos(), format, args...)
	return invalid
}

// open starts a scope, which lasts until the function that it returns is called.
func (c *checker) open() (leave func()) {
	outer := c.scope
	c.scope = &scope{outer, map[string]Object{}}
	return func() { c.scope = outer }
}

// enter starts a unit and its scope.
func (c *checker) enter(unit *Unit) (leave func()) {
	closeScope, child := c.open(), c.child
	unit.Outer, c.unit = c.unit, unit
	return func() {
		closeScope()
		c.unit, c.child = unit.Outer, child
	}
}

func (c *checker) declare(name *syntax.Name, object Object) {
	if earlier := c.scope.objects[name.Key()]; earlier != nil && earlier != Object(undeclared) {
		c.fail(name, "%s is already declared here, as %s", excerpt.Of(name.Text), earlier.noun())
	}
	c.scope.objects[name.Key()], c.Objects[name] = object, object
}

// undeclared stands for a name that has been reported as unknown.
var undeclared = &Constant{Type: invalid}

// foreignNames explains what other Pascals have.
var foreignNames = map[string]string{
	"string": "Multi-Pascal has no strings: use an ARRAY OF CHAR", "text": "Multi-Pascal has no files",
	"longint": "use INTEGER, which has 64 bits", "int64": "use INTEGER, which has 64 bits", "double": "use REAL",
	"self": "the processor's number is %SELF", "myid": "the process's number is %MYID",
}

// resolve returns undeclared for an unknown name, which it reports once in a scope.
func (c *checker) resolve(name *syntax.Name) Object {
	object := c.scope.find(name.Key())
	if object == nil {
		hint := foreignNames[name.Key()]
		if hint != "" {
			hint = ": " + hint
		}
		c.fail(name, "%s is not declared%s", excerpt.Of(name.Text), hint)
		object, c.scope.objects[name.Key()] = undeclared, undeclared
	}
	c.Objects[name] = object
	return object
}

// misused reports a name that is not what its place needs.
func (c *checker) misused(name *syntax.Name, wanted string) *Type {
	if object := c.Objects[name]; object != Object(undeclared) {
		c.fail(name, "%s is %s, not %s", excerpt.Of(name.Text), object.noun(), wanted)
	}
	return invalid
}
