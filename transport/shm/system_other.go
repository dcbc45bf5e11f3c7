//go:build !linux

package shm

import (
	"errors"
	"os"
	"sync/atomic"
	"time"
)

// createFile makes a file that only this user can open. The last worker to join removes it.
func createFile() (file *os.File, path string, err error) {
	if file, err = os.CreateTemp("", "gong-shm-"); err != nil {
		return nil, "", err
	}
	return file, file.Name(), nil
}

func removeFile(path string) { _ = os.Remove(path) }

// sleep is a short nap, since this system cannot wait on a word.
func sleep(*atomic.Uint32) { time.Sleep(100 * time.Microsecond) }

func wake(*atomic.Uint32) {}

func allowSiblings() {}

func readProcess(int, uintptr, []byte) error { return errors.ErrUnsupported }

func writeProcess(int, uintptr, []byte) error { return errors.ErrUnsupported }
