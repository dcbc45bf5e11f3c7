package route

import (
	"os"

	"golang.org/x/sys/unix"
)

// A sleeper is a timerfd, which wakes Go's network poller to the microsecond.
type sleeper struct {
	descriptor int
	file       *os.File
}

func newSleeper() (*sleeper, error) {
	descriptor, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return &sleeper{descriptor, os.NewFile(uintptr(descriptor), "timerfd")}, nil
}

// arm makes the present or next wait end after so many seconds.
func (s *sleeper) arm(seconds float64) {
	// Zero would disarm it. With a descriptor that stays open and a positive time, the call cannot fail.
	after := unix.NsecToTimespec(max(1, int64(seconds*1e9)))
	_ = unix.TimerfdSettime(s.descriptor, 0, &unix.ItimerSpec{Value: after}, nil)
}

func (s *sleeper) wait() {
	// The caller reads the clock next, so a failed read is only an early return.
	var expirations [8]byte
	_, _ = s.file.Read(expirations[:])
}
