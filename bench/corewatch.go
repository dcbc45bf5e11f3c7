package bench

import (
	"context"
	"slices"
	"time"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/transport/launch"
)

// A coreWatch holds jobs back while a virtual machine's host disturbs the cores. They are apart when it has moved them
// under different caches, which slows a message up to fivefold. They are slowed when another guest has the other
// hardware thread of one. The watch goes by its own readings of the cores, and never by what a job measures.
// A nil watch holds nothing back.
type coreWatch struct {
	read   func() cores.Condition
	gather func(time.Duration)
	now    func() time.Time

	distance bestReadings
	// paces has those of each CPU, since some kinds are always slower than others.
	paces []bestReadings

	// fullSpeed says that slowed cores are waited for too. That can take far longer than gathering them.
	fullSpeed bool

	started time.Time
	// expected is how long all the work is to take, without the waiting.
	expected, waited time.Duration
}

const (
	// Cores are apart, or slowed, when a reading is so many times the usual best.
	fartherWhenApart, slowerWhenSlowed = 3, 1.15
	gatheringSlice                     = 5 * time.Millisecond
)

// bestReadings has the least reading of each of the latest seconds, the last of which began at second.
type bestReadings struct {
	least  []float64
	second time.Time
	// usual leaves out the luckiest seconds, which might never come again. It is 0 before the first reading.
	usual float64
}

func (b *bestReadings) add(reading float64, now time.Time) {
	const rememberedSeconds = 120
	switch last := len(b.least) - 1; {
	case now.Sub(b.second) > time.Second:
		b.second, b.least = now, append(b.least[max(0, len(b.least)-rememberedSeconds):], reading)
	case reading < b.least[last]:
		b.least[last] = reading
	default:
		return
	}
	b.usual = fit.Quantile(b.least, 0.1)
}

// conditions says whether the suite's cores are to be watched, and how. They are to be as its saved machine's were.
func (s Suite) conditions() (near float64, fullSpeed, watched bool) {
	fullSpeed, watched = s.FullSpeed, true
	if probed := s.Saved.probedHere(); probed != nil {
		near, fullSpeed = probed.CoreDistance, fullSpeed || probed.FullSpeed
		watched = near > 0 || fullSpeed
	}
	return near, fullSpeed, watched && !s.NoGather && slices.ContainsFunc(s.Experiments, func(e Experiment) bool {
		return !e.Simulated() && (e.P > 1 || fullSpeed)
	})
}

// WaitsForFullSpeed reports whether the suite's samples do, which can take many times as long as its Estimate.
func (s Suite) WaitsForFullSpeed() bool {
	_, fullSpeed, watched := s.conditions()
	return fullSpeed && watched
}

// watchCores starts a watch over work that takes about so long. The distance of cores that are together is near, or 0
// if that is unknown. A launcher's ranks are not on this process's cores, and get no watch.
func watchCores(ctx context.Context, near float64, fullSpeed bool, work time.Duration) *coreWatch {
	if launch.Allocation() != nil || !cores.Readable() {
		return nil
	}
	w := &coreWatch{read: cores.Read, gather: cores.Gather, now: time.Now, fullSpeed: fullSpeed}
	w.start(ctx, near, work)
	return w
}

// start finds out what the cores are like at their best.
func (w *coreWatch) start(ctx context.Context, near float64, work time.Duration) {
	const savedSeconds, longestSearch = 20, 2 * time.Second
	if near > 0 {
		w.distance = bestReadings{least: slices.Repeat([]float64{near}, savedSeconds), usual: near}
	}
	w.started, w.expected = w.now(), work
	for (near == 0 || w.fullSpeed) && w.now().Sub(w.started) < min(longestSearch, work/25) && ctx.Err() == nil {
		w.gather(4 * gatheringSlice)
		w.apart()
	}
}

// apart reads the cores, remembers the reading, and says whether they are apart.
func (w *coreWatch) apart() bool {
	if w == nil {
		return false
	}
	c, now := w.read(), w.now()
	if c.Distance == 0 {
		return false
	}
	if w.distance.add(c.Distance, now); w.paces == nil {
		w.paces = make([]bestReadings, len(c.Paces))
	}
	for cpu, pace := range c.Paces {
		w.paces[cpu].add(pace, now)
	}
	return c.Distance > fartherWhenApart*w.near()
}

// near returns the distance of cores that are together, or 0 if it is unknown.
func (w *coreWatch) near() float64 {
	if w == nil {
		return 0
	}
	return w.distance.usual
}

// slowedPace returns the pace beyond which a core counts as slowed, or 0 if none is to.
func (w *coreWatch) slowedPace() (pace float64) {
	for cpu := 0; w != nil && w.fullSpeed && cpu < len(w.paces); cpu++ {
		pace = max(pace, slowerWhenSlowed*w.paces[cpu].usual)
	}
	return pace
}

// patience returns how long the next job may wait. Its allowance grows with the work done.
func (w *coreWatch) patience() time.Duration {
	if w == nil {
		return 0
	}
	worked := w.now().Sub(w.started) - w.waited
	if w.fullSpeed {
		return max(0, w.expected+8*worked-w.waited)
	}
	return max(0, w.expected/10+worked-w.waited)
}

// spend notes a wait.
func (w *coreWatch) spend(wait time.Duration) {
	if w != nil {
		w.waited += wait
	}
}

// awaitTogether gathers the cores until they are together, or until its patience ends.
func (w *coreWatch) awaitTogether(ctx context.Context) (stillApart bool) {
	if w == nil {
		return false
	}
	start, patience := w.now(), w.patience()
	defer func() { w.spend(w.now().Sub(start)) }()
	for w.apart() {
		if w.now().Sub(start) >= patience || ctx.Err() != nil {
			return true
		}
		w.gather(gatheringSlice)
	}
	return false
}
