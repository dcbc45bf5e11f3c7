package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results/table"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// A kaplRun is the parameters of kaplJob, and a kaplResult what each rank returns.
type (
	kaplRun struct {
		Source                            kaplSource
		Take, MaxReductions, MaxProcesses int64
		Buffer                            int
		Record                            bool
	}
	kaplResult struct {
		Report ng.Report
		Error  string
	}
)

var kaplJob = launch.Register("kapl", func(ep transport.Endpoint, run kaplRun) kaplResult {
	program, err := run.Source.compile()
	if err != nil {
		ep.Abort(err)
	}
	// A reader that has had enough, such as head, must end the run rather than kill this one rank.
	signal.Ignore(syscall.SIGPIPE)
	var text []byte
	var writeErr error
	options := ng.RunOptions{Take: run.Take, MaxReductions: run.MaxReductions, MaxProcesses: run.MaxProcesses,
		Buffer: run.Buffer, Record: run.Record}
	options.Output = func(values []ng.Value) bool {
		text = text[:0]
		for _, value := range values {
			text = append(value.Append(text), '\n')
		}
		_, writeErr = os.Stdout.Write(text)
		return writeErr == nil
	}
	report, err := program.NewMachine(ep, options).Run()
	if err == nil && !errors.Is(writeErr, syscall.EPIPE) {
		err = writeErr
	}
	if err != nil {
		return kaplResult{report, err.Error()}
	}
	return kaplResult{Report: report}
})

// kaplRunFlags are those of kapl run that stay with the command.
type kaplRunFlags struct {
	kaplRun
	transport, network, trace string
	p                         int
	stats                     bool
	timeout                   time.Duration
	machine                   *machineflags.Flags
}

func kaplRunCommand() *cobra.Command {
	f := &kaplRunFlags{}
	command := newKaplCommand("run", "Run a program, and print its stream one value a line", f.run)
	flags := command.Flags()
	flags.Int64Var(&f.Take, "take", 0, "stop after `N` values (default: when the stream ends)")
	flags.StringVar(&f.transport, "transport", launch.DefaultTransport(),
		"`transport`: "+joinNames(launch.Transports()))
	flags.IntVar(&f.p, "p", 0,
		"number of `ranks`, each of which hosts any number of processes (default: a launcher's, or else 1)")
	flags.IntVar(&f.Buffer, "buffer", 0,
		"most `values` by which a process may lead its fastest consumer (default: a rank's processes share 1024)")
	flags.StringVar(&f.network, "network", "", "draw the processes and their flows in `FILE`, for Graphviz")
	flags.StringVar(&f.trace, "trace", "", "record the run in this `file`, for predict --trace and gong timeline")
	flags.BoolVar(&f.stats, "stats", false, "count the processes, reductions and messages")
	flags.Int64Var(&f.MaxReductions, "max-reductions", 0,
		"stop a process that yields no value in `N` reductions (default: a few seconds' worth, at most 1e9)")
	flags.Int64Var(&f.MaxProcesses, "max-processes", ng.DefaultMaxProcesses,
		"stop a run that has more than `N` processes at once")
	flags.DurationVar(&f.timeout, "timeout", 0, "fail after this `time`, such as 30s (default: never)")
	f.machine = machineflags.Register(flags)
	f.machine.RegisterNetwork(flags)
	completeFlag(command, "transport", launch.Transports()...)
	return command
}

func (f *kaplRunFlags) run(command *cobra.Command, source kaplSource, program *ng.Program) error {
	f.Source, f.Record, f.transport = source, f.network != "", strings.ToLower(f.transport)
	if !command.Flags().Changed("p") {
		if f.p = 1; launch.Allocation() != nil {
			f.p = len(launch.Allocation().Hosts)
		}
	}
	config := launch.Config{Transport: f.transport, Workers: f.p}
	if err := cmp.Or(f.check(command), config.Check()); err != nil {
		return err
	}
	options, err := f.launchOptions(command)
	if err != nil || f.Take == 0 && command.Flags().Changed("take") {
		return err
	}
	workers, err := launch.Start(command.Context(), config)
	if err != nil {
		return err
	}
	outcome, err := kaplJob.Run(command.Context(), workers, options, f.kaplRun)
	if err = errors.Join(err, workers.Close()); err != nil {
		return err
	}
	return f.conclude(command, program, outcome)
}

func (f *kaplRunFlags) check(command *cobra.Command) error {
	switch {
	case f.p < 1, f.MaxProcesses < 1, f.Buffer < 1 && command.Flags().Changed("buffer"),
		f.MaxReductions < 1 && command.Flags().Changed("max-reductions"):
		return usage.Errorf("--p, --buffer, --max-reductions and --max-processes must be at least 1")
	case f.Take < 0, f.timeout < 0:
		return usage.Errorf("--take and --timeout must not be negative")
	case f.trace != "" && filepath.Clean(f.trace) == filepath.Clean(f.network):
		return usage.Errorf("--network and --trace name the same file: choose two names")
	}
	for flag, output := range map[string]string{"--network": f.network, "--trace": f.trace} {
		if sameFile(output, f.Source.Name) {
			return usage.Errorf("%s %s would overwrite the program: choose another name", flag, output)
		}
		if slices.ContainsFunc(f.Source.inputFiles, func(input string) bool { return sameFile(output, input) }) {
			return usage.Errorf("%s %s would overwrite an input: choose another name", flag, output)
		}
	}
	return outfile.Check(f.network, f.trace)
}

func (f *kaplRunFlags) launchOptions(command *cobra.Command) (launch.Options, error) {
	setup, err := f.machine.ForRun(f.transport, "ng", f.p, f.machine.Network)
	warn(command, setup.Warnings...)
	return launch.Options{
		P: f.p, Topology: setup.Topology, Delay: setup.Delay, Congestion: setup.Congestion,
		Machine: setup.Machine, Model: setup.Model, Count: f.stats, Trace: f.trace != "", Timeout: f.timeout,
	}, err
}

// conclude reports on a run, even one that the program's own error ended.
func (f *kaplRunFlags) conclude(command *cobra.Command, program *ng.Program, outcome launch.Outcome[kaplResult]) error {
	var report ng.Report
	for _, result := range outcome.Results {
		report.Add(result.Report)
	}
	if report.Kept > 0 {
		warn(command, fmt.Sprintf("annotated arguments that stayed in their caller, "+
			"since they depend on what it was computing: %d", report.Kept))
	}
	if f.stats {
		out := command.ErrOrStderr()
		fmt.Fprintf(out, "processes created: %d\nreductions: %d\n", report.Created, report.Reductions)
		fmt.Fprintf(out, "words between ranks: %d\nmessages with values: %d\n", outcome.Counts.Words,
			outcome.Counts.Messages)
		if outcome.Simulation != nil {
			fmt.Fprintf(out, "virtual time: %s\n", table.Real(outcome.Simulation.Time).Text)
		}
	}
	err := outfile.WriteBytes(f.network, []byte(program.Draw(report)))
	if outcome.Trace != nil {
		outcome.Trace.Label, outcome.Trace.Runner = filepath.Base(f.Source.Name), "ng"
		err = errors.Join(err, outfile.Write(f.trace, outcome.Trace.Write))
	}
	if message := outcome.Results[0].Error; message != "" {
		return errors.Join(errors.New(message), err)
	}
	return err
}
