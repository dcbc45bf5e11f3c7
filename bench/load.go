package bench

import (
	"fmt"
	"slices"
	"syscall"

	"github.com/shirou/gopsutil/v4/cpu"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport/launch"
)

// A load is the seconds that this process's cores have been up, have been busy, and have spent on it and its children.
type load struct{ up, busy, own float64 }

// watchLoad returns the load so far. What the system will not say is left 0.
func watchLoad() (l load) {
	times, _ := cpu.Times(true)
	for _, t := range times {
		if slices.ContainsFunc(cores.Own().CPUs, func(i int) bool { return t.CPU == fmt.Sprint("cpu", i) }) {
			busy := t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal
			l.up, l.busy = l.up+busy+t.Idle+t.Iowait, l.busy+busy
		}
	}
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if syscall.Getrusage(who, &usage) == nil {
			l.own += float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
		}
	}
	return l
}

// others returns the share of the cores that other programs have taken since the load was read. It is 0 under a
// launcher, whose other ranks are not this process's children.
func (l load) others() float64 {
	if launch.Allocation() != nil {
		return 0
	}
	return l.othersUntil(watchLoad())
}

func (l load) othersUntil(now load) float64 {
	if now.up <= l.up {
		return 0
	}
	return max(0, (now.busy-l.busy)-(now.own-l.own)) / (now.up - l.up)
}
