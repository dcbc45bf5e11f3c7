package launcher

import (
	"net"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// peerName returns the pid of the process that made a local socket, which it keeps after that end has closed.
func peerName(conn net.Conn) (name string) {
	local, ok := conn.(*net.UnixConn)
	if !ok {
		return ""
	}
	if raw, err := local.SyscallConn(); err == nil {
		_ = raw.Control(func(descriptor uintptr) { // the name stays empty on any failure
			peer, err := unix.GetsockoptUcred(int(descriptor), unix.SOL_SOCKET, unix.SO_PEERCRED)
			if err == nil && peer.Pid > 0 {
				name = strconv.Itoa(int(peer.Pid))
			}
		})
	}
	return name
}

// unread returns the bytes that wait in a pipe, or 0 for any other file.
func unread(file *os.File) int {
	if info, err := file.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return 0
	}
	bytes, _ := unix.IoctlGetInt(int(file.Fd()), unix.TIOCINQ) // 0 on failure
	return bytes
}
