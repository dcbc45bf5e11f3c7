package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/mpascal"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// An mpascalRun is the parameters of mpascalJob.
type mpascalRun struct {
	Source   languages.Source
	Settings mpascal.Settings
}

// mpascalProgram is the one program that this process runs, on however many ranks.
var mpascalProgram struct {
	sync.Once
	*mpascal.Program
	err error
}

func compileMpascal(source languages.Source) (*mpascal.Program, error) {
	p := &mpascalProgram
	p.Do(func() { p.Program, p.err = mpascal.Compile(source) })
	return p.Program, p.err
}

var mpascalJob = launch.Register("mpascal", func(ep transport.Endpoint, job mpascalRun) mpascal.Account {
	program, err := compileMpascal(job.Source)
	if err != nil {
		ep.Abort(err)
	}
	return runTimed(ep, program.Prepare(ep, job.Settings, timedConsole(ep)))
})

type mpascalFlags struct {
	sourceFlags
	p         int
	variation uint64
	races     bool
}

func mpascalRunCommand() *cobra.Command {
	f := new(mpascalFlags)
	command := &cobra.Command{
		Use: "run FILE", Short: "Run a program in virtual time, on real cores, or over TCP", RunE: f.run,
		Example: "  gong mpascal run sort.mp < numbers.txt\n" +
			"  gong mpascal run sort.mp --topology ring --delay 50 --profile\n" +
			"  gong mpascal run count.mp --races\n" +
			"  gong mpascal run sort.mp --transport goroutine",
	}
	flags := command.Flags()
	flags.IntVar(&f.p, "p", 0, "number of `processors` (default: the ARCHITECTURE's)")
	flags.Uint64Var(&f.variation, "variation", 0, "give the processors random speeds from this `seed`, to expose races")
	flags.BoolVar(&f.races, "races", false, "name the accesses to shared variables that nothing orders")
	f.register(command, "sim")
	return command
}

func (f *mpascalFlags) run(command *cobra.Command, args []string) error {
	source, err := f.source(command, args)
	if err != nil {
		return err
	}
	program, err := compileMpascal(source)
	if err != nil {
		return err
	}
	topology, p, err := f.network(command, program)
	if err != nil {
		return err
	}
	options, err := f.options(command, mpascal.Runner, p)
	if err != nil {
		return err
	}
	settings, err := f.settings(command, topology)
	if err != nil {
		return err
	}
	if options.Timeout > 0 {
		// A running process notices the timeout first, and names its line.
		const lead = time.Second
		options.Timeout += lead
	}
	outcome, err := runSource(command.Context(), mpascalJob, f.transport, options, source, mpascalRun{source, settings})
	if err != nil {
		return program.Explain(err)
	}
	return f.conclude(command, source, program.Summarise(outcome.Results), options, outcome)
}

// network chooses the machine from the program's ARCHITECTURE and the flags that override it.
func (f *mpascalFlags) network(command *cobra.Command, program *mpascal.Program) (models.Topology, int, error) {
	network := &f.machine.Network
	topology := cmp.Or(models.Topology(strings.ToLower(string(network.Topology))), program.Topology)
	if network.Topology = topology; topology == models.Shared && (network.Delay.Given || network.Congestion) {
		return "", 0, usage.Errorf("--delay and --congestion apply to nothing on shared memory, which has no links: " +
			"declare another ARCHITECTURE, or add --topology")
	}
	if f.namesOtherModel(command) {
		network.Topology = ""
	}
	p := program.Processors
	switch {
	case topology.Check(1) != nil:
		return "", 0, usage.Errorf("%w", topology.Check(1))
	case command.Flags().Changed("p"):
		p = f.p
	case program.Sequential:
		p = 1
	default:
		for topology.Check(p) != nil {
			p++
		}
		if p != program.Processors {
			warn(command, fmt.Sprintf("no %s has the program's %d processors, so it gets %d", topology,
				program.Processors, p))
		}
	}
	if topology == models.Shared && p > 1 && !f.isSimulated() && f.transport != "goroutine" {
		return "", 0, cmp.Or(launch.Config{Transport: f.transport, Workers: 1}.Check(),
			usage.Errorf("the processors of %s share no memory, but those of this program do: "+
				"use --transport goroutine, or declare a multicomputer's ARCHITECTURE", f.transport))
	}
	return topology, p, nil
}

// namesOtherModel reports whether the flags ask for a cost model that has no topology.
func (f *mpascalFlags) namesOtherModel(command *cobra.Command) bool {
	model, err := f.machine.Model(machineflags.Request{Model: machineflags.Link})
	return err == nil && model != machineflags.Link && !command.Flags().Changed("topology")
}

func (f *mpascalFlags) isSimulated() bool { return f.transport == "sim" }

func (f *mpascalFlags) settings(command *cobra.Command, topology models.Topology) (mpascal.Settings, error) {
	s := mpascal.Settings{Shared: topology == models.Shared, Profile: f.profile != "", Races: f.races,
		Timeout: f.timeout}
	if command.Flags().Changed("variation") {
		s.Variation = &f.variation
	}
	switch {
	case (s.Races || s.Variation != nil) && !f.isSimulated():
		return s, usage.Errorf("--races and --variation apply only in virtual time: leave --transport %s out",
			f.transport)
	case s.Races && !s.Shared:
		return s, usage.Errorf("--races applies to nothing on a multicomputer, whose processors share no variables: " +
			"try --variation 1, which changes the order of its messages")
	}
	return s, nil
}

// An mpascalReport has its times in the units of CLOCK.
type mpascalReport struct {
	sourceReport
	Sequential float64  `json:"sequential_time"`
	Parallel   float64  `json:"parallel_time"`
	Speedup    *float64 `json:"speedup"`
	Processors int      `json:"processors"`
}

func (f *mpascalFlags) conclude(
	command *cobra.Command, source languages.Source, summary mpascal.Summary, options launch.Options,
	outcome launch.Outcome[mpascal.Account],
) error {
	report := mpascalReport{
		sourceReport: newSourceReport(options, outcome.Observations, summary.Parallel*outcome.Results[0].Unit),
		Sequential:   summary.Sequential, Parallel: summary.Parallel, Processors: summary.Processors,
	}
	// On a machine without a compute rate, work takes no time.
	if report.Parallel > 0 && (options.Machine == nil || options.Machine.Computes()) {
		report.Speedup = new(report.Sequential / report.Parallel)
	}
	if !f.isSimulated() {
		summary.Profile.Unit = "µs"
	}
	report.print(command.ErrOrStderr(), summary.Profile.Unit)
	err := errors.Join(
		saveReport(f.report, report), f.save(command, source, mpascal.Runner, outcome.Observations, summary.Profile))
	switch {
	case summary.Races > 0:
		return errors.Join(errors.New("the program has races, which are named above"), err)
	case f.races:
		fmt.Fprintln(command.ErrOrStderr(), "No race was found in this run.")
	}
	return err
}

func (r mpascalReport) print(out io.Writer, unit string) {
	speedup := "none"
	if r.Speedup != nil {
		speedup = fmt.Sprintf("%.2f", *r.Speedup)
	}
	fmt.Fprintf(out, "\nsequential time: %.0f %s\n", r.Sequential, unit)
	fmt.Fprintf(out, "parallel time:   %.0f %s\n", r.Parallel, unit)
	fmt.Fprintf(out, "speed-up:        %s\nprocessors used: %d\n", speedup, r.Processors)
}
