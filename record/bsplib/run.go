package bsplib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/transport/launch"
)

// MaxRanks is the most ranks of a program on shared memory.
const MaxRanks = 1024

// SharedMemory names the transport that the runtime has of its own.
const SharedMemory = "shm"

// Detail says how much of a run is kept.
type Detail int

// Each level includes those before it. log.c has the same list.
const (
	TotalsOnly Detail = iota
	Supersteps
	Traffic
)

// Options says how to run a program.
type Options struct {
	// Command is the program and its arguments.
	Command []string
	// P is the number of ranks on offer. On shared memory, 0 leaves it to the program's bsp_begin.
	P         int
	Transport string
	Detail    Detail
	// Timeout ends the run with an error; 0 means never.
	Timeout time.Duration
}

// An ExitError is the status with which a program ended, if not 0. The program, or its runtime, has said why.
type ExitError struct{ Status int }

func (e ExitError) Error() string { return fmt.Sprintf("the program exited with status %d", e.Status) }

// ErrNoSupersteps is the error of a program that ended well, but never called bsp_begin.
var ErrNoSupersteps = errors.New("the program never called bsp_begin, so it has no supersteps")

// Run runs a program on this process's standard input and output. It returns what the ranks did whenever they
// reached bsp_end, even if the program failed after that.
func Run(ctx context.Context, options Options) (*Account, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	log, err := os.CreateTemp("", "gong-bsprun-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(log.Name()) //nolint:errcheck // It is a temporary file.
	defer log.Close()           //nolint:errcheck // It was only read.
	if options.Timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeoutCause(ctx, options.Timeout,
			fmt.Errorf("%s did not end within --timeout %v", options.Command[0], options.Timeout))
		defer stop()
	}
	start := startup{Command: options.Command, Detail: options.Detail, Log: log.Name()}
	if options.Transport == SharedMemory {
		err = start.onThisHost(ctx, options.P)
	} else {
		err = start.throughRelays(ctx, options.Transport, options.P)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	account, unread := readLog(log, options.Detail)
	if errors.Is(unread, errNoRuntime) && err == nil {
		return nil, usage.Errorf("%s ran once, and not as a BSP program: build it with this release's gong bspcc",
			options.Command[0])
	}
	return account, cmp.Or(err, unread)
}

func (o Options) check() error {
	if _, err := exec.LookPath(o.Command[0]); err != nil {
		if _, here := exec.LookPath("./" + o.Command[0]); here == nil {
			return usage.Errorf("%s is not on the PATH: write ./%[1]s for the one in this folder", o.Command[0])
		}
		return usage.Errorf("%w", err)
	}
	switch {
	case o.Timeout < 0:
		return usage.Errorf("--timeout is %v: it must not be negative", o.Timeout)
	case o.Transport != SharedMemory:
		return launch.Config{Transport: o.Transport, Workers: o.P}.Check()
	case launch.Allocation() != nil:
		return usage.Errorf("on shm a BSPlib program starts its own ranks: leave out mpirun or srun, or choose " +
			"--transport tcp")
	case o.P < 0 || o.P > MaxRanks:
		return usage.Errorf("p = %d is outside the limit of 1 to %d ranks on one host", o.P, MaxRanks)
	}
	return nil
}

// A startup is what it takes to start a program's process. ranks.c reads the variables that it sets.
type startup struct {
	Command []string
	Detail  Detail
	Log     string
}

func (s startup) command(ctx context.Context, rank, p, cores int) (*exec.Cmd, error) {
	command := exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)
	command.Stdout, command.Stderr, command.Env = os.Stdout, os.Stderr, os.Environ()
	set(command, "PID", rank)
	set(command, "P", p)
	set(command, "CORES", cores)
	set(command, "DETAIL", int(s.Detail))
	if rank > 0 {
		return command, nil
	}
	command.Stdin = os.Stdin
	log, err := os.OpenFile(s.Log, os.O_WRONLY|os.O_APPEND, 0)
	pass(command, "LOG", log)
	return command, err
}

func set(command *exec.Cmd, name string, value int) {
	command.Env = append(command.Env, "GONG_BSP_"+name+"="+strconv.Itoa(value))
}

func pass(command *exec.Cmd, name string, file *os.File) {
	set(command, name, syscall.Stderr+1+len(command.ExtraFiles))
	command.ExtraFiles = append(command.ExtraFiles, file)
}

// start closes this process's copies of the files that the command is passed.
func start(command *exec.Cmd) error {
	err := command.Start()
	for _, file := range command.ExtraFiles {
		err = errors.Join(err, file.Close())
	}
	return err
}

func (s startup) onThisHost(ctx context.Context, p int) error {
	command, err := s.command(ctx, 0, p, cores.Available())
	if err != nil {
		return err
	}
	// The program is killed when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := start(command); err != nil {
		return usage.Errorf("%w", err)
	}
	return exitOf(command.Wait())
}

// exitOf turns the end of the program's first process into an error.
func exitOf(err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	if status, _ := exit.Sys().(syscall.WaitStatus); status.Signaled() {
		return fmt.Errorf("the program was killed by signal %d (%[1]v)", status.Signal())
	}
	return ExitError{exit.ExitCode()}
}
