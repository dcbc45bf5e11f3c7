package predict

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/models/formats"
)

// maxObservations bounds the different p, n and settings in a table of timings.
const maxObservations = 2000

// An Observation is a kernel's measured time for settled params, beside its W, H and S.
type Observation struct {
	kernels.Params
	Counts
	Measured float64 `json:"measured"`
}

// Observe counts the kernel at each different row, in order of n and p. Repeated rows give their median, and the
// params give whatever a row lacks.
func Observe(ctx context.Context, k kernels.Kernel, params kernels.Params,
	rows []formats.Timing,
) ([]Observation, error) {
	return observe(rows,
		func(row formats.Timing) (kernels.Params, error) { return settleRow(k, params, row) },
		func(settled kernels.Params) (Counts, error) { return count(ctx, k, settled) })
}

func observe(rows []formats.Timing, settle func(formats.Timing) (kernels.Params, error),
	count func(kernels.Params) (Counts, error),
) ([]Observation, error) {
	var observations []Observation
	times := map[kernels.Params][]float64{}
	for _, row := range rows {
		settled, err := settle(row)
		if err != nil {
			return nil, usage.Errorf("%w", err)
		}
		if times[settled] == nil {
			observations = append(observations, Observation{Params: settled})
		}
		if times[settled] = append(times[settled], row.Time); len(times) > maxObservations {
			return nil, usage.Errorf("the table has more than the limit of %d different p, n and settings",
				maxObservations)
		}
	}
	slices.SortFunc(observations, func(a, b Observation) int {
		return cmp.Or(cmp.Compare(a.N, b.N), cmp.Compare(a.P, b.P),
			cmp.Compare(a.Grid.Rows, b.Grid.Rows), cmp.Compare(a.Block, b.Block))
	})
	for i := range observations {
		o := &observations[i]
		counts, err := count(o.Params)
		if err != nil {
			return nil, err
		}
		o.Counts, o.Measured = counts, fit.Quantile(times[o.Params], 0.5)
	}
	return observations, nil
}

func settleRow(k kernels.Kernel, params kernels.Params, row formats.Timing) (kernels.Params, error) {
	params.P, params.N = row.P, cmp.Or(row.N, params.N)
	if k.Takes("block") {
		params.Block = cmp.Or(row.Block, params.Block)
	}
	if k.Takes("grid") && row.Grid != "" {
		if err := params.Grid.UnmarshalText([]byte(strings.ReplaceAll(row.Grid, " ", ""))); err != nil {
			return params, err
		}
	}
	return Settle(k, params)
}

// count returns the W, H and S of the kernel's BSP program for settled params: from its formula, or else by running it.
func count(ctx context.Context, k kernels.Kernel, params kernels.Params) (Counts, error) {
	if program, err := formulaOf(k, params, "bsp"); err == nil {
		return *countsOf(program.BSP(params)), nil
	}
	seen, err := Target{&models.Machine{Abstract: true, BSP: &models.BSP{}}, "bsp"}.simulate(ctx, k, params)
	if err != nil {
		return Counts{}, err
	}
	return *countsOf(seen.Counts.Supersteps), nil
}
