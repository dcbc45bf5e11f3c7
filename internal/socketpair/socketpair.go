// Package socketpair makes the two ends of a link between a process and its child.
package socketpair

import "syscall"

// New returns the descriptors of a connected pair of local sockets, which no process inherits unasked.
func New() (pair [2]int, err error) {
	// Without the lock, a process started meanwhile could inherit an end and hide its owner's death.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if pair, err = syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0); err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	return pair, err
}
