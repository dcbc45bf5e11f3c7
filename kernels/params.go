package kernels

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/runners/bsp"
)

// Params is everything that a kernel's program depends on. A setting that the kernel does not take is zero.
type Params struct {
	Kernel  string `json:"kernel"`
	Variant string `json:"variant"`
	Runner  string `json:"runner"`
	P       int    `json:"p"`
	N       int    `json:"n"`
	Seed    uint64 `json:"seed"`
	Grid    Grid   `json:"grid,omitzero"`
	Block   int    `json:"block,omitempty"`
	Batch   int    `json:"batch,omitempty"`
	// Order is NaiveOrder, or empty for the Latin square. Pace is in bytes a second. Both are for the bsp runner.
	Order string  `json:"order,omitempty"`
	Pace  float64 `json:"pace,omitempty"`
}

// NaiveOrder is the Order in which every rank sends to rank 0 first.
const NaiveOrder = "naive"

// bspConfig returns the configuration with which a program starts the bsp runner.
func (p Params) bspConfig() bsp.Config {
	return bsp.Config{Naive: p.Order == NaiveOrder, Seed: p.Seed, Pace: p.Pace}
}

// A Grid arranges the ranks in rows and columns. It is written "MxN".
type Grid struct{ Rows, Columns int }

// SquarestGrid returns the grid of p ranks that is closest to a square and has no more rows than columns.
func SquarestGrid(p int) Grid {
	rows := 1
	for m := 2; m*m <= p; m++ {
		if p%m == 0 {
			rows = m
		}
	}
	return Grid{rows, p / rows}
}

func (g Grid) String() string { return fmt.Sprintf("%dx%d", g.Rows, g.Columns) }

// MarshalText implements encoding.TextMarshaler.
func (g Grid) MarshalText() ([]byte, error) { return []byte(g.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (g *Grid) UnmarshalText(text []byte) error {
	left, right, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(string(text)), "x")
	rows, rowsErr := strconv.ParseInt(left, 10, 32)
	columns, columnsErr := strconv.ParseInt(right, 10, 32)
	if rowsErr != nil || columnsErr != nil || rows < 1 || columns < 1 {
		return usage.Errorf("the grid %q is not rows x columns, such as 2x4", text)
	}
	*g = Grid{int(rows), int(columns)}
	return nil
}

// Find returns the kernel with the name.
func Find(list []Kernel, name string) (Kernel, error) {
	names := make([]string, len(list))
	for i, kernel := range list {
		if strings.EqualFold(kernel.Name, name) {
			return kernel, nil
		}
		names[i] = kernel.Name
	}
	return Kernel{}, usage.Errorf("unknown kernel %q: choose from %s", name, strings.Join(names, ", "))
}

// Program returns the kernel's program for the runner. Its Variants is never empty.
func (k Kernel) Program(runner string) (Program, error) {
	var runners []string
	for _, program := range k.Programs {
		if program.Runner == runner {
			if program.Variants == nil {
				program.Variants = k.AllVariants()
			}
			return program, nil
		}
		runners = append(runners, program.Runner)
	}
	return Program{}, usage.Errorf("%s has no runner %q: choose from %s", k.Name, runner, strings.Join(runners, ", "))
}

// AllVariants returns the kernel's variants, or "default" if it names none.
func (k Kernel) AllVariants() []string {
	if len(k.Variants) == 0 {
		return []string{"default"}
	}
	return k.Variants
}

// NamedVariants returns AllVariants, followed by those that some program runs on request.
func (k Kernel) NamedVariants() []string {
	names := slices.Clone(k.AllVariants())
	for _, program := range k.Programs {
		for _, variant := range program.OnRequest {
			if !slices.Contains(names, variant) {
				names = append(names, variant)
			}
		}
	}
	return names
}

// Offers reports whether a program from Kernel.Program runs the variant, if only on request.
func (p Program) Offers(variant string) bool {
	return slices.Contains(p.Variants, variant) || slices.Contains(p.OnRequest, variant)
}

// Takes reports whether the kernel has the setting: "grid", "block" or "batch".
func (k Kernel) Takes(setting string) bool { return slices.Contains(k.Settings, setting) }

// Settle checks params, which name a runner, p and n, and fills in the defaults. It is the one rule of all commands.
func (k Kernel) Settle(params Params) (Params, error) {
	program, err := k.Program(params.Runner)
	if err != nil {
		return params, err
	}
	params.Kernel = k.Name
	params.Variant = cmp.Or(params.Variant, program.Variants[0])
	if err := k.refuse(program, params); err != nil {
		return params, err
	}
	for _, defaults := range []func(Params) (Params, error){program.Defaults, k.Defaults} {
		if defaults == nil {
			continue
		}
		if params, err = defaults(params); err != nil {
			return params, usage.Errorf("%s on %s: %w", k.Name, params.Runner, err)
		}
	}
	if k.Takes("grid") && params.Grid == (Grid{}) {
		params.Grid = SquarestGrid(params.P)
	}
	return params, nil
}

func (k Kernel) refuse(program Program, params Params) error {
	switch {
	case params.P < 1:
		return usage.Errorf("p is %d: it must be at least 1", params.P)
	case params.N < 1:
		return usage.Errorf("n is %d: it must be at least 1", params.N)
	case params.Runner == Sequential && params.P != 1:
		return usage.Errorf("the sequential baseline runs at p = 1 only")
	case !slices.Contains(k.NamedVariants(), params.Variant):
		return usage.Errorf("%s has no variant %q: choose from %s", k.Name, params.Variant,
			strings.Join(k.NamedVariants(), ", "))
	case !program.Offers(params.Variant):
		return usage.Errorf("%s has no variant %s on %s: %s", k.Name, params.Variant, params.Runner, program.Gap)
	case params.Block < 0 || params.Batch < 0:
		return usage.Errorf("the block and the batch must be at least 1")
	case params.Block != 0 && !k.Takes("block"):
		return usage.Errorf("--block does not apply to %s", k.Name)
	case params.Batch != 0 && !k.Takes("batch"):
		return usage.Errorf("--batch does not apply to %s", k.Name)
	case params.Runner != "bsp" && (params.Order != "" || params.Pace != 0):
		return usage.Errorf("--order and --pace apply to the bsp runner only")
	case params.Grid == Grid{}:
		return nil
	case !k.Takes("grid"):
		return usage.Errorf("--grid does not apply to %s", k.Name)
	case params.Grid.Rows*params.Grid.Columns != params.P:
		return usage.Errorf("the grid %v has %d ranks, but p is %d", params.Grid, params.Grid.Rows*params.Grid.Columns, params.P)
	}
	return nil
}
