// Package memory refuses a run that cannot fit in this host's memory.
package memory

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"sync"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/gongbench/gong/internal/usage"
)

const gib = 1 << 30

// A limit is so many bytes, with the words that say what sets it.
type limit struct {
	bytes  float64
	source string
}

func (l *limit) lower(bytes float64, source string) {
	if bytes < l.bytes {
		*l = limit{max(0, bytes), source}
	}
}

// shared is the limit of this process and its children together.
var shared = sync.OnceValue(func() limit {
	l := limit{bytes: math.Inf(1)}
	if host, err := mem.VirtualMemory(); err == nil {
		l.lower(float64(host.Total), "this machine has")
	}
	if bytes, err := memlimit.FromCgroup(); err == nil {
		l.lower(float64(bytes), "this control group allows")
	}
	return l
})

// own is the limit of each process. The Go runtime has already taken over a gibibyte of its address space.
var own = sync.OnceValue(func() limit {
	l := limit{bytes: math.Inf(1)}
	var rlimit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &rlimit) == nil && rlimit.Cur < math.MaxInt64 {
		l.lower(float64(rlimit.Cur)-addressSpaceInUse(), "ulimit -v leaves")
	}
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &rlimit) == nil && rlimit.Cur < math.MaxInt64 {
		l.lower(float64(rlimit.Cur), "ulimit -d leaves")
	}
	return l
})

// addressSpaceInUse allows for the stacks of the threads that are yet to start.
func addressSpaceInUse() float64 {
	const threads = gib / 4
	info, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
	if err != nil {
		return threads
	}
	return threads + float64(info.VMS)
}

// Total returns the bytes that one process may use, or infinity if the host does not say.
func Total() float64 { return min(shared().bytes, own().bytes) }

// Ranks returns the bytes that p ranks of a transport take on one host, beside their program's data and messages.
func Ranks(transport string, p int) float64 {
	const goroutineRank, processRank, connection = 64 << 10, 16 << 20, 128 << 10
	ranks := float64(p)
	if transport == "goroutine" || transport == "sim" {
		return ranks * goroutineRank
	}
	return ranks * (processRank + min(ranks, 128)*connection)
}

// Check refuses, as bad input, the named run if it needs more bytes than one process can have.
func Check(run string, bytes float64) error { return CheckProcesses(run, bytes, 1) }

// CheckProcesses is Check for a run whose bytes are shared out among so many of this host's processes.
func CheckProcesses(run string, bytes float64, processes int) error {
	return check(run, bytes, processes, shared(), own())
}

func check(run string, bytes float64, processes int, shared, own limit) error {
	needs, l := fmt.Sprintf("%.1f GiB of memory", bytes/gib), shared
	if each := bytes / float64(processes); bytes <= shared.bytes {
		if each <= own.bytes {
			return nil
		}
		if l = own; processes > 1 {
			needs = fmt.Sprintf("%.1f GiB of memory in each process", each/gib)
		}
	}
	return usage.Errorf("%s needs about %s, but %s %.1f GiB: make it smaller, or let predict price it by formula",
		run, needs, l.source, l.bytes/gib)
}

// Confine has the garbage collector keep this process, one of so many on its host, within its share. Garbage could
// otherwise double a run that only just fits.
func Confine(processes int) {
	const margin = 0.9
	share := margin * min(shared().bytes/float64(processes), own().bytes)
	if share < float64(debug.SetMemoryLimit(-1)) {
		debug.SetMemoryLimit(int64(share))
	}
}
