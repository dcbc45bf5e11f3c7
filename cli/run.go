package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/results"
)

const defaultProfile = "gong.pprof"

type runOptions struct {
	*app
	runFlags
	format         *formatFlag
	trace, profile string
	detail         bool
}

func (a *app) runCommand() *cobra.Command {
	o := &runOptions{app: a}
	command := &cobra.Command{
		Use:   "run KERNEL",
		Short: "Run one cell, verify it, and print its answer, time and counts",
		Long: "Run one cell, verify it, and print its answer, time and counts.\n\n" +
			"Unless flags say otherwise it runs the kernel's first variant at its default n, on the bsp runner,\n" +
			"with a goroutine rank for each core. Each flag takes one value here; bench takes lists.",
		Example: "  gong run dot --p 4 --n 1e6\n" +
			"  gong run lu --runner pfortran --transport tcp --grid 2x2 --n 1000\n" +
			"  gong run aggregate --runner mpascal --transport sim --topology hypercube --p 64 --n 1",
		ValidArgs: a.kernelNames(),
		RunE:      o.run,
	}
	o.format = addFormatFlag(command)
	command.Flags().BoolVar(&o.detail, "detail", false,
		"list the supersteps on bsp, and the ranks on sim, however many")
	command.Flags().StringVar(&o.trace, "trace", "",
		"record one execution in this `file`, for predict --trace and gong timeline")
	command.Flags().StringVar(&o.profile, "profile", "",
		"save a CPU profile of all ranks in this `file`, for go tool pprof")
	command.Flags().Lookup("profile").NoOptDefVal = defaultProfile
	o.registerCells(command)
	return command
}

func (a *app) kernelNames() []string {
	names := make([]string, len(a.kernels))
	for i, kernel := range a.kernels {
		names[i] = kernel.Name
	}
	return names
}

// kernelIn returns the kernel among the arguments. The flag parser leaves the file of "--profile FILE" there too,
// since that file is optional.
func (o *runOptions) kernelIn(args []string) (string, error) {
	if len(args) == 2 && o.profile == defaultProfile {
		_, notFirst := kernels.Find(o.kernels, args[0])
		_, notSecond := kernels.Find(o.kernels, args[1])
		switch {
		case notSecond != nil:
			args, o.profile = args[:1], args[1]
		case notFirst != nil:
			args, o.profile = args[1:], args[0]
		}
	}
	if len(args) != 1 {
		return "", usage.Errorf("run takes one kernel: choose from %s", joinNames(o.kernelNames()))
	}
	return args[0], nil
}

func (o *runOptions) run(command *cobra.Command, args []string) error {
	kernel, err := o.kernelIn(args)
	if err != nil {
		return err
	}
	e, err := o.experiment(command, strings.ToLower(kernel))
	if err != nil {
		return err
	}
	warn(command, o.warnings...)
	warnOfShortDelays(command, e)
	outcome, err := o.harness.Run(command.Context(), e)
	if err != nil {
		return err
	}
	report, err := newRunReport(e, outcome)
	if err != nil {
		return err
	}
	tables := report.tables(o.statement, o.detail, o.format.name == "csv")
	if err := printAs(command, o.format, report, tables...); err != nil {
		return err
	}
	return o.save(command, e, outcome)
}

func (o *runOptions) experiment(command *cobra.Command, kernel string) (e bench.Experiment, err error) {
	if err := refuseLists(command, "bench takes lists", "variant", "runner", "transport", "p", "n", "seed", "grid",
		"block", "batch", "order", "pace", "topology", "delay", "congestion", "placement"); err != nil {
		return e, err
	}
	selection, err := o.selection()
	if err != nil {
		return e, err
	}
	if size := first(o.sizes); size.kernel != "" && size.kernel != kernel {
		return e, usage.Errorf("--n %s=%d does not apply to %s", size.kernel, size.n, kernel)
	}
	e, err = o.harness.Settle(results.Cell{
		Params: kernels.Params{
			Kernel: kernel, Variant: first(o.variants), Runner: first(o.runners), P: first(o.ps), N: first(o.sizes).n,
			Seed: append(o.seeds, 1)[0], Grid: first(o.grids), Block: first(o.blocks), Batch: first(o.batches),
			Order: first(o.orders), Pace: first(o.paces),
		},
		Transport: first(o.transports), Topology: first(o.topologies), Congestion: first(o.congestion),
		Placement: first(o.placements),
	}, first(o.delays), selection)
	if err != nil {
		return e, err
	}
	e.Options.Trace, e.Options.Profile = o.trace != "", o.profile != ""
	switch {
	case e.Options.Profile && e.Simulated():
		return e, usage.Errorf("--profile does not apply to sim, whose time is virtual: it reports its own split")
	case o.detail && !runners.Named(e.Runner).Supersteps && !e.Simulated():
		return e, usage.Errorf("--detail lists supersteps or simulated ranks: " +
			"it applies to --runner bsp and to --transport sim")
	}
	return e, outfile.Check(o.trace, o.profile)
}

func (o *runOptions) save(command *cobra.Command, e bench.Experiment, outcome bench.Outcome) error {
	if outcome.Trace != nil {
		outcome.Trace.Label, outcome.Trace.Runner = e.String(), e.Runner
		if err := outfile.Write(o.trace, outcome.Trace.Write); err != nil {
			return err
		}
		fmt.Fprintln(command.ErrOrStderr(), "Saved, for gong timeline or: predict --trace", o.trace)
	}
	if outcome.Profile != nil {
		if err := outfile.WriteBytes(o.profile, outcome.Profile); err != nil {
			return err
		}
		fmt.Fprintln(command.ErrOrStderr(), "Saved, for: go tool pprof -top", o.profile)
	}
	return nil
}

// warnOfShortDelays says when timers are too coarse for an injected delay.
func warnOfShortDelays(command *cobra.Command, experiments ...bench.Experiment) {
	const shortest = 200e-6
	for _, e := range experiments {
		if !e.Simulated() && e.Delay > 0 && e.Delay < shortest {
			warn(command, "a --delay below 200us is not kept accurately by a real clock: "+
				"use a longer one, or --transport sim")
			return
		}
	}
}
