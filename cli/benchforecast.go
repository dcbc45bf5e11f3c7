package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
)

// forecast makes the suite's forecasts from --machine or, with --probe, from a machine that it first saves beside the
// result file. It returns nil if there are to be none.
func (o *benchOptions) forecast(
	command *cobra.Command, suite bench.Suite, resultFile string,
) (*bench.Forecasts, error) {
	file, plan := o.machineName(), suite.ProbePlan()
	if len(plan.Experiments) == 0 {
		return nil, nil
	}
	if o.probe {
		var err error
		if file, err = o.probeFirst(command, plan, resultFile); err != nil {
			return nil, err
		}
	}
	if file == "" {
		return nil, nil
	}
	source, err := savedMachines(file)
	if err != nil {
		return nil, err
	}
	// Beside cells on sim, any other machine than a probe's is meant for those alone.
	if slices.Contains(o.transports, "sim") {
		if m, _, err := source(results.Cell{}); err != nil || m.Transport == "" {
			return nil, nil //nolint:nilerr // The cells on sim have accepted it.
		}
	}
	forecasts, err := o.harness.Forecast(command.Context(), suite, file, source)
	if err != nil {
		return nil, err
	}
	warn(command, forecasts.Warnings...)
	return forecasts, nil
}

// probeFirst returns the file in which it has saved the machine. A resumed run keeps the one that it had.
func (o *benchOptions) probeFirst(command *cobra.Command, plan bench.ProbePlan, resultFile string) (string, error) {
	if o.resume {
		run, err := results.Read(resultFile)
		if err != nil || run.Header.Saved == nil {
			return "", err
		}
		return run.Header.Saved.File, nil
	}
	file := unusedPath(strings.TrimSuffix(resultFile, ".jsonl")+".machine", ".json")
	fmt.Fprintf(command.ErrOrStderr(), "Probing the machine into %s. It takes about %v.\n", file, plan.Estimate())
	_, err := probeInto(command, o.harness, plan, file, nil)
	return file, err
}

// savedMachines picks each cell's parameters from the file as predict does, so that both make the same forecast.
func savedMachines(file string) (bench.MachineSource, error) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags := machineflags.Register(set)
	return func(cell results.Cell) (*models.Machine, []string, error) {
		request := machineflags.Request{
			P: cell.P, Runner: cell.Runner, Transport: cell.Transport, Model: machineflags.Link, MessagesOnly: true,
		}
		resolved, err := flags.Resolve(request)
		if err != nil {
			// The file may have another transport, which the forecast then names.
			request.Transport = ""
			resolved, err = flags.Resolve(request)
		}
		return resolved.Machine, resolved.Warnings, err
	}, set.Set("machine", file)
}
