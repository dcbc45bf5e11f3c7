package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/profile"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// profileFolder is where a bare --profile saves its files.
const profileFolder = "gong-results/"

// sourceFlags are the flags of the commands that run a source program.
type sourceFlags struct {
	transport, trace, profile, report string
	set                               []string
	timeout                           time.Duration
	machine                           *machineflags.Flags
}

func (f *sourceFlags) register(command *cobra.Command, transport string) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.transport, "transport", transport, "`transport`: "+joinNames(launch.Transports()))
	f.registerSet(command)
	flags.StringVar(&f.profile, "profile", "", "show where the time went, and save a figure and a pprof profile in "+
		"this folder/, or else one `file`: .svg, .pdf, .png, .txt or .pprof")
	flags.Lookup("profile").NoOptDefVal = profileFolder
	flags.StringVar(&f.trace, "trace", "", "record the run in this `file`, for predict --trace and gong timeline")
	flags.StringVar(&f.report, "report", "", "save the summary in this `file`, as JSON")
	flags.DurationVar(&f.timeout, "timeout", 0, "fail after this `time`, such as 30s (default: never)")
	f.machine = machineflags.Register(flags)
	f.machine.RegisterNetwork(flags)
	completeFlag(command, "transport", launch.Transports()...)
}

func (f *sourceFlags) registerSet(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.set, "set", nil,
		"give a constant another value, as `NAME=VALUE`; may be repeated")
}

// source reads the program that the arguments name, and checks the flags that need no more than that.
func (f *sourceFlags) source(command *cobra.Command, args []string) (languages.Source, error) {
	// The flag parser leaves the file of "--profile FILE" among the arguments, since that file is optional.
	if len(args) == 2 && f.profile == profileFolder {
		if isProfileName(args[0]) {
			args[0], args[1] = args[1], args[0]
		}
		if isProfileName(args[1]) {
			args, f.profile = args[:1], args[1]
		}
	}
	if len(args) != 1 {
		return languages.Source{}, usage.Errorf("%s takes one source file", command.CommandPath())
	}
	source, err := languages.Read(args[0])
	if err != nil {
		return source, err
	}
	source.Set, f.transport = map[string]string{}, strings.ToLower(f.transport)
	for _, setting := range f.set {
		name, value, found := strings.Cut(setting, "=")
		if !found || strings.Contains(value, ",") && value != "','" {
			return source, usage.Errorf("--set %s is not NAME=VALUE: gong bench --program takes lists",
				excerpt.Of(setting))
		}
		source.Set[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
	}
	if f.timeout < 0 {
		return source, usage.Errorf("--timeout is %v: it must not be negative", f.timeout)
	}
	outputs := append(f.profileFiles(source), f.trace, f.report)
	for _, output := range outputs {
		if sameFile(output, source.Name) {
			return source, usage.Errorf("%s would overwrite the program: choose another name", output)
		}
	}
	return source, outfile.Check(outputs...)
}

func isProfileName(name string) bool {
	return isFolder(name) || profile.Format(name) != "pprof" || strings.HasSuffix(name, "prof")
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return strings.HasSuffix(name, "/") || err == nil && info.IsDir()
}

func (f *sourceFlags) profileFiles(source languages.Source) []string {
	switch {
	case f.profile == "":
		return nil
	case !isFolder(f.profile):
		return []string{f.profile}
	}
	stem := filepath.Join(f.profile, strings.TrimSuffix(filepath.Base(source.Name), filepath.Ext(source.Name)))
	return []string{stem + "-profile.svg", stem + ".pprof"}
}

// options returns how to launch p ranks.
func (f *sourceFlags) options(command *cobra.Command, runner string, p int) (launch.Options, error) {
	if err := (launch.Config{Transport: f.transport, Workers: p}).Check(); err != nil {
		return launch.Options{}, err
	}
	setup, err := f.machine.ForRun(f.transport, runner, p, f.machine.Network)
	warn(command, setup.Warnings...)
	return launch.Options{
		P: p, Topology: setup.Topology, Delay: setup.Delay, Congestion: setup.Congestion,
		Machine: setup.Machine, Model: setup.Model, Count: f.report != "", Trace: f.trace != "", Timeout: f.timeout,
	}, err
}

// timedConsole gives a program the standard streams, and stops the timed region when it is done.
func timedConsole(ep transport.Endpoint) languages.Console {
	stop := func() { ep.Mark(transport.RegionStop) }
	return languages.Console{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Done: stop}
}

// runTimed starts the timed region on all ranks together, and runs a prepared program.
func runTimed[R any](ep transport.Endpoint, run func() R) R {
	ep.Barrier(0)
	ep.Mark(transport.RegionStart)
	return run()
}

// runSource runs a job on workers of its own. A run-time error begins with its file and line.
func runSource[P, R any](
	ctx context.Context, job launch.Job[P, R], transport string, options launch.Options,
	source languages.Source, params P,
) (launch.Outcome[R], error) {
	if err := launch.Check(transport, options); err != nil {
		return launch.Outcome[R]{}, err
	}
	workers, err := launch.Start(ctx, launch.Config{Transport: transport, Workers: options.P})
	if err != nil {
		return launch.Outcome[R]{}, err
	}
	outcome, err := job.Run(ctx, workers, options, params)
	return outcome, cmp.Or(source.Located(err), workers.Close())
}

// save writes the trace and the profile that the flags ask for, and shows the profile.
func (f *sourceFlags) save(
	command *cobra.Command, source languages.Source, runner string, seen launch.Observations, account *profile.Profile,
) error {
	out := command.ErrOrStderr()
	var errs []error
	if f.profile != "" {
		fmt.Fprintln(out)
		errs = append(errs, account.WriteText(out, true))
	}
	for _, path := range f.profileFiles(source) {
		format := profile.Format(path)
		err := outfile.Write(path, func(w io.Writer) error { return account.Write(w, format) })
		if errs = append(errs, err); err == nil && format == "pprof" {
			fmt.Fprintln(out, "Saved, for: go tool pprof -list .", path)
		} else if err == nil {
			fmt.Fprintln(out, "Saved", path)
		}
	}
	if seen.Trace != nil {
		seen.Trace.Label, seen.Trace.Runner = filepath.Base(source.Name), runner
		err := outfile.Write(f.trace, seen.Trace.Write)
		if errs = append(errs, err); err == nil {
			fmt.Fprintln(out, "Saved, for gong timeline or: predict --trace", f.trace)
		}
	}
	return errors.Join(errs...)
}

// A sourceReport has the fields of --report that all languages share. A language's own report embeds it.
type sourceReport struct {
	// Seconds is null on a simulated machine that has no rate.
	Seconds *float64     `json:"seconds"`
	Counts  sourceCounts `json:"counts"`
}

type sourceCounts struct {
	Messages int64 `json:"messages"`
	Words    int64 `json:"words"`
	Hops     int64 `json:"hops"`
}

// newSourceReport takes the run's time on the ranks' clock.
func newSourceReport(options launch.Options, seen launch.Observations, elapsed float64) (report sourceReport) {
	if counts := seen.Counts; counts != nil {
		report.Counts = sourceCounts{counts.Messages, counts.Words, counts.Hops}
	}
	if seen.Simulation == nil {
		report.Seconds = &elapsed
	} else if options.Machine != nil {
		if seconds, known := options.Machine.Seconds(elapsed); known {
			report.Seconds = &seconds
		}
	}
	return report
}

func saveReport[R any](path string, report R) error {
	return outfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	})
}
