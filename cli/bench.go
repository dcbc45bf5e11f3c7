package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	format                      *formatFlag
	samples                     int
	weak, dryRun, resume, probe bool
	host                        hostFlags
	program                     programFlags
	out, label                  string
}

func (a *app) benchCommand() *cobra.Command {
	o := &benchOptions{app: a, runFlags: runFlags{forecasts: true}}
	command := &cobra.Command{
		Use:   "bench",
		Short: "Measure many cells, and set the predictions beside them",
		Long: "Measure many cells, and set the predictions beside them.\n\n" +
			"With no flags it runs the default suite: every variant on every runner, over goroutines and TCP.\n" +
			"Each cell and network flag takes a comma list, and applies to the cells that it can.\n" +
			"With --machine or --probe it saves a forecast of each cell before it measures any.",
		Example: "  gong bench\n" +
			"  gong bench --kernel lu,dot --runner bsp --p 1,2,4 --n lu=2000,dot=1e7\n" +
			"  gong bench --machine laptop.json\n" +
			"  gong bench --program sort.mp --set n=100,200,400\n" +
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
	flags.BoolVar(&o.resume, "resume", false,
		"finish the interrupted --out file (default: the newest), given the same flags")
	flags.StringVar(&o.label, "label", "", "`name` of this run in reports")
	flags.BoolVar(&o.probe, "probe", false, "probe the machine first, save it, and forecast the cells from it")
	o.host.register(command)
	o.program.register(command)
	o.registerCells(command, "kernel")
	o.machineFlag.Usage = "forecast the cells from this `file` of gong probe; on sim, any machine that predict takes"
	completeFlag(command, "kernel", a.kernelNames()...)
	return command
}

func (o *benchOptions) run(command *cobra.Command) error {
	survivePipes()
	suite, err := o.plan()
	if err != nil {
		return err
	}
	warn(command, o.warnings...)
	warnOfShortDelays(command, suite.Experiments...)
	path, err := o.resultFile()
	if err == nil && (!o.dryRun || !o.probe) {
		suite.Saved, err = o.forecast(command, suite, path)
	}
	switch {
	case err != nil:
		return err
	case o.dryRun:
		return o.list(command, suite)
	}
	return o.measure(command, suite, path)
}

func (o *benchOptions) measure(command *cobra.Command, suite bench.Suite, path string) error {
	header, open := suite.Header(o.label, append([]string{command.Root().Name()}, os.Args[1:]...)), results.Create
	if header.Chosen = chosenFlags(command); o.resume {
		open = results.Reopen
	}
	file, err := open(path, header)
	if err != nil {
		return err
	}
	warn(command, file.Run().Warnings...)
	file.Run().Warnings = nil
	if saved := file.Run().Header.Label; o.label != "" && o.label != saved {
		return errors.Join(usage.Errorf("cannot resume %s: its --label is %q", path, saved), file.Close())
	}
	fmt.Fprintf(command.ErrOrStderr(), "Measuring %d cells into %s. It takes about %v%s.\n",
		len(suite.Experiments), path, o.harness.Estimate(suite, file.Run().Records...), waitingNote(suite))
	bar := newProgress("Measuring", suite.Stages())
	err = o.harness.Measure(command.Context(), suite, file, func(cell results.Cell, failure error) {
		if failure != nil {
			_ = bar.Clear()
			warn(command, fmt.Sprintf("%v failed: %v", cell, failure))
		}
		_ = bar.Add(1)
	})
	_ = bar.Clear()
	if err = errors.Join(err, file.Close()); err != nil {
		fmt.Fprintf(command.ErrOrStderr(),
			"Every finished sample is in %s. To go on, repeat the command with --resume.\n", path)
		return err
	}
	return errors.Join(printRun(command, o.format, file.Run()), countFailures(file.Run()))
}

// chosenFlags returns those by which the cells differ from the default suite's.
func chosenFlags(command *cobra.Command) (chosen []string) {
	for _, name := range append(results.Settings(), "weak", "program", "set") {
		if flag := command.Flags().Lookup(name); flag != nil && flag.Changed {
			chosen = append(chosen, "--"+name+" "+strings.Trim(flag.Value.String(), "[]"))
		}
	}
	return chosen
}

func (o *benchOptions) plan() (suite bench.Suite, err error) {
	if o.samples < 1 || o.samples > maxSamples {
		return suite, usage.Errorf("--samples is %d: it must be from 1 to %d", o.samples, maxSamples)
	}
	if o.dryRun && o.resume {
		return suite, usage.Errorf("--resume does not apply to --dry-run, which lists the whole plan")
	}
	if o.probe && o.machineName() != "" {
		return suite, usage.Errorf("--probe does not apply with --machine: the forecasts come from one or the other")
	}
	sweep, err := o.loadProgram()
	if err != nil {
		return suite, err
	}
	selection, err := o.selection()
	if err != nil {
		return suite, err
	}
	if sweep != nil {
		selection = selection.Sweeping(*sweep)
	}
	if suite.NoGather, suite.FullSpeed, err = o.host.values(); err != nil {
		return suite, err
	}
	selection.Weak, suite.Samples = o.weak, o.samples
	suite.Experiments, err = o.harness.Plan(selection)
	return suite, err
}

// resultFile refuses one that exists before a probe has been spent on it.
func (o *benchOptions) resultFile() (string, error) {
	switch {
	case o.resume && o.out == "":
		// The names are times, so the last is the newest.
		runs, _ := filepath.Glob(filepath.Join(resultsFolder, "run-*.jsonl")) // The pattern is well formed.
		if len(runs) == 0 {
			return "", usage.Errorf("there is no run in %s to resume: name its file with --out", resultsFolder)
		}
		return slices.Max(runs), nil
	case o.out == "":
		return filepath.Join(resultsFolder, time.Now().Format("run-20060102-150405.000")+".jsonl"), nil
	case o.resume || o.dryRun:
		return o.out, nil
	}
	return o.out, results.CheckNew(o.out)
}

// unusedPath returns stem and extension, with a number between them if that file exists.
func unusedPath(stem, extension string) string {
	for number, path := 2, stem+extension; ; number++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = fmt.Sprintf("%s-%d%s", stem, number, extension)
	}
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
	if o.probe {
		needed += suite.ProbePlan().Estimate()
	}
	t := table.Table{
		Notes: []string{
			fmt.Sprintf("%d cells of %d samples: about %v%s.", len(plan), suite.Samples, needed, waitingNote(suite)),
		},
	}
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
	listing := struct {
		Cells     []results.Cell     `json:"cells"`
		Seconds   float64            `json:"seconds"`
		Forecasts []results.Forecast `json:"forecasts,omitempty"`
	}{Cells: plan, Seconds: needed.Seconds()}
	if suite.Saved != nil {
		listing.Forecasts = suite.Saved.Cells
		addForecasts(&t, suite.Saved.Cells)
	}
	return printAs(command, o.format, listing, t)
}

// addForecasts gives a table of the plan's cells their forecasts and bands.
func addForecasts(t *table.Table, forecasts []results.Forecast) {
	times := make([][3]*float64, len(t.Rows))
	for _, f := range forecasts {
		if times[f.Cell][0] = &f.Seconds; f.Interval != nil {
			times[f.Cell][1], times[f.Cell][2] = &f.Interval[0], &f.Interval[1]
		}
	}
	t.Columns = append(t.Columns, table.Right("forecast", "low", "high")...)
	for i := range t.Rows {
		for _, time := range times[i] {
			t.Rows[i] = append(t.Rows[i], table.Optional(time, table.Seconds))
		}
	}
}
