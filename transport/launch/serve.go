package launch

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/transport/launch/internal/launcher"
	"github.com/gongbench/gong/transport/mpi"
)

// Exit statuses other than 0 for success.
const (
	exitFailure     = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// minSilence keeps heartbeats further apart than the pauses of a busy host.
const minSilence = time.Second

// What Serve found out about this process. Nothing else writes these.
var (
	served   bool
	settings launcher.Settings
	// joined is set on rank 0 of a launcher.
	joined *allocation
)

// AddFlags adds --interface, --address and --silence, so that a command accepts and describes them.
// Serve reads their values from the command line itself, since workers never reach the command's parser.
func AddFlags(flags *pflag.FlagSet) { new(launcher.Settings).AddFlags(flags) }

// InJob reports whether this process is a launcher's rank, or runs inside a Slurm job. Any command may then be given
// the flags of AddFlags, even one that runs no ranks. Call it after Serve.
func InJob() bool { return joined != nil || os.Getenv("SLURM_PROCID") != "" }

// Serve is the entry call of main and TestMain. In a worker it serves jobs and exits; otherwise it returns.
// Under mpiexec or srun, every rank but 0 is a worker, and rank 0 returns once they have all joined. A program that
// may run there must end with Exit.
func Serve() {
	if served {
		return
	}
	served = true
	if limit, isChild := os.LookupEnv(childVariable); isChild {
		_ = os.Unsetenv(childVariable) // fails only for a malformed name
		settings.Silence = launcher.DefaultSilence
		leaveSignalsToSupervisor()
		os.Exit(printError(serveParent(limit)))
	}
	wantsMPI, refusal := readCommandLine(os.Args[1:])
	l, err := launcher.Find(settings)
	if err != nil {
		os.Exit(printError(err))
	}
	// A single task is how srun runs any ordinary command.
	if l == nil || l.Size == 1 && !wantsMPI {
		if refusal == nil && settings.Interface+settings.Address != "" && l == nil {
			refusal = usage.Errorf("--interface and --address apply only under mpiexec or srun: " +
				"alone, Gong keeps to loopback")
		}
		if refusal != nil {
			os.Exit(printError(refusal))
		}
		return
	}
	joined = joinLaunch(l, wantsMPI, refusal)
}

// readCommandLine picks out the settings, and leaves every other flag and mistake to the command's own parser.
func readCommandLine(args []string) (wantsMPI bool, refusal error) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	settings.AddFlags(flags)
	flags.BoolP("help", "h", false, "")
	transports := flags.StringSlice("transport", nil, "")
	if flags.Parse(args) != nil {
		settings.Silence = launcher.DefaultSilence
	}
	if settings.Silence < minSilence {
		return false, usage.Errorf("--silence %v is too short to tell a busy rank from a dead one: give at least %v",
			settings.Silence, minSilence)
	}
	isMPI := func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), onMPI) }
	return mpi.Available && slices.ContainsFunc(*transports, isMPI), nil
}

// leaveSignalsToSupervisor lets a worker outlast Ctrl-C and a time limit's SIGTERM, which reach every process:
// the supervisor then saves its results and ends the workers. Unlike ignoring them, this is not inherited.
func leaveSignalsToSupervisor() {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)
}

// Exit ends the program with the status. Under a launcher it first shuts down the other ranks.
func Exit(status int) {
	if joined != nil {
		joined.exit(status)
	}
	os.Exit(status)
}

// printError prints an error, if there is one, and returns the exit status that goes with it.
func printError(err error) (status int) {
	if err == nil {
		return 0
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(os.Args[0]), excerpt.Message(err.Error()))
	if usage.Is(err) {
		return exitBadInput
	}
	return exitFailure
}
