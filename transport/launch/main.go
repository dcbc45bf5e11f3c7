package launch

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/transport"
)

// Main is the main function of a program of your own. It runs the program on the ranks and the transport that the
// command line chooses, and exits. Flags that were defined with package flag or pflag are parsed too, on every rank.
func Main(program func(transport.Endpoint)) {
	job := Register("main", func(ep transport.Endpoint, _ struct{}) (_ struct{}) {
		program(ep)
		return
	})
	c := newCommand()
	refusal := c.flags.Parse(os.Args[1:])
	if refusal == nil {
		_ = flag.CommandLine.Parse(append([]string{"--"}, c.flags.Args()...)) // only so that flag.Args has the rest
	}
	Serve()
	switch {
	case errors.Is(refusal, pflag.ErrHelp):
		fmt.Printf("Usage: %s [flags]\n\nFlags:\n%s", c.flags.Name(), c.flags.FlagUsagesWrapped(100))
		Exit(0)
	case refusal != nil:
		Exit(printError(usage.Errorf("%w\nRun '%s --help' for usage", refusal, c.flags.Name())))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := c.run(ctx, job)
	if errors.Is(err, ErrAllocationLost) {
		Exit(exitFailure)
	}
	if err != nil && ctx.Err() != nil {
		printError(errors.New("interrupted"))
		Exit(exitInterrupted)
	}
	Exit(printError(err))
}

// A command is the flags of a user's program.
type command struct {
	flags                     *pflag.FlagSet
	machine                   *machineflags.Flags
	options                   Options
	transport, trace, profile string
}

func newCommand() *command {
	c := &command{flags: pflag.NewFlagSet(filepath.Base(os.Args[0]), pflag.ContinueOnError)}
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	own.SortFlags = false
	own.IntVar(&c.options.P, "p", 0, "the number of `ranks` (default: the cores, or the launcher's ranks)")
	own.StringVar(&c.transport, "transport", "",
		"`name`: goroutine, shm, tcp, sim or mpi (default: goroutine, or tcp under a launcher)")
	own.DurationVar(&c.options.Timeout, "timeout", 0, "end the run with an error after this `time`")
	own.StringVar(&c.trace, "trace", "", "record the run in this `file`, for predict --trace")
	own.StringVar(&c.profile, "profile", "", "save a CPU profile of all ranks in this `file`, for go tool pprof")
	own.StringVar((*string)(&c.options.Placement), "placement", "",
		"`how` to choose --p of a launcher's ranks: packed (default) or spread")
	AddFlags(own)
	c.machine = machineflags.Register(own)
	c.machine.RegisterNetwork(own)

	// The program's own flags come first in the help.
	c.flags.SortFlags, c.flags.Usage = false, func() {}
	c.flags.SetOutput(io.Discard)
	c.flags.AddGoFlagSet(flag.CommandLine)
	c.flags.AddFlagSet(pflag.CommandLine)
	own.VisitAll(func(f *pflag.Flag) {
		if c.flags.Lookup(f.Name) != nil {
			os.Exit(printError(usage.Errorf("the program defines --%s, which is one of Gong's flags: rename it",
				f.Name)))
		}
		c.flags.AddFlag(f)
	})
	return c
}

// settle fills in the defaults, and returns what to say of a simulated machine.
func (c *command) settle() (statement []string, err error) {
	if c.transport = strings.ToLower(c.transport); c.transport == "" {
		c.transport = DefaultTransport()
	}
	onAllocation := joined != nil && !staysInProcess(c.transport)
	switch {
	case c.options.Placement != "" && !onAllocation:
		return nil, usage.Errorf("--placement applies only to the ranks of mpiexec or srun, on tcp or mpi")
	case c.flags.Changed("p"):
	case joined != nil:
		c.options.P = joined.launcher.Size
	default:
		c.options.P = min(cores.Available(), MaxLocalProcesses)
	}
	if err := (Config{Transport: c.transport, Workers: c.options.P}).Check(); err != nil {
		return nil, err
	}
	setup, err := c.machine.ForRun(c.transport, "", c.options.P, c.machine.Network)
	if err != nil {
		return nil, err
	}
	for _, warning := range setup.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	o := &c.options
	o.Machine, o.Model = setup.Machine, setup.Model
	o.Topology, o.Delay, o.Congestion = setup.Topology, setup.Delay, setup.Congestion
	o.Trace, o.Profile = c.trace != "", c.profile != ""
	return setup.Statement, errors.Join(Check(c.transport, *o), outfile.Check(c.trace, c.profile))
}

func (c *command) run(ctx context.Context, job Job[struct{}, struct{}]) error {
	statement, err := c.settle()
	if err != nil {
		return err
	}
	workers, err := Start(ctx, Config{Transport: c.transport, Workers: c.options.P})
	if err != nil {
		return err
	}
	outcome, err := job.Run(ctx, workers, c.options, struct{}{})
	if err = errors.Join(err, workers.Close()); err != nil {
		return err
	}
	if outcome.Simulation != nil {
		reportSimulation(os.Stderr, statement, c.options.Machine, outcome.Simulation)
	}
	return c.save(outcome.Observations)
}

func (c *command) save(seen Observations) error {
	if seen.Trace != nil {
		seen.Trace.Label = c.flags.Name()
		if err := outfile.Write(c.trace, seen.Trace.Write); err != nil {
			return err
		}
	}
	if seen.Profile == nil {
		return nil
	}
	if err := outfile.WriteBytes(c.profile, seen.Profile); err != nil {
		return err
	}
	split, err := SplitProfile(seen.Profile)
	if err == nil {
		fmt.Fprintf(os.Stderr, "Over all ranks: computation %.2f s, communication %.2f s, waiting %.2f s\n",
			split.Computation, split.Communication, split.Waiting)
	}
	return err
}
