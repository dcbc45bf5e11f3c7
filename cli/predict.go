package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/internal/version"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/predict/law"
	"github.com/gongbench/gong/record"
	"github.com/gongbench/gong/results/table"
	"github.com/gongbench/gong/transport/launch"
)

// Predict runs the predict command alone on the kernels, and exits.
func Predict(list ...kernels.Kernel) {
	command := newApp(list).predictCommand()
	command.Version = version.String()
	launch.Exit(execute(command))
}

// A predictor is one use of predict: its flags, and the output that it gathers.
type predictor struct {
	command *cobra.Command
	kernels []kernels.Kernel
	predictFlags

	// mayForecast means that kernels are forecast on any machine that allows it.
	mayForecast bool

	sweep  predict.Sweep
	grid   *predict.Grid
	output predictOutput
	tables []table.Table
}

// predictOutput is predict's JSON.
type predictOutput struct {
	Predictions []predict.Point `json:"predictions"`
	// Machine is the first of Machines, which has one for each machine, p and runner if there are several.
	Machine         *machineUsed              `json:"machine"`
	Machines        []*machineUsed            `json:"machines,omitempty"`
	Table           *pivotOutput              `json:"table,omitempty"`
	Crossovers      []predict.Crossover       `json:"crossovers,omitempty"`
	Isoefficiencies []predict.Isoefficiency   `json:"isoefficiency,omitempty"`
	Sensitivities   []predict.Sensitivity     `json:"sensitivity,omitempty"`
	Fit             *timingsFit               `json:"fit,omitempty"`
	Law             string                    `json:"law,omitempty"`
	LawFit          *law.Law                  `json:"law_fit,omitempty"`
	Validations     []predict.TableValidation `json:"validations,omitempty"`
	Warnings        []string                  `json:"warnings"`
}

const predictExamples = `  predict --model bsp --p 128 --g 123 --l 7861 --r 47
  predict --machine cray-t3e --kernel lu --n 5000 --grid 8x16 --block 1
  predict --machine cray-t3e --kernel broadcast --crossover n
  predict --formula 'dot=2*n/p + (p-1)*g + l' --n 1e6 --p 1..1024:x2 --g 10,123 --l 7861 --rows p
  predict --model link --topology hypercube --p 64 --delay 10 --kernel aggregate --n 1
  predict --machine osu_latency.out --words 1024
  predict --trace run.trace --machine a.json --machine b.json --what-if latency=0.5
  predict --trace run.trace --machine a.json --sensitivity --explain
  predict --fit timings.csv --p 2048`

func (a *app) predictCommand() *cobra.Command {
	p := &predictor{kernels: a.kernels}
	p.command = &cobra.Command{
		Use:   "predict",
		Short: "Price kernels, formulas, a message, a trace or a GOAL schedule on machines",
		Long: "Price kernels, formulas, a message, a trace or a GOAL schedule on machines, " +
			"without timing anything.\n\n" +
			"A bare time is in units in which one operation costs 1; with a unit, as in 50us, it is real time.\n" +
			"Sizes and a machine's numbers take lists and ranges: 10,123 or 1..1024:x2 or 0..100:+10.\n" +
			"The preset machines are cray-t3e and multi-pascal.",
		Example: predictExamples,
		Args:    p.takeFiles,
		RunE:    func(*cobra.Command, []string) error { return p.run() },
	}
	p.register(p.command)
	completeFlag(p.command, "kernel", a.kernelNames()...)
	return p.command
}

// takeFiles gives further arguments to the flag that names files, so that a shell's pattern may follow it.
func (p *predictor) takeFiles(command *cobra.Command, args []string) error {
	for _, files := range []*[]string{&p.fits, &p.validate, &p.goals, &p.traces} {
		if len(*files) > 0 {
			*files = splitFiles(append(*files, args...))
			return nil
		}
	}
	return cobra.NoArgs(command, args)
}

// splitFiles reads each name as a comma list, unless a file has that whole name.
func splitFiles(names []string) (paths []string) {
	for _, name := range names {
		if _, err := os.Stat(name); err == nil {
			paths = appendNew(paths, name)
		} else {
			paths = appendNew(paths, strings.Split(name, ",")...)
		}
	}
	return paths
}

// A predictMode is one kind of thing that predict can price.
type predictMode struct {
	name string
	// Any of triggers selects the mode. It takes those, its flags, and the machine's if it has a machine.
	triggers, flags string
	machine         bool
	price           func() error
}

// Groups of flags that several modes take.
const (
	sweepFlags  = " p what-if sensitivity explain rows columns metric figures "
	searchFlags = " n terms best crossover isoefficiency "
	kernelFlags = " kernel variant grid block batch seed "
	timingFlags = " fit-up-to series p-column n-column time-column unit "
)

