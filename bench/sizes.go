package bench

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

const mebibyteWords = 1 << 17

// messageSizes goes beyond a mebibyte, and so beyond a core's own caches, where the ranks are few and that is quick.
func (s *site) messageSizes(ctx context.Context, workers *workerGroup) ([]int, error) {
	const fewRanks, quick = 16, 0.002
	// A word's time jumps where the transports stop buffering, and on some processors at a mebibyte. A size on either
	// side keeps each jump from spreading over the sizes between.
	const longWords, belowMebibyte = transport.LongBody / 8, mebibyteWords * 63 / 64
	sizes := slices.Compact(slices.Concat(logUniform(1, 1<<10, 6), logUniform(1<<10, longWords-1, 6),
		[]int{longWords, belowMebibyte, mebibyteWords}))
	if s.P == 1 || s.P > fewRanks {
		return sizes, nil
	}
	c := s.calibration(kernels.Runner{})
	trial := c.bandwidthTask(slices.Max(c.distances()))
	if err := s.observe(ctx, workers, s.Options, []task{trial}); err != nil || s.time(trial) > 2*quick {
		return sizes, err
	}
	return append(sizes, 300_000, 800_000), nil
}

// sizesFor keeps h-relations short under a delay, since they wait for it at each packet.
func sizesFor(c *calibration, sizes []int) []int {
	const patience = 0.02
	if !c.runner.Supersteps || c.options.Delay == 0 {
		return sizes
	}
	return logUniform(1, int(min(mebibyteWords, max(2, models.DefaultPacket*patience/c.options.Delay.Seconds()))), 12)
}

// logUniform returns both ends, and a size drawn from the middle half of each of so many equal stretches of the
// logarithm between them. Powers of two alone would land on the special cases of buffers and caches.
func logUniform(low, high, stretches int) []int {
	random := rand.New(rand.NewPCG(uint64(low), uint64(high)))
	sizes := []int{low}
	for i := range stretches {
		place := (float64(i) + 0.25 + random.Float64()/2) / float64(stretches)
		sizes = append(sizes, int(float64(low)*math.Pow(float64(high)/float64(low), place)))
	}
	return slices.Compact(append(sizes, high))
}
