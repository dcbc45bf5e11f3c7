package machine

import (
	"syscall"
	"time"
)

// processorTime returns the time for which this operating-system process has had a core, in all its threads.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
