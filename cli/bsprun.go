package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/record/bsplib"
	"github.com/gongbench/gong/transport/launch"
)

var bsprunTransports = []string{bsplib.SharedMemory, "tcp", "mpi"}

type bsprunFlags struct {
	bsplib.Options
	trace, report string
	profile       bool
}

func (a *app) bsprunCommand() *cobra.Command {
	var f bsprunFlags
	command := &cobra.Command{
		Use:   "bsprun [--p N] -- PROGRAM [ARGS]",
		Short: "Run a BSPlib program from gong bspcc, and set its time beside W + H·g + S·l",
		Long: "Run a program that gong bspcc has built. Standard input and output are the program's, and the " +
			"summary goes to\n" +
			"standard error. To run on several hosts, let mpirun or srun start this command.",
		Example: "  gong bsprun --p 8 --profile --trace run.trace -- ./inprod\n" +
			"  predict --trace run.trace --machine cray-t3e\n" +
			"  mpirun -n 64 gong bsprun -- ./inprod",
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.settle(command, args); err != nil {
				return err
			}
			account, err := bsplib.Run(command.Context(), f.Options)
			if errors.Is(err, bsplib.ErrNoSupersteps) && f.trace+f.report == "" {
				warn(command, err.Error())
				return nil
			}
			if account != nil {
				if failure := f.show(command, account); failure != nil {
					return failure
				}
			}
			if exit, ok := errors.AsType[bsplib.ExitError](err); ok {
				return exitStatus(exit.Status)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.SetInterspersed(false)
	flags.IntVarP(&f.P, "p", "n", 0, "the `ranks` on offer (default: those that bsp_begin asks for, or the launcher's)")
	flags.StringVar(&f.Transport, "transport", "",
		"`transport`: "+joinNames(bsprunTransports)+" (default: shm, or tcp under a launcher)")
	flags.BoolVar(&f.profile, "profile", false, "list the supersteps by source line, with their work, h and imbalance")
	flags.StringVar(&f.trace, "trace", "", "record the run in this `file`, for predict --trace and gong timeline")
	flags.StringVar(&f.report, "report", "", "save the summary in this `file`, as JSON")
	flags.DurationVar(&f.Timeout, "timeout", 0, "fail after this `time`, such as 30s (default: never)")
	completeFlag(command, "transport", bsprunTransports...)
	return command
}

func (f *bsprunFlags) settle(command *cobra.Command, args []string) error {
	if command.Flags().Changed("p") && f.P < 1 {
		return usage.Errorf("p = %d: there must be at least one rank", f.P)
	}
	f.Command, f.Transport = args, strings.ToLower(f.Transport)
	if cluster := launch.Allocation(); cluster != nil {
		f.Transport, f.P = cmp.Or(f.Transport, "tcp"), cmp.Or(f.P, len(cluster.Hosts))
	}
	if f.Transport = cmp.Or(f.Transport, bsplib.SharedMemory); f.Transport != bsplib.SharedMemory {
		f.P = cmp.Or(f.P, min(cores.Available(), launch.MaxLocalProcesses))
	}
	if f.trace != "" {
		f.Detail = bsplib.Traffic
	} else if f.profile {
		f.Detail = bsplib.Supersteps
	}
	switch {
	case len(args) == 0:
		return usage.Errorf("name the program, as in: gong bsprun --p 4 -- ./inprod")
	case !slices.Contains(bsprunTransports, f.Transport):
		return usage.Errorf("a C program's ranks are processes, so --transport must be one of %s",
			joinNames(bsprunTransports))
	case sameFile(f.trace, args[0]) || sameFile(f.report, args[0]):
		return usage.Errorf("--trace or --report would overwrite the program %s: choose another name", args[0])
	}
	return outfile.Check(f.trace, f.report)
}

func (f *bsprunFlags) show(command *cobra.Command, account *bsplib.Account) error {
	out, rate := command.ErrOrStderr(), daxpyRate()
	err := writeBSPSummary(out, account, f.Transport, rate, f.profile)
	if f.report != "" {
		err = errors.Join(err, saveReport(f.report, newBSPReport(account, rate)))
	}
	if f.trace == "" {
		return err
	}
	recorded, untraced := account.Trace(rate)
	if untraced == nil {
		recorded.Label, recorded.Transport = filepath.Base(f.Command[0]), f.Transport
		untraced = outfile.Write(f.trace, recorded.Write)
	}
	if untraced == nil {
		fmt.Fprintln(out, "Saved, for gong timeline or: predict --trace", f.trace)
	}
	return errors.Join(err, untraced)
}

// daxpyRate measures this host's r in a few milliseconds, on the 1,024 values that bspbench uses.
func daxpyRate() float64 {
	prepare, perform := kernels.DAXPY.Probe(kernels.Params{}, 16*1024)
	prepare()
	rates := make([]float64, 15)
	for i := range rates {
		start := time.Now()
		for range 500 {
			rates[i] += perform().Operations
		}
		rates[i] /= time.Since(start).Seconds()
	}
	slices.Sort(rates)
	return rates[len(rates)/2]
}
