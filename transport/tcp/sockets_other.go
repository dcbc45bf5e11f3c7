//go:build !linux

package tcp

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func sendInBursts(int) {}

func receive(fd int, into []byte) (int, unix.Errno) { return result(unix.Read(fd, into)) }

func send(fd int, header, body []byte) (int, unix.Errno) {
	return result(unix.Writev(fd, [][]byte{header, body}))
}

func result(n int, err error) (int, unix.Errno) {
	errno, _ := errors.AsType[unix.Errno](err)
	return n, errno
}

// A poller finds the links that have something to read.
type poller struct {
	bell           *bell
	watched, found []*link
	fds            []unix.PollFd // the bell's, then the links'
}

func newPoller(b *bell) (*poller, error) {
	return &poller{bell: b, fds: []unix.PollFd{{Fd: int32(b.fd), Events: unix.POLLIN}}}, nil
}

func (p *poller) watch(links []*link) error {
	p.watched, p.fds = links, p.fds[:1]
	for _, l := range links {
		p.fds = append(p.fds, unix.PollFd{Fd: int32(l.fd), Events: unix.POLLIN})
	}
	return nil
}

func (p *poller) ready(park bool) ([]*link, error) {
	timeout := 0
	if park {
		timeout = -1
	}
	if _, err := unix.Poll(p.fds, timeout); errors.Is(err, unix.EINTR) {
		return nil, nil
	} else if err != nil {
		return nil, os.NewSyscallError("poll", err)
	}
	if p.fds[0].Revents != 0 {
		p.bell.silence()
	}
	p.found = p.found[:0]
	for i, l := range p.watched {
		if p.fds[i+1].Revents != 0 {
			p.found = append(p.found, l)
		}
	}
	return p.found, nil
}

func (*poller) close() {}
