//go:build !linux

package cores

import "time"

// Readable says no, since only Linux lets a thread choose its CPU.
func Readable() bool { return false }

// Read returns the zero Condition.
func Read() Condition { return Condition{} }

// Gather does nothing.
func Gather(time.Duration) {}
