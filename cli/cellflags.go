package cli

import (
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/listflag"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/transport/launch"
)

// maxCount bounds p, n and the other counts, so that each is exact as a float64.
const maxCount = 1e15

// cellFlags are the flags that choose cells. Each takes a comma list, which is empty if the flag is not given.
type cellFlags struct {
	kernels, variants, runners, transports []string
	ps, blocks, batches                    []int
	sizes                                  []size
	seeds                                  []uint64
	grids                                  []kernels.Grid
}

// A size is one value of --n: for the named kernel, or for all.
type size struct {
	kernel string
	n      int
}

// register adds the named flags, from kernel, variant, runner, transport, p, n, seed, grid, block and batch.
func (c *cellFlags) register(flags *pflag.FlagSet, names ...string) {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	all.Var(listOf(&c.kernels, parseName), "kernel", "`kernels`, as gong list shows them")
	all.Var(listOf(&c.variants, parseName), "variant", "`variants` of the kernels")
	all.Var(listOf(&c.runners, parseName), "runner",
		"`runners`: "+joinNames(append(runners.Names(), kernels.Sequential)))
	all.Var(listOf(&c.transports, parseName), "transport", "`transports`: "+joinNames(launch.Transports()))
	all.Var(listOf(&c.ps, parseCount), "p", "numbers of `ranks`")
	all.Var(listOf(&c.sizes, parseSize), "n", "problem `sizes`, such as 1000,1e6 or lu=8000,dot=1000000")
	all.Var(listOf(&c.seeds, parseSeed), "seed", "`seeds` of the inputs (default 1)")
	all.Var(listOf(&c.grids, parseGrid), "grid", "LU's grids, as `MxN` (default: the squarest)")
	all.Var(listOf(&c.blocks, parseCount), "block", "LU's panel `widths`; 1 is the textbook algorithm")
	all.Var(listOf(&c.batches, parseCount), "batch", "`items` in each message of a pipeline")
	for _, name := range names {
		flags.AddFlag(all.Lookup(name))
	}
}

// sizesOf returns the values of --n for a kernel: those that name it, or else those that name none.
func (c *cellFlags) sizesOf(kernel string) []int {
	var named, general []int
	for _, s := range c.sizes {
		switch s.kernel {
		case kernel:
			named = append(named, s.n)
		case "":
			general = append(general, s.n)
		}
	}
	if named != nil {
		return named
	}
	return general
}

func listOf[T comparable](values *[]T, parse func(string) (T, error)) *listflag.Value[T] {
	return listflag.Of(values, parse)
}

func parseName(text string) (string, error) {
	if text == "" {
		return "", usage.Errorf("a name is missing")
	}
	return strings.ToLower(text), nil
}

func parseCount(text string) (int, error) {
	count, err := strconv.ParseFloat(text, 64)
	if err != nil || count != math.Trunc(count) || count < 1 || count > maxCount {
		return 0, usage.Errorf("%s is not a whole number from 1 to %g", excerpt.Quote(text), maxCount)
	}
	return int(count), nil
}

func parseSize(text string) (s size, err error) {
	if kernel, n, named := strings.Cut(text, "="); named {
		s.kernel, text = strings.ToLower(kernel), n
	}
	s.n, err = parseCount(text)
	return s, err
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, usage.Errorf("%s is not a whole number from 0 to 2^64-1", excerpt.Quote(text))
	}
	return seed, nil
}

func parseGrid(text string) (grid kernels.Grid, err error) {
	err = grid.UnmarshalText([]byte(text))
	return grid, err
}
