// Package program makes a kernel of a source program, so that bench sweeps it like any other.
package program

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/transport"
)

// maxVariants is the most combinations of constants in one sweep.
const maxVariants = 1000

// A Spec is a program with the values to sweep. It travels to the workers as JSON.
type Spec struct {
	Name  string
	Bytes []byte
	// Input is the standard input of every run.
	Input []byte
	// Set lists the values of constants. The constant n becomes the kernel's n, and each combination of the others'
	// values a variant.
	Set map[string][]string
}

// A Sweep is a program as a kernel.
type Sweep struct {
	Kernel kernels.Kernel
	// Runner is the kernel's only one.
	Runner string
	// Sizes lists the values of the constant n, or is nil if Set has none.
	Sizes []int
	// Topology is the one that the program declares, or empty. A program on shared memory runs in one process only.
	// On any other topology it also declares p, and its cells have that p, whatever they ask for.
	Topology models.Topology
}

// A sweeper compiles a program once for each cell.
type sweeper struct {
	Spec
	language language
	// variants has the constants of each variant.
	variants map[string]map[string]string
	hasSize  bool
	cells    sync.Map
}

// A cell is the program with one value for each constant, on so many ranks.
type cell struct {
	subject   func() (languages.Subject, error)
	reference func() (expectation, error)
}

// Load compiles the program, and returns its kernel. Every worker calls it with the same Spec.
func Load(spec Spec) (Sweep, error) {
	s := &sweeper{Spec: spec, language: languageOf(spec)}
	plain, err := s.language.compile(languages.Source{Name: spec.Name, Bytes: spec.Bytes})
	if err != nil {
		return Sweep{}, err
	}
	sweep := Sweep{Runner: plain.Runner, Topology: plain.Topology}
	size := plain.Integers["n"]
	s.hasSize = size >= 1
	lists := map[string][]string{}
	for name, values := range spec.Set {
		lists[strings.ToLower(name)] = append(lists[strings.ToLower(name)], values...)
	}
	if s.hasSize {
		if sweep.Sizes, err = sizes(lists["n"]); err != nil {
			return Sweep{}, err
		}
		delete(lists, "n")
	}
	names, err := s.combine(lists)
	if err != nil {
		return Sweep{}, err
	}
	sweep.Kernel = kernels.Kernel{
		Name: strings.ToLower(filepath.Base(spec.Name)), Summary: "the source program " + spec.Name,
		Variants: names, Sizes: kernels.Sizes{Default: max(1, int(size))}, Defaults: s.settle,
		Steps:    []kernels.Prober{s.language.step()},
		Programs: []kernels.Program{{Runner: plain.Runner, Run: s.run}},
	}
	// A constant that does not exist, or a value that does not compile, is refused before anything runs.
	for _, variant := range names {
		for _, n := range append([]int{sweep.Kernel.Sizes.Default}, sweep.Sizes...)[min(1, len(sweep.Sizes)):] {
			if _, err := s.cell(kernels.Params{Variant: variant, N: n}).subject(); err != nil {
				return Sweep{}, err
			}
		}
	}
	return sweep, nil
}

func sizes(values []string) (ns []int, err error) {
	for _, value := range values {
		n, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
		if err != nil || n < 1 || n != float64(int(n)) {
			return nil, usage.Errorf("--set n=%s: n must be a whole number of at least 1", excerpt.Of(value))
		}
		ns = append(ns, int(n))
	}
	return ns, nil
}

// combine makes a variant of each combination of the constants' values, and returns their names in order.
func (s *sweeper) combine(lists map[string][]string) ([]string, error) {
	names := []string{""}
	s.variants = map[string]map[string]string{"": {}}
	for _, constant := range slices.Sorted(maps.Keys(lists)) {
		if len(names)*len(lists[constant]) > maxVariants {
			return nil, usage.Errorf("--set makes more than %d combinations: give shorter lists", maxVariants)
		}
		var longer []string
		for _, name := range names {
			for _, value := range lists[constant] {
				variant := strings.TrimSpace(name + " " + constant + "=" + strings.TrimSpace(value))
				if s.variants[variant] == nil {
					s.variants[variant], longer = maps.Clone(s.variants[name]), append(longer, variant)
					s.variants[variant][constant] = strings.TrimSpace(value)
				}
			}
		}
		names = longer
	}
	if len(lists) == 0 {
		s.variants["default"], names = s.variants[""], []string{"default"}
	}
	return names, nil
}

func (s *sweeper) cell(params kernels.Params) *cell {
	c := new(cell)
	c.subject = sync.OnceValues(func() (languages.Subject, error) {
		set := maps.Clone(s.variants[params.Variant])
		if s.hasSize {
			set["n"] = strconv.Itoa(params.N)
		}
		return s.language.compile(languages.Source{Name: s.Name, Bytes: s.Bytes, Set: set})
	})
	c.reference = sync.OnceValues(func() (expectation, error) {
		subject, _ := c.subject() // a run has compiled it
		return expect(subject, params.P, s.Input)
	})
	known, _ := s.cells.LoadOrStore(kernels.Params{Variant: params.Variant, N: params.N, P: params.P}, c)
	return known.(*cell)
}

func (s *sweeper) settle(params kernels.Params) (kernels.Params, error) {
	if !s.hasSize && params.N != 1 {
		return params, fmt.Errorf("--n applies only to a program with an integer constant n: use --set")
	}
	subject, err := s.cell(kernels.Params{Variant: params.Variant, N: params.N}).subject()
	if subject.Topology != "" && subject.Topology != models.Shared {
		params.P = subject.Processors
	}
	return params, err
}

func (s *sweeper) run(ep transport.Endpoint, params kernels.Params, region *kernels.Region) kernels.Share {
	c := s.cell(params)
	subject, err := c.subject()
	if err != nil {
		ep.Abort(err)
	}
	printed := &share{cell: c}
	for region.More() {
		printed.Restore()
		stop := sync.OnceFunc(region.Stop)
		run := subject.Prepare(ep, languages.Console{In: bytes.NewReader(s.Input), Out: &printed.output, Done: stop})
		region.Start()
		run()
		stop()
	}
	return printed
}
