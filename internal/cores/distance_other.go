//go:build !linux

package cores

import "time"

// Distance returns 0, since only Linux lets a thread choose its CPU.
func Distance() float64 { return 0 }

// Gather does nothing, for the same reason.
func Gather(time.Duration) {}

// CanGather says no.
func CanGather() bool { return false }
