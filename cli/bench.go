package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/table"
)

const (
	resultsFolder = "gong-results"
	maxSamples    = 10_000
)

type benchOptions struct {
	*app
	runFlags
	format               *formatFlag
	samples              int
	weak, dryRun, resume bool
	out, label           string
}

func (a *app) benchCommand() *cobra.Command {
	o := &benchOptions{app: a}
	command := &cobra.Command{
		Use:   "bench",
		Short: "Measure many cells, and set the predictions beside them",
		Long: "Measure many cells, and set the predictions beside them.\n\n" +
			"With no flags it runs the default suite: every variant on every runner, over goroutines and TCP.\n" +
			"Each cell and network flag takes a comma list, and applies to the cells that it can.",
		Example: "  gong bench\n" +
			"  gong bench --kernel lu,dot --runner bsp --p 1,2,4 --n lu=2000,dot=1e7\n" +
			"  gong bench --out run.jsonl --resume",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return o.run(command) },
	}
	o.format = addFormatFlag(command)
	flags := command.Flags()
	flags.IntVar(&o.samples, "samples", bench.DefaultSamples, "`number` of samples of each cell; an interval needs 6")
	flags.BoolVar(&o.weak, "weak", false, "scale n with p, so that each rank has as much to do")
	flags.BoolVar(&o.dryRun, "dry-run", false, "list the cells and the time needed, and run nothing")
	flags.StringVar(&o.out, "out", "", "result `file` (default: a new one in "+resultsFolder+")")
	flags.BoolVar(&o.resume, "resume", false, "finish the interrupted --out file (default: the newest), given the same flags")
	flags.StringVar(&o.label, "label", "", "`name` of this run in reports")
	o.registerCells(command, "kernel")
	completeFlag(command, "kernel", a.kernelNames()...)
	return command
}

func (o *benchOptions) run(command *cobra.Command) error {
	suite, err := o.plan()
	if err != nil {
		return err
	}
	warn(command, o.warnings...)
	warnOfShortDelays(command, suite.Experiments...)
	if o.dryRun {
		return o.list(command, suite)
	}
	file, err := o.open(suite.Header(o.label, append([]string{command.Root().Name()}, os.Args[1:]...)))
	if err != nil {
		return err
	}
	warn(command, file.Run().Warnings...)
	file.Run().Warnings = nil
	if saved := file.Run().Header.Label; o.label != "" && o.label != saved {
		return errors.Join(usage.Errorf("cannot resume %s: its --label is %q", file.Run().Path, saved), file.Close())
	}
	fmt.Fprintf(command.ErrOrStderr(), "Measuring %d cells into %s. It takes about %v.\n",
		len(suite.Experiments), file.Run().Path, o.harness.Estimate(suite, file.Run().Records...))
	bar := newProgress("Measuring", suite.Visits())
	err = o.harness.Measure(command.Context(), suite, file, func(cell results.Cell, failure error) {
		if failure != nil {
			_ = bar.Clear()
			warn(command, fmt.Sprintf("%v failed: %v", cell, failure))
		}
		_ = bar.Add(1)
	})
	_ = bar.Clear()
	if err = errors.Join(err, file.Close()); err != nil {
		fmt.Fprintf(command.ErrOrStderr(), "Every finished sample is in %s. To go on, repeat the command with --resume.\n", file.Run().Path)
		return err
	}
	return errors.Join(printRun(command, o.format, file.Run()), countFailures(file.Run()))
}

func (o *benchOptions) plan() (suite bench.Suite, err error) {
	if o.samples < 1 || o.samples > maxSamples {
		return suite, usage.Errorf("--samples is %d: it must be from 1 to %d", o.samples, maxSamples)
	}
	if o.dryRun && o.resume {
		return suite, usage.Errorf("--resume does not apply to --dry-run, which lists the whole plan")
	}
	selection, err := o.selection()
	if err != nil {
		return suite, err
	}
	selection.Weak, suite.Samples = o.weak, o.samples
	suite.Experiments, err = o.harness.Plan(selection)
	return suite, err
}

func (o *benchOptions) open(header results.Header) (*results.File, error) {
	switch {
	case o.resume && o.out == "":
		// The names are times, so the last is the newest.
		runs, _ := filepath.Glob(filepath.Join(resultsFolder, "run-*.jsonl")) // The pattern is well formed.
		if len(runs) == 0 {
			return nil, usage.Errorf("there is no run in %s to resume: name its file with --out", resultsFolder)
		}
		return results.Reopen(slices.Max(runs), header)
	case o.resume:
		return results.Reopen(o.out, header)
	case o.out != "":
		return results.Create(o.out, header)
	}
	return results.Create(filepath.Join(resultsFolder, time.Now().Format("run-20060102-150405.000")+".jsonl"), header)
}

func countFailures(run *results.Run) error {
	failed := 0
	for _, record := range run.Records {
		if record.Failure != nil {
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d cells failed", failed, len(run.Header.Plan))
	}
	return nil
}

func (o *benchOptions) list(command *cobra.Command, suite bench.Suite) error {
	plan, needed := suite.Header("", nil).Plan, o.harness.Estimate(suite)
	t := table.Table{Notes: []string{fmt.Sprintf("%d cells of %d samples: about %v.", len(plan), suite.Samples, needed)}}
	settings := slices.DeleteFunc(results.Settings(), func(setting string) bool {
		return !slices.ContainsFunc(plan, func(cell results.Cell) bool { return cell.Value(setting) != "" })
	})
	t.Columns = table.Left(settings...)
	for _, cell := range plan {
		row := make([]table.Cell, len(settings))
		for i, setting := range settings {
			row[i] = cell.Show(setting)
		}
		t.Add(row...)
	}
	return printAs(command, o.format, struct {
		Cells   []results.Cell `json:"cells"`
		Seconds float64        `json:"seconds"`
	}{plan, needed.Seconds()}, t)
}