func (p *predictor) mode() predictMode {
	const probed, collectives = " runner transport ", " mpi-library algorithm "
	formulas := "set classic" + probed + sweepFlags + searchFlags
	if p.given("kernel") {
		formulas += kernelFlags + "replay"
	}
	if len(p.fits) > 1 || len(p.fits) == 1 && record.IsRecording(p.fits[0]) {
		const flags = "p what-if rows columns metric figures" + probed + collectives
		return predictMode{"--fit over traces", "fit", flags, true, p.fitTraces}
	}
	for _, m := range []predictMode{
		{"--fit", "fit", "formula set model" + kernelFlags + timingFlags + sweepFlags + searchFlags, false, p.fitFiles},
		{"--validate", "validate", "variant p" + probed + collectives, true, p.validateFiles},
		{"--goal", "goal", probed + sweepFlags, true, p.priceSchedules},
		{"--trace", "trace", probed + collectives + sweepFlags, true, p.priceTraces},
		{"one message", "words from to", probed + sweepFlags, true, p.priceMessages},
		{"formulas", "formula", formulas, true, p.priceKernels},
	} {
		if slices.ContainsFunc(strings.Fields(m.triggers), p.given) {
			return m
		}
	}
	const flags = "replay classic" + kernelFlags + probed + sweepFlags + searchFlags
	return predictMode{"kernels", "", flags, true, p.priceKernels}
}

func (p *predictor) given(flag string) bool { return p.command.Flags().Changed(flag) }

func (p *predictor) run() error {
	m := p.mode()
	if err := p.allowOnly(m.name, m.triggers+" "+m.flags, m.machine); err != nil {
		return err
	}
	if len(p.cells.transports) > 1 {
		return usage.Errorf("predict takes one --transport at a time")
	}
	if p.given("isoefficiency") && !(p.isoefficiency > 0) {
		return usage.Errorf("--isoefficiency takes an efficiency between 0 and 1, such as 0.8")
	}
	if err := m.price(); err != nil {
		return err
	}
	return p.print()
}

func (p *predictor) allowOnly(subject, flags string, machine bool) (err error) {
	allowed := strings.Fields("format " + flags)
	if machine {
		allowed = append(allowed, "topology", "delay", "congestion")
		for _, flag := range p.machines.Given() {
			allowed = append(allowed, strings.TrimPrefix(flag, "--"))
		}
	}
	p.command.Flags().Visit(func(flag *pflag.Flag) {
		if err == nil && !slices.Contains(allowed, flag.Name) {
			err = usage.Errorf("--%s does not apply to %s", flag.Name, subject)
		}
	})
	return err
}

func (p *predictor) print() error {
	warn(p.command, p.grid.Warnings...)
	if err := p.draw(); err != nil || p.format.name == "html" {
		return err
	}
	if p.format.name != "json" {
		return printTables(p.command, p.format, p.tables...)
	}
	g, o := p.grid, &p.output
	if o.Predictions = g.Points; g.Points == nil {
		o.Predictions = []predict.Point{}
	}
	o.Crossovers, o.Isoefficiencies, o.Sensitivities = g.Crossovers, g.Isoefficiencies, g.Sensitivities
	o.Warnings = append([]string{}, g.Warnings...)
	if used := machinesUsed(g.Machines); len(used) == 1 {
		o.Machine = used[0]
	} else if len(used) > 1 {
		o.Machine, o.Machines = used[0], used
	}
	return writeJSON(p.command.OutOrStdout(), o)
}

// say adds paragraphs to the output. CSV has no place for them, so there they go to standard error.
func (p *predictor) say(lines ...string) {
	switch {
	case len(lines) == 0:
	case p.format.name == "csv":
		fmt.Fprintln(p.command.ErrOrStderr(), table.OneLine(strings.Join(lines, ". ")))
	default:
		p.tables = append(p.tables, table.Table{Notes: lines})
	}
}

// only returns a list flag's one value, or the zero value if it has none.
func only[T any](values []T, flag, subject string) (value T, err error) {
	if len(values) > 1 {
		return value, usage.Errorf("%s takes one --%s, not a list", subject, flag)
	}
	return firstOf(values), nil
}

// firstOf returns the zero value for an empty list.
func firstOf[T any](values []T) (first T) {
	if len(values) > 0 {
		first = values[0]
	}
	return first
}

// orZero lets a loop over an absent flag run once, with the value that asks for the default.
func orZero[T any](values []T) []T {
	if len(values) == 0 {
		return make([]T, 1)
	}
	return values
}
