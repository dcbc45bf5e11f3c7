package shm

import (
	"fmt"
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// createFile makes a file that is in no folder, and so cannot be left behind.
func createFile() (file *os.File, path string, err error) {
	fd, err := unix.MemfdCreate("gong", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, "", err
	}
	path = fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), fd)
	return os.NewFile(uintptr(fd), path), path, nil
}

func removeFile(string) {}

const futexWait, futexWake = 0, 1

// sleep lasts while the word is 1, or less.
func sleep(word *atomic.Uint32) {
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait, 1, 0, 0, 0)
}

func wake(word *atomic.Uint32) {
	_, _, _ = unix.RawSyscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, 1, 0, 0, 0)
}

// allowSiblings lets the parent's other children copy this process's memory, where only ancestors may by default.
func allowSiblings() { _ = unix.Prctl(unix.PR_SET_PTRACER, uintptr(os.Getppid()), 0, 0, 0) }

func readProcess(process int, address uintptr, into []byte) error {
	return copyProcess(unix.ProcessVMReadv, process, address, into)
}

func writeProcess(process int, address uintptr, from []byte) error {
	return copyProcess(unix.ProcessVMWritev, process, address, from)
}

func copyProcess(
	call func(int, []unix.Iovec, []unix.RemoteIovec, uint) (int, error), process int, address uintptr, own []byte,
) error {
	for len(own) > 0 {
		local := []unix.Iovec{{Base: &own[0]}}
		local[0].SetLen(len(own))
		n, err := call(process, local, []unix.RemoteIovec{{Base: address, Len: len(own)}}, 0)
		if err != nil {
			return err
		}
		address, own = address+uintptr(n), own[n:]
	}
	return nil
}
