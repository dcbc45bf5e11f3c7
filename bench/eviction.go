package bench

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

// evictionTask probes how much longer an exchange takes after a step has filled the ranks' caches with its own data.
// The patterns cannot show that: in them the transport's code and buffers have the caches to themselves.
var evictionTask = task{Evict: true, Bytes: models.EvictingBytes}

// timeEviction times exchanges of one word, in turn after a sweep through memory and after an idle wait. Both end at
// the same time on all ranks, so that none waits for another's sweep.
func timeEviction(ep transport.Endpoint) measurement {
	const pairs, lineWords = 6, 8
	data, group := make([]int64, models.EvictingBytes/8), kernels.NewGroup(ep)
	sweep := func() float64 {
		start := ep.Now()
		for i := 0; i < len(data); i += lineWords {
			data[i]++
		}
		return ep.Now() - start
	}
	sweep()
	sweeping := kernels.Sum(group, []float64{sweep()})[0] / float64(ep.Size())
	partner := kernels.NewPatternShare(kernels.Pattern{Distance: 1}, ep.Rank(), ep.Size()).Partner(ep.Rank())
	exchange := func(evict bool) float64 {
		ep.Barrier(0)
		due := ep.Now() + 2*sweeping
		if evict {
			sweep()
		}
		start := ep.Now()
		for start < due {
			start = ep.Now()
		}
		if partner >= 0 {
			transport.SendFrom(ep, partner, nil, transport.Bytes(data[:1]), transport.Load{Words: 1})
			ep.Release(ep.Receive().Bytes)
		}
		return ep.Now() - start
	}
	var extra []float64
	for range pairs {
		extra = append(extra, exchange(true)-exchange(false))
	}
	ep.Barrier(0)
	return measurement{Eviction: &models.Eviction{Sweep: sweeping, Extra: median(extra)}}
}

// evicts reports whether evictionTask is worth probing. Ranks that share cores evict each other's data anyway.
func (c *calibration) evicts() bool {
	return len(c.sizes) > 0 && !c.layout.Oversubscribed && c.largestSet >= models.EvictingBytes/16
}

// eviction is zero if it was not probed.
func (c *calibration) eviction() models.Eviction {
	return models.Eviction{
		Sweep: median(c.values(evictionTask, func(m measurement) float64 { return m.Eviction.Sweep })),
		Extra: max(0, median(c.values(evictionTask, func(m measurement) float64 { return m.Eviction.Extra }))),
	}
}
