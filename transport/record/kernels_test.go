package record_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/suite"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestEveryProgramsTraceIsPricedAsSimRanIt(t *testing.T) {
	for _, kernel := range suite.All() {
		for _, program := range kernel.Programs {
			if program.Runner == "sequential" {
				continue
			}
			params, err := kernel.Settle(kernels.Params{Runner: program.Runner, P: 6, N: 40, Seed: 1})
			if err != nil {
				t.Fatal(err)
			}
			for _, options := range []launch.Options{
				{Machine: machineWith(true, 0), Model: "link"}, {Machine: machineWith(false, 2), Model: "link"},
				{Machine: machineWith(false, 0), Model: "bsp"}, {Machine: machineWith(false, 0), Model: "loggp"},
			} {
				options.P, options.Trace, options.Count = params.P, true, true
				seen, err := launch.Run(t.Context(), "sim", options, func(ep transport.Endpoint) {
					if wrong := kernel.Execute(ep, params, 1).Wrong; wrong != "" {
						t.Errorf("%+v under %s: %s", params, options.Model, wrong)
					}
				})
				if err != nil {
					t.Fatal(err)
				}
				priced, err := seen.Trace.Price(t.Context(), options.Machine, options.Model)
				if diff := cmp.Diff(*seen.Simulation, priced); err != nil || diff != "" {
					t.Errorf("%+v under %s: %v\n%s", params, options.Model, err, diff)
				}
				w, h, s := seen.Counts.Supersteps.Totals()
				if bsp := options.Machine.BSP; program.Runner == "bsp" && options.Model == "bsp" && priced.Time != w+h*bsp.G+s*bsp.L {
					t.Errorf("%+v took %v, but was counted as %v + %v g + %v l", params, priced.Time, w, h, s)
				}
			}
		}
	}
}
