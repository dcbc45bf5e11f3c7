package bench

import (
	"time"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport"
)

// A pacing has the ranks read their own cores' pace. The watch cannot do so for them: a core that idles, even between
// two processes, may come back beside another guest. The zero pacing reads nothing.
type pacing struct {
	// Slowed is the pace beyond which a core counts as slowed, and Patience the longest that a sample waits.
	Slowed   float64
	Patience time.Duration
}

// pacing keeps a wait well within the job's timeout, if it has one.
func (w *coreWatch) pacing(timeout time.Duration) pacing {
	const longest = 20 * time.Second
	if w.slowedPace() == 0 {
		return pacing{}
	}
	p := pacing{w.slowedPace(), min(longest, w.patience())}
	if timeout > 0 {
		p.Patience = min(p.Patience, timeout/10)
	}
	return p
}

// read returns the pace of the rank's core, or 0. A few ranks to each of so many cores are enough to find them all.
func (p pacing) read(ep transport.Endpoint, busy int) float64 {
	const ranksPerCore = 4
	if p.Slowed == 0 || ep.Rank() >= ranksPerCore*busy {
		return 0
	}
	return cores.Pace()
}

// awaitFullSpeed runs on every rank. It returns the seconds that it took, and whether a core is still slowed.
func (p pacing) awaitFullSpeed(ep transport.Endpoint, busy int) (waited float64, slowed bool) {
	// Most of another guest's pauses are shorter than a sample, but one that has lasted this long tends to go on.
	const lasting = 6 * time.Millisecond
	const slow, brief, late = 1, 2, 4
	for start, calm := time.Now(), time.Now(); ; {
		var vote uint64
		if p.read(ep, busy) > p.Slowed {
			vote |= slow
		}
		if time.Since(calm) < lasting {
			vote |= brief
		}
		if time.Since(start) > p.Patience {
			vote |= late
		}
		switch votes := ep.Barrier(vote); {
		case votes&(slow|brief) == 0, votes&(slow|late) == slow|late:
			return time.Since(start).Seconds(), votes&slow != 0
		case votes&slow != 0:
			calm = time.Now()
		}
	}
}
