package profile

import "slices"

// mostIntervals bounds a Load: a longer run doubles its interval.
const mostIntervals = 256

// A Load is one processor's busy time, interval by interval from the start of the run.
type Load struct {
	Interval float64
	Busy     []float64
	// First is when the processor was first busy.
	First float64
}

// Add notes that the processor was busy between two times.
func (l *Load) Add(start, end float64) {
	if end <= start || start < 0 {
		return
	}
	if len(l.Busy) == 0 {
		l.First = start
	}
	for end > l.Interval*mostIntervals {
		l.widen()
	}
	for i := int(start / l.Interval); float64(i)*l.Interval < end; i++ {
		for len(l.Busy) <= i {
			l.Busy = append(l.Busy, 0)
		}
		l.Busy[i] += min(end, float64(i+1)*l.Interval) - max(start, float64(i)*l.Interval)
	}
}

func (l *Load) widen() {
	busy := make([]float64, (len(l.Busy)+1)/2)
	for i, time := range l.Busy {
		busy[i/2] += time
	}
	l.Interval, l.Busy = 2*l.Interval, busy
}

func (l *Load) total() (busy float64) {
	for _, time := range l.Busy {
		busy += time
	}
	return busy
}

// share returns the busy fraction of an interval, of which the last may be cut short by the end of the run.
func (l *Load) share(i int, end float64) float64 {
	if i >= len(l.Busy) {
		return 0
	}
	return min(1, l.Busy[i]/min(l.Interval, end-float64(i)*l.Interval))
}

// aligned returns the loads with one interval, so long that at most so many of them cover the run.
func (p *Profile) aligned(most int) (loads []processorLoad, interval float64) {
	loads = slices.Clone(p.loads)
	for _, l := range loads {
		interval = max(interval, l.Interval)
	}
	for len(loads) > 0 && interval*float64(most) < p.Time {
		interval *= 2
	}
	for i := range loads {
		for loads[i].Interval < interval {
			loads[i].widen()
		}
	}
	return loads, interval
}
