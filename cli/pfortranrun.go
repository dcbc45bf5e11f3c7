package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/pfortran"
	"github.com/gongbench/gong/languages/profile"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/results/table"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// A pfortranRun is the parameters of pfortranJob.
type pfortranRun struct {
	Source          languages.Source
	Form            pfortran.Form
	Reduction       schedule.Algorithm
	ProfileInterval float64
}

var pfortranJob = launch.Register("pfortran", func(ep transport.Endpoint, job pfortranRun) pfortran.Result {
	program, err := pfortran.Compile(job.Source, job.Form)
	if err != nil {
		ep.Abort(err)
	}
	options := pfortran.Options{Reduction: job.Reduction, ProfileInterval: job.ProfileInterval}
	return runTimed(ep, program.Prepare(ep, timedConsole(ep), options))
})

type pfortranRunFlags struct {
	pfortranFlags
	p         int
	reduction string
}

func pfortranRunCommand() *cobra.Command {
	f := new(pfortranRunFlags)
	command := f.command("run", "Run a program, which gets the standard input and output", f.run)
	flags := command.Flags()
	flags.IntVar(&f.p, "p", 0, "number of `ranks`, which is nProc (default: a launcher's ranks, or else the cores)")
	flags.StringVar(&f.reduction, "reduction", string(schedule.Butterfly),
		"`algorithm` of a = F{x}: butterfly, or the original translator's tree")
	completeFlag(command, "reduction", string(schedule.Butterfly), string(schedule.Tree))
	f.register(command, launch.DefaultTransport())
	return command
}

func (f *pfortranRunFlags) run(command *cobra.Command, source languages.Source, program *pfortran.Program) error {
	job := pfortranRun{Source: source, Form: pfortran.Form(f.form),
		Reduction: schedule.Algorithm(strings.ToLower(f.reduction))}
	if !command.Flags().Changed("p") {
		if f.p = min(cores.Available(), launch.MaxLocalProcesses); launch.Allocation() != nil {
			f.p = len(launch.Allocation().Hosts)
		}
	}
	switch {
	case f.p < 1:
		return usage.Errorf("--p is %d: it must be at least 1", f.p)
	case job.Reduction != schedule.Butterfly && job.Reduction != schedule.Tree:
		return usage.Errorf("--reduction %s is neither butterfly nor tree", excerpt.Of(f.reduction))
	}
	options, err := f.options(command, pfortran.Runner, f.p)
	if err != nil {
		return err
	}
	account := &profile.Profile{Name: source.Name, Text: string(source.Bytes), Unit: "s"}
	interval := 1e-6
	if options.Machine != nil && options.Machine.Abstract {
		account.Unit, interval = "units", 1
	}
	if f.profile != "" {
		job.ProfileInterval = interval
	}
	outcome, err := runSource(command.Context(), pfortranJob, f.transport, options, source, job)
	if err != nil {
		return program.Located(err)
	}
	for rank, result := range outcome.Results {
		account.Time = max(account.Time, result.Elapsed)
		account.Add(rank, result.Profile)
	}
	report := pfortranReport{}
	if run := outcome.Simulation; run != nil {
		account.Time, report.simulated = run.Time, newSimulated(run, &run.Sequential, options.Machine)
	}
	report.sourceReport = newSourceReport(options, outcome.Observations, account.Time)
	f.summarise(command.ErrOrStderr(), report)
	return errors.Join(f.save(command, source, pfortran.Runner, outcome.Observations, account),
		saveReport(f.report, report))
}

type pfortranReport struct {
	sourceReport
	*simulated
}

func (f *pfortranRunFlags) summarise(out io.Writer, report pfortranReport) {
	s := report.simulated
	if s == nil {
		fmt.Fprintf(out, "Ran in %s with p = %d on %s.\n", table.Seconds(*report.Seconds).Text, f.p, f.transport)
		return
	}
	fmt.Fprintf(out, "Parallel time    %s\n", s.time(s.VirtualTime).Text)
	fmt.Fprintf(out, "Sequential time  %s\n", s.time(*s.SequentialTime).Text)
	if s.Speedup != nil && *s.SequentialTime > 0 {
		fmt.Fprintf(out, "Speed-up         %.2f with p = %d\n", *s.Speedup, f.p)
	}
}
