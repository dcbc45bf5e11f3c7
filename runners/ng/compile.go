// Package ng is the NG-machine runner: a compiler for Kap²l, a lazy language of streams, and the network of
// G-machines that reduces its programs.
//
// [Compile] makes a [Program]. Every rank then makes a [Machine] of it and calls [Machine.Run]. A program's data can
// come from Go, as named [Input] streams and as blocks that a [Primitive] computes.
package ng

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/runners/ng/internal/check"
	"github.com/gongbench/gong/runners/ng/internal/consumers"
	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/gcode"
	"github.com/gongbench/gong/runners/ng/internal/lift"
	"github.com/gongbench/gong/runners/ng/internal/machine"
	"github.com/gongbench/gong/runners/ng/internal/strict"
	"github.com/gongbench/gong/runners/ng/internal/syntax"
)

// MaxSourceBytes is the size of the largest program.
const MaxSourceBytes = syntax.MaxBytes

// A Mode says what becomes of a program's "||" annotations.
type Mode uint8

// The modes.
const (
	// Parallel creates the processes that cannot change the program's result.
	Parallel Mode = iota
	// Sequential creates none.
	Sequential
	// ForceParallel creates them all.
	ForceParallel
)

// Options says how to compile a program, and what it may use beyond the language.
type Options struct {
	Mode       Mode
	Inputs     []Input
	Primitives []Primitive
}

// A Program is compiled G-code, with the inputs and primitives that it was compiled for.
type Program struct {
	*translation
	inputs     []machine.Input
	primitives []machine.Primitive
}

// Compile compiles a program. Its errors show the name, a line and a column, and the source line.
func Compile(name string, text []byte, options Options) (*Program, error) {
	p := &Program{}
	if err := p.compile(name, text, options); err != nil {
		return nil, usage.Errorf("%w", err)
	}
	return p, nil
}

func (p *Program) compile(name string, text []byte, options Options) error {
	host, err := p.declare(options)
	if err != nil {
		return err
	}
	p.translation = lastTranslation.Load()
	if p.translation != nil && p.isOf(name, text, options.Mode, host) {
		return nil
	}
	if p.translation, err = translate(name, text, options.Mode, host); err == nil {
		lastTranslation.Store(p.translation)
	}
	return err
}

// A translation is the part of a program that does not depend on the host's values. It never changes.
type translation struct {
	text   string
	mode   Mode
	source *syntax.Source
	code   *gcode.Program
	result Type
	unused []string
}

// lastTranslation lets the thousands of ranks in one process compile their program once, and share its code.
var lastTranslation atomic.Pointer[translation]

func (t *translation) isOf(name string, text []byte, mode Mode, host core.Host) bool {
	same := func(a, b core.Signature) bool {
		return a.Name == b.Name && a.Result == b.Result && a.Scalar == b.Scalar && slices.Equal(a.Params, b.Params)
	}
	return t.source.Name == name && t.text == string(text) && t.mode == mode &&
		slices.EqualFunc(t.code.Host.Inputs, host.Inputs, same) &&
		slices.EqualFunc(t.code.Host.Primitives, host.Primitives, same)
}

func translate(name string, text []byte, mode Mode, host core.Host) (*translation, error) {
	source, err := syntax.NewSource(name, text)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source)
	if err != nil {
		return nil, err
	}
	program, err := check.Program(source, tree, host)
	if err != nil {
		return nil, err
	}
	lift.Program(program)
	strict.Analyse(program)
	consumers.Count(program)
	for _, process := range program.Processes {
		process.Inline = mode == Sequential || mode == Parallel && (process.Gapped || process.Consumers == 0)
	}
	return &translation{string(text), mode, source, gcode.Generate(program), program.Result, unusedInputs(program)}, nil
}

func (p *Program) declare(options Options) (host core.Host, err error) {
	for _, input := range options.Inputs {
		if slices.ContainsFunc(host.Inputs,
			func(other core.Signature) bool { return strings.EqualFold(other.Name, input.name) }) {
			return host, fmt.Errorf("the input %s is given twice", input.name)
		}
		signature := core.Signature{Name: input.name, Result: Any, Scalar: input.stream.Constant}
		for _, value := range input.stream.Values {
			if signature.Result &= machine.TypeOf(value); signature.Result == 0 {
				return host, fmt.Errorf("the values of the input %s must have one type", input.name)
			}
		}
		host.Inputs, p.inputs = append(host.Inputs, signature), append(p.inputs, input.stream)
	}
	for _, primitive := range options.Primitives {
		if len(primitive.Params) == 0 || primitive.Result == 0 || primitive.Do == nil {
			return host, fmt.Errorf("the primitive %s needs Params, a Result and Do", primitive.Name)
		}
		host.Primitives = append(host.Primitives,
			core.Signature{Name: primitive.Name, Params: slices.Clone(primitive.Params), Result: primitive.Result})
		p.primitives = append(p.primitives, machine.Primitive{Do: primitive.Do, Quick: primitive.Quick})
	}
	return host, nil
}

func unusedInputs(program *core.Program) (names []string) {
	used := map[int]bool{}
	for _, f := range program.Funcs {
		f.Body.Walk(func(e *core.Expr) { used[e.Index] = used[e.Index] || e.Kind == core.Input })
	}
	for i, input := range program.Host.Inputs {
		if !used[i] {
			names = append(names, input.Name)
		}
	}
	return names
}

// UnusedInputs returns the names of the inputs that the program never mentions.
func (p *Program) UnusedInputs() []string { return slices.Clone(p.unused) }

// Type returns the type of the program's stream.
func (p *Program) Type() Type { return p.result }

// GCode returns a listing of the program's instructions.
func (p *Program) GCode() string { return p.code.Listing() }
