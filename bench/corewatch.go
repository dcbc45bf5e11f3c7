package bench

import (
	"context"
	"slices"
	"time"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/transport/launch"
)

// A coreWatch holds jobs back while the cores are apart. A virtual machine's host moves them between shared and
// separate caches, for many seconds at a time, which changes a message's time up to fivefold. The watch goes by its own
// readings of the cores, and never by what a job measures. A nil watch holds nothing back.
type coreWatch struct {
	distance func() float64
	gather   func(time.Duration)
	now      func() time.Time

	// nearest has the least distance in each of the latest seconds, the last of which began at second.
	nearest []float64
	second  time.Time

	// Waiting may take the allowance, and as long again as the work has taken since the start.
	started           time.Time
	allowance, waited time.Duration
}

const gatheringSlice = 5 * time.Millisecond

// joinsCores reports whether the cell's time depends on how far apart the cores are.
func (e Experiment) joinsCores() bool { return e.P > 1 && !e.Simulated() }

// watchCores starts a watch over work that takes about so long. The distance of cores that are together is near, or 0
// if that is unknown. A launcher's ranks are not on this process's cores, and get no watch.
func watchCores(ctx context.Context, near float64, work time.Duration) *coreWatch {
	if launch.Allocation() != nil || !cores.CanGather() {
		return nil
	}
	w := &coreWatch{distance: cores.Distance, gather: cores.Gather, now: time.Now}
	w.start(ctx, near, work)
	return w
}

// start finds out how near the cores can be, unless it is told.
func (w *coreWatch) start(ctx context.Context, near float64, work time.Duration) {
	const savedSeconds, longestSearch = 20, 2 * time.Second
	w.started, w.allowance = w.now(), work/10
	if near > 0 {
		w.nearest = slices.Repeat([]float64{near}, savedSeconds)
		return
	}
	for w.now().Sub(w.started) < min(longestSearch, work/25) && ctx.Err() == nil {
		w.gather(4 * gatheringSlice)
		w.apart()
	}
}

// apart reads the cores' distance, remembers it, and says whether it is several times that of cores that are together.
func (w *coreWatch) apart() bool {
	const rememberedSeconds, farther = 120, 3
	if w == nil {
		return false
	}
	distance := w.distance()
	if distance == 0 {
		return false
	}
	if now := w.now(); now.Sub(w.second) > time.Second {
		w.second, w.nearest = now, append(w.nearest[max(0, len(w.nearest)-rememberedSeconds):], distance)
	}
	latest := &w.nearest[len(w.nearest)-1]
	*latest = min(*latest, distance)
	return distance > farther*w.near()
}

// near returns the distance of cores that are together, or 0 if it is unknown. It leaves out the luckiest seconds,
// which might never come again.
func (w *coreWatch) near() float64 {
	if w == nil || len(w.nearest) == 0 {
		return 0
	}
	return fit.Quantile(w.nearest, 0.1)
}

// await gathers the cores until they are together, or until it has waited as long as it may.
func (w *coreWatch) await(ctx context.Context) (stillApart bool) {
	if w == nil {
		return false
	}
	start := w.now()
	defer func() { w.waited += w.now().Sub(start) }()
	worked := start.Sub(w.started) - w.waited
	deadline := start.Add(w.allowance + worked - w.waited)
	for w.apart() {
		if w.now().After(deadline) || ctx.Err() != nil {
			return true
		}
		w.gather(gatheringSlice)
	}
	return false
}
