// Package cli is Gong's commands. A program that passes its own kernels to Main gets all of them.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/transport/launch"
)

// Exit statuses other than 0 for success.
const (
	exitFailure     = 1
	exitBadInput    = 2
	exitRegression  = 3
	exitInterrupted = 130
)

// errRegression is wrapped by the error with which compare reports a slower cell.
var errRegression = errors.New("regression")

// An exitStatus is the error of a command that passes on its program's status. The program has said why.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// An app is what every command shares.
type app struct {
	kernels []kernels.Kernel
	harness *bench.Harness
}

// Main runs the gong command on the kernels, and exits.
func Main(list ...kernels.Kernel) {
	a := newApp(list)
	root := &cobra.Command{
		Use:   "gong",
		Short: "Benchmark parallel programs under four programming models, and set the theory beside the clock",
	}
	// One command a line, in the order of the help.
	cobra.EnableCommandSorting = false
	for _, command := range []func() *cobra.Command{
		a.benchCommand,
		a.runCommand,
		a.predictCommand,
		a.probeCommandWithMPI,
		a.recordCommand,
		a.listCommand,
		a.reportCommand,
		a.compareCommand,
		a.inspectCommand,
		a.timelineCommand,
		a.bspccCommand,
		a.bsprunCommand,
		a.pfortranCommand,
		a.mpascalCommand,
		a.kaplCommand,
		a.versionCommand,
	} {
		root.AddCommand(command())
	}
	addLauncherFlags(root)
	launch.Exit(execute(root))
}

// addLauncherFlags gives them to the commands that start ranks, which are those with a --timeout. Under a
// launcher, every command's ranks must first join.
func addLauncherFlags(command *cobra.Command) {
	if command.Flags().Lookup("timeout") != nil || launch.InJob() {
		launch.AddFlags(command.Flags())
	}
	for _, child := range command.Commands() {
		addLauncherFlags(child)
	}
}

func newApp(list []kernels.Kernel) *app {
	a := &app{kernels: list, harness: bench.New(list...)}
	if !runsOnEveryRank(os.Args[1:]) {
		launch.Serve()
	}
	return a
}

func execute(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// Whatever cobra refuses before a command starts is bad input.
	started, endSpinner := false, func() {}
	root.PersistentPreRun = func(command *cobra.Command, _ []string) {
		started, endSpinner = true, spinWhileQuiet(command)
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	command, err := root.ExecuteContextC(ctx)
	endSpinner()
	if status, passed := errors.AsType[exitStatus](err); passed && ctx.Err() == nil {
		return int(status)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, launch.ErrAllocationLost):
		// It has been printed already, since the launcher may kill this process at any moment.
		return exitFailure
	case ctx.Err() != nil:
		fmt.Fprintf(os.Stderr, "%s: interrupted\n", root.Name())
		return exitInterrupted
	case !started:
		fmt.Fprintf(os.Stderr, "%s: %s\nRun '%s --help' for usage.\n",
			root.Name(), excerpt.Message(err.Error()), command.CommandPath())
		return exitBadInput
	}
	// An error in a source program begins with its file and line, where editors look for them.
	if !errors.As(err, new(interface{ InSource() })) {
		fmt.Fprintf(os.Stderr, "%s: ", root.Name())
	}
	fmt.Fprintln(os.Stderr, excerpt.Message(err.Error()))
	switch {
	case usage.Is(err):
		return exitBadInput
	case errors.Is(err, errRegression):
		return exitRegression
	}
	return exitFailure
}
