package check

import (
	"math"
	"strings"

	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
)

// An Object is what a name stands for: a *Constant, *Type, *Variable, *OpenField, *Unit or Builtin.
type Object interface{ noun() string }

// A Constant has its value in the field that suits its type. A pointer is NIL.
type Constant struct {
	Type *Type
	Int  int64
	Real float64
	Text string
}

// A Role says how a variable came to be.
type Role uint8

// The roles.
const (
	// Plain is a declared variable, a value parameter or a function's result.
	Plain Role = iota
	VarParam
	// Index is a child's copy of the index of its FORALL.
	Index
	// Opened is the record of a WITH.
	Opened
)

// A Variable is anything that has a place in memory.
type Variable struct {
	Name  string
	Type  *Type
	Role  Role
	Owner *Unit
	// Root is the variable of which an opened record is a part, or nil if a pointer leads to it.
	Root *Variable
	// Ported says that a PORT may name it, or a part of it.
	Ported bool

	// remote says that a reference may lead to another processor, and looping that a FOR is counting with it.
	remote, looping bool
	// child is the child statement within which it is declared, or nil.
	child *Unit
}

// An OpenField is a field of a record that a WITH has opened.
type OpenField struct {
	Record *Variable
	Field  *Field
}

// A Unit is code with a frame: the main program, a routine, a child statement, or a block that creates processes.
type Unit struct {
	Name string
	// Outer is nil for the main program.
	Outer          *Unit
	Params, Locals []*Variable
	Result         *Variable
	// Body and Routines are those of the main program and of a routine.
	Body     *syntax.Compound
	Routines []*Unit
	// Creates says that there is a FORK or a FORALL in it, or in a unit inside it.
	Creates bool
	// Concurrent says that a process other than main may run it.
	Concurrent bool
	// InFunction says that it is a function, or that one may call it.
	InFunction bool

	callees []*Unit
	bytes   int
}

// A Builtin is a standard procedure or function, by its name in capitals.
type Builtin string

func (*Constant) noun() string  { return "a constant" }
func (*Type) noun() string      { return "a type" }
func (*Variable) noun() string  { return "a variable" }
func (*OpenField) noun() string { return "a field" }

func (u *Unit) noun() string {
	if u.Result == nil {
		return "a procedure"
	}
	return "a function"
}

func (b Builtin) noun() string {
	if _, isFunction := functions[b]; isFunction {
		return "a standard function"
	}
	return "a standard procedure"
}

type scope struct {
	outer   *scope
	objects map[string]Object
}

func (s *scope) find(key string) Object {
	for ; s != nil; s = s.outer {
		if object := s.objects[key]; object != nil {
			return object
		}
	}
	return nil
}

func universe() *scope {
	objects := map[string]Object{
		"integer": integerType, "real": realType, "boolean": booleanType, "char": charType, "spinlock": lockType,
		"true": &Constant{Type: booleanType, Int: 1}, "false": &Constant{Type: booleanType},
		"nil": &Constant{Type: nilType}, "maxint": &Constant{Type: integerType, Int: math.MaxInt64},
	}
	for name := range functions {
		objects[strings.ToLower(string(name))] = name
	}
	for _, name := range procedures {
		objects[strings.ToLower(string(name))] = name
	}
	return &scope{objects: objects}
}
