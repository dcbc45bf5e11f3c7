package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gongbench/gong/internal/socketpair"
	"github.com/gongbench/gong/transport/launch/internal/control"
)

const (
	// childVariable marks a process as a worker, and holds the silence limit. Its link is the file after stderr.
	childVariable   = "GONG_WORKER"
	childDescriptor = 3
	loopback        = "127.0.0.1"
)

// children supervises copies of this program, on this host.
type children struct {
	*supervisor
	// kill ends the processes; reaped waits for them and for their links' readers.
	killed context.Context
	kill   context.CancelFunc
	reaped sync.WaitGroup
}

func startChildren(ctx context.Context, n int, name func(worker int) string) (*supervisor, func(force bool), error) {
	if !served {
		return nil, nil, errors.New("ranks in other processes need launch.Serve to be called first, " +
			"in main or TestMain")
	}
	c := &children{supervisor: newSupervisor(n, settings.Silence)}
	c.secret = rand.Text()
	c.killed, c.kill = context.WithCancel(context.Background())
	// A worker's first response needs no request.
	hellos := round{workers: c.allWorkers(), replies: make(chan reply, n)}
	c.pending[hellos.serial] = hellos.replies
	for worker := range n {
		if err := c.spawn(worker, name(worker)); err != nil {
			c.release(true)
			return nil, nil, fmt.Errorf("starting %s: %w", name(worker), err)
		}
	}
	responses, err := c.gather(ctx, hellos)
	if err != nil {
		c.release(true)
		return nil, nil, err
	}
	for worker, hello := range responses {
		c.shares[worker], c.ips[worker] = hello.Share, loopback
	}
	return c.supervisor, c.release, nil
}

func (c *children) spawn(worker int, name string) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return err
	}
	defer theirs.Close() //nolint:errcheck // The child has its own copy.
	link := control.New[response, request](ours, c.silence)
	c.links[worker] = link

	cmd := exec.CommandContext(c.killed, executable)
	cmd.Args, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Args, os.Stdout, os.Stderr, []*os.File{theirs}
	if worker == 0 {
		cmd.Stdin = os.Stdin
	}
	// The user's own setting of GOTRACEBACK comes later, and wins.
	cmd.Env = append(append([]string{"GOTRACEBACK=none"}, os.Environ()...), childVariable+"="+c.silence.String())
	cmd.SysProcAttr = dieWithParent()
	started, exited := make(chan error), make(chan *os.ProcessState, 1)
	c.reaped.Go(func() {
		// Pdeathsig fires when the thread that started the child ends, so that thread must outlast the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if started <- err; err == nil {
			_ = cmd.Wait() // the state says more
			exited <- cmd.ProcessState
		}
	})
	if err := <-started; err != nil {
		return err
	}
	link.Excuse(func() bool { return isRunnable(cmd.Process.Pid) })
	c.reaped.Go(func() {
		err := c.receiveResponses(worker, link)
		c.fail(fmt.Errorf("%w: %s %s", ErrWorkerLost, name, c.describeChildLoss(err, exited)))
	})
	return nil
}

// runnable matches the status of a thread that wants a core, or is waiting for a disk.
var runnable = regexp.MustCompile(`(?m)^State:\s+[RD]`)

// isRunnable reads Linux's /proc. On an overloaded host, such a process can miss heartbeats for seconds.
func isRunnable(pid int) bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid)) // the pattern is well formed
	return slices.ContainsFunc(threads, func(path string) bool {
		status, _ := os.ReadFile(path) // a thread that has ended has none
		return runnable.Match(status)
	})
}

func (c *children) describeChildLoss(err error, exited <-chan *os.ProcessState) string {
	if errors.Is(err, control.ErrSilent) {
		return describeLoss(err, c.silence)
	}
	select {
	case <-time.After(grace / 2):
		return describeLoss(err, c.silence)
	case state := <-exited:
		switch status, _ := state.Sys().(syscall.WaitStatus); {
		case status.Signal() == syscall.SIGKILL:
			return fmt.Sprintf("(pid %d) was killed: by a user, or by the system for want of memory", state.Pid())
		case status.Signaled():
			if status.Signal() == syscall.SIGINT || status.Signal() == syscall.SIGTERM {
				// Ctrl-C ends a worker that has only just started. It reaches this process too, and is the real cause.
				select {
				case <-c.killed.Done():
				case <-time.After(grace):
				}
			}
			return fmt.Sprintf("(pid %d) was killed by a signal: %v", state.Pid(), status.Signal())
		}
		return fmt.Sprintf("(pid %d) exited with status %d before the run had ended", state.Pid(), state.ExitCode())
	}
}

func (c *children) release(force bool) {
	defer c.kill()
	if force {
		c.kill()
	}
	c.close()
	defer time.AfterFunc(grace/2, c.kill).Stop()
	c.reaped.Wait()
}

func socketPair() (ours net.Conn, theirs *os.File, err error) {
	pair, err := socketpair.New()
	if err != nil {
		return nil, nil, err
	}
	theirs = os.NewFile(uintptr(pair[1]), "link")
	if ours, err = control.Adopt(pair[0]); err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return ours, theirs, nil
}

// serveParent returns when the parent has closed the link, or has died.
func serveParent(limit string) error {
	silence, err := time.ParseDuration(limit)
	conn, noLink := control.Adopt(childDescriptor)
	if err != nil || noLink != nil {
		return fmt.Errorf("%s is for Gong's own use: unset it", childVariable)
	}
	// A silent parent has only been stopped, and may be continued. Its death closes the link.
	w := worker{link: control.NewPatient[request, response](conn, silence)}
	_, _ = w.serve(response{}) // the parent reports any failure
	return nil
}

// ErrWorkerLost is wrapped by the error of a run in which a process that Start started has died or frozen.
var ErrWorkerLost = errors.New("a process is lost")
