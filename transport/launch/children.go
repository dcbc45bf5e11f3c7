package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/gongbench/gong/transport/launch/internal/control"
)

const (
	// childVariable marks a process as a worker, and holds the silence limit. Its link is the file after stderr.
	childVariable   = "GONG_WORKER"
	childDescriptor = 3
	loopback        = "127.0.0.1"
)

// A brood is a crew of copies of this program, on this host.
type brood struct {
	*crew
	// kill ends the processes; reaped waits for them and for their links' readers.
	killed context.Context
	kill   context.CancelFunc
	reaped sync.WaitGroup
}

func startChildren(ctx context.Context, n int, name func(worker int) string) (*crew, func(force bool), error) {
	if !served {
		return nil, nil, errors.New("ranks in other processes need launch.Serve to be called first, in main or TestMain")
	}
	b := &brood{crew: newCrew(n, settings.Silence)}
	b.secret = rand.Text()
	b.killed, b.kill = context.WithCancel(context.Background())
	// A worker's first report needs no order.
	hellos := request{workers: b.everyone(), replies: make(chan reply, n)}
	b.pending[hellos.serial] = hellos.replies
	for worker := range n {
		if err := b.spawn(worker, name(worker)); err != nil {
			b.release(true)
			return nil, nil, fmt.Errorf("starting %s: %w", name(worker), err)
		}
	}
	reports, err := b.gather(ctx, hellos)
	if err != nil {
		b.release(true)
		return nil, nil, err
	}
	for worker, hello := range reports {
		b.shares[worker], b.ips[worker] = hello.Share, loopback
	}
	return b.crew, b.release, nil
}

func (b *brood) spawn(worker int, name string) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return err
	}
	defer theirs.Close() //nolint:errcheck // The child has its own copy.
	link := control.New[report, order](ours, b.silence)
	b.links[worker] = link

	cmd := exec.CommandContext(b.killed, executable)
	cmd.Args, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Args, os.Stdout, os.Stderr, []*os.File{theirs}
	if worker == 0 {
		cmd.Stdin = os.Stdin
	}
	// The user's own setting of GOTRACEBACK comes later, and wins.
	cmd.Env = append(append([]string{"GOTRACEBACK=none"}, os.Environ()...), childVariable+"="+b.silence.String())
	cmd.SysProcAttr = dieWithParent()
	started, exited := make(chan error), make(chan *os.ProcessState, 1)
	b.reaped.Go(func() {
		// The parent whose death kills the child is a thread, which must therefore stay.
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
	b.reaped.Go(func() {
		err := b.hear(worker, link)
		b.lose(fmt.Errorf("%w: %s %s", ErrWorkerLost, name, b.fateOfChild(err, exited)))
	})
	return nil
}

func (b *brood) fateOfChild(err error, exited <-chan *os.ProcessState) string {
	if errors.Is(err, control.ErrSilent) {
		return fate(err, b.silence)
	}
	select {
	case <-time.After(grace / 2):
		return fate(err, b.silence)
	case state := <-exited:
		switch status, _ := state.Sys().(syscall.WaitStatus); {
		case status.Signal() == syscall.SIGKILL:
			return fmt.Sprintf("(pid %d) was killed: by a user, or by the system for want of memory", state.Pid())
		case status.Signaled():
			return fmt.Sprintf("(pid %d) was killed by a signal: %v", state.Pid(), status.Signal())
		}
		return fmt.Sprintf("(pid %d) exited with status %d before the run had ended", state.Pid(), state.ExitCode())
	}
}

func (b *brood) release(force bool) {
	defer b.kill()
	if force {
		b.kill()
	}
	b.close()
	defer time.AfterFunc(grace/2, b.kill).Stop()
	b.reaped.Wait()
}

func socketPair() (ours net.Conn, theirs *os.File, err error) {
	// Without the lock, a process started meanwhile could inherit an end and hide its owner's death.
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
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
	w := worker{link: control.New[order, report](conn, silence)}
	_, _ = w.serve(report{}) // however the link ends, the parent has the say
	return nil
}

// ErrWorkerLost is wrapped by the error of a run in which a process that Start started has died or frozen.
var ErrWorkerLost = errors.New("a process is lost")
