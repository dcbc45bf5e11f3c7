// Package memory refuses a run that cannot fit in this host's memory.
package memory

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/gongbench/gong/internal/usage"
)

// Total returns the bytes that this process and its children may use, or infinity if the host does not say.
var Total = sync.OnceValue(func() float64 {
	total := math.Inf(1)
	if host, err := mem.VirtualMemory(); err == nil {
		total = float64(host.Total)
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		total = min(total, float64(limit))
	}
	return total
})

// Check refuses, as bad input, the named run if it needs more bytes than there are.
func Check(run string, bytes float64) error {
	const gib = 1 << 30
	if bytes > Total() {
		return usage.Errorf("%s needs about %.1f GiB of memory, but this machine has %.1f GiB: make it smaller, "+
			"or let predict price it by formula", run, bytes/gib, Total()/gib)
	}
	return nil
}
