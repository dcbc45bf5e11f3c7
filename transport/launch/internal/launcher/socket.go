package launcher

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gongbench/gong/transport/tcp"
)

// socketPath returns the job's local socket, in a folder that only this user may enter.
func (l *Launcher) socketPath() (string, error) {
	folder := filepath.Join(os.TempDir(), fmt.Sprintf("gong-%d", os.Getuid()))
	if err := os.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%w: set TMPDIR to a folder of yours", err)
	}
	info, err := os.Lstat(folder)
	if err != nil {
		return "", err
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); !ok || int(owner.Uid) != os.Getuid() || !info.IsDir() ||
		info.Mode().Perm()&0o077 != 0 {
		return "", fmt.Errorf("%s is not a private folder of yours: remove it, or set TMPDIR", folder)
	}
	// Socket paths are short, and job names are not.
	name := sha256.Sum256([]byte(l.Name + l.job))
	return filepath.Join(folder, fmt.Sprintf("%x", name[:8])), nil
}

// offerLocally hands the value to whoever connects to the job's socket, until the listener is closed.
func (l *Launcher) offerLocally(value string) (net.Listener, error) {
	path, err := l.socketPath()
	if err != nil {
		return nil, err
	}
	_ = os.Remove(path) // left by a killed job of the same name, if it is there at all
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, fmt.Errorf("%w: set TMPDIR to a short path on a local disk", err)
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			// A rank that gets nothing says so itself.
			_, _ = io.WriteString(conn, value)
			_ = conn.Close()
		}
	}()
	return listener, nil
}

func (l *Launcher) fetchLocally(ctx context.Context) (string, error) {
	path, err := l.socketPath()
	if err != nil {
		return "", err
	}
	conn, err := l.reach(ctx, func() (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", path) })
	if err != nil {
		return "", err
	}
	deadline, _ := ctx.Deadline()
	failed := conn.SetDeadline(deadline)
	value, err := io.ReadAll(io.LimitReader(conn, 1024))
	if errors.Join(failed, err, conn.Close()) != nil {
		return "", l.NeverJoined([]int{0})
	}
	return string(value), nil
}

// reach keeps trying to reach rank 0, which may start later than this rank.
func (l *Launcher) reach(ctx context.Context, dial func() (net.Conn, error)) (net.Conn, error) {
	var cause error
	for pause := time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		conn, err := dial()
		switch {
		case err == nil:
			return conn, nil
		case errors.Is(err, tcp.ErrRejected):
			return nil, fmt.Errorf("rank %d on %s: %w", l.Rank, Host(), err)
		case ctx.Err() == nil || cause == nil:
			cause = err
		}
		if ctx.Err() != nil {
			return nil, fmt.Errorf("%w (%w)", l.NeverJoined([]int{0}), cause)
		}
		time.Sleep(pause)
	}
}
