package cores

import (
	"runtime"

	"golang.org/x/sys/unix"
)

func affinity() []int {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return allCPUs()
	}
	var cpus []int
	for cpu := 0; len(cpus) < set.Count(); cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

func bind(own, all []int) (release func()) {
	runtime.LockOSThread()
	_ = setAffinity(own) // An unbound rank is only less steady.
	return func() {
		// A thread that is still bound stays locked, and so ends with its goroutine.
		if setAffinity(all) == nil {
			runtime.UnlockOSThread()
		}
	}
}

func setAffinity(cpus []int) error {
	var set unix.CPUSet
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	return unix.SchedSetaffinity(0, &set)
}
