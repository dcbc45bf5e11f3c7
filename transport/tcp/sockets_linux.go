package tcp

import (
	"errors"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// sendInBursts replaces BBR, where that is the system's default, by Reno, which any user may choose. BBR paces a
// connection at its last estimate of the bandwidth, which suits a stream but not a superstep's burst after a pause.
func sendInBursts(fd int) {
	if name, _ := unix.GetsockoptString(fd, unix.IPPROTO_TCP, unix.TCP_CONGESTION); strings.HasPrefix(name, "bbr") {
		_ = unix.SetsockoptString(fd, unix.IPPROTO_TCP, unix.TCP_CONGESTION, "reno") // BBR is only slower
	}
}

// The sockets never block, so these calls bypass Go's scheduler.

func receive(fd int, into []byte) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(fd), uintptr(unsafe.Pointer(&into[0])), uintptr(len(into)), 0, 0, 0)
	return int(n), errno
}

func send(fd int, header, body []byte) (int, unix.Errno) {
	// Joining a short frame costs less than the kernel's reading a message header and its vector.
	var short [256]byte
	if len(header)+len(body) <= len(short) {
		length := len(append(append(short[:0], header...), body...))
		n, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, uintptr(fd), uintptr(unsafe.Pointer(&short)), uintptr(length),
			unix.MSG_NOSIGNAL, 0, 0)
		return int(n), errno
	}
	parts := [2]unix.Iovec{{Base: unsafe.SliceData(header)}, {Base: unsafe.SliceData(body)}}
	parts[0].SetLen(len(header))
	parts[1].SetLen(len(body))
	message := unix.Msghdr{Iov: &parts[0], Iovlen: 2}
	n, _, errno := unix.RawSyscall(unix.SYS_SENDMSG, uintptr(fd), uintptr(unsafe.Pointer(&message)), unix.MSG_NOSIGNAL)
	return int(n), errno
}

// A poller finds the links that have something to read, in a time that does not grow with their number.
type poller struct {
	fd             int
	bell           *bell
	watched, found []*link
	events         [64]unix.EpollEvent
}

const bellEvent = -1

func newPoller(b *bell) (*poller, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	p := &poller{fd: fd, bell: b}
	if err := p.control(unix.EPOLL_CTL_ADD, b.fd, bellEvent); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *poller) control(operation, fd, index int) error {
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(p.fd, operation, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(index)}))
}

func (p *poller) watch(links []*link) (err error) {
	for _, l := range p.watched {
		err = errors.Join(err, p.control(unix.EPOLL_CTL_DEL, l.fd, 0))
	}
	p.watched = links
	for i, l := range links {
		err = errors.Join(err, p.control(unix.EPOLL_CTL_ADD, l.fd, i))
	}
	return err
}

func (p *poller) ready(park bool) ([]*link, error) {
	timeout := 0
	if park {
		timeout = -1
	}
	n, err := unix.EpollWait(p.fd, p.events[:], timeout)
	if err != nil && !errors.Is(err, unix.EINTR) {
		return nil, os.NewSyscallError("epoll_wait", err)
	}
	p.found = p.found[:0]
	for _, event := range p.events[:max(n, 0)] {
		if event.Fd == bellEvent {
			p.bell.silence()
		} else {
			p.found = append(p.found, p.watched[event.Fd])
		}
	}
	return p.found, nil
}

func (p *poller) close() { _ = unix.Close(p.fd) }
