// Package suite lists Gong's own kernels.
package suite

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/aggregate"
	"github.com/gongbench/gong/kernels/broadcast"
	"github.com/gongbench/gong/kernels/dot"
	"github.com/gongbench/gong/kernels/lu"
	"github.com/gongbench/gong/kernels/multibroadcast"
	"github.com/gongbench/gong/kernels/sieve"
	"github.com/gongbench/gong/kernels/sort"
)

// All returns the seven kernels.
func All() []kernels.Kernel {
	return []kernels.Kernel{
		sieve.Kernel, sort.Kernel, aggregate.Kernel, multibroadcast.Kernel, broadcast.Kernel, dot.Kernel, lu.Kernel,
	}
}
