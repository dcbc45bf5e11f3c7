package engine

import "github.com/gongbench/gong/models"

// report describes a run from each rank's readings at the two ends of its timed region.
func (w *world) report(region func(rank int) (start, stop reading), name func(label int32) string) Result {
	var (
		first = never
		last  reading
	)
	for rank := range w.ranks {
		start, stop := region(rank)
		if first = min(first, start.clock); rank == 0 || stop.clock > last.clock {
			last = stop
		}
	}
	result := Result{Finish: make([]float64, w.ranks)}
	end := last.clock
	if b := w.bsp; b != nil {
		b.addRegionWork()
		if end = max(end, b.workEnd); !b.takenEarly {
			result.Supersteps = &b.totals
		}
	}
	result.Simulation = models.Simulation{Time: w.scale.Units(end - first), Ranks: make([]models.Activity, w.ranks)}
	var busiest Time
	for rank := range w.ranks {
		start, stop := region(rank)
		computed, communicated := stop.computed-start.computed, stop.communicated-start.communicated
		result.Ranks[rank] = w.activity([parts]Time{computed, communicated, end - first - computed - communicated})
		result.Sequential += result.Ranks[rank].Computation
		result.Finish[rank] = w.scale.Units(stop.clock - first)
		if computed+communicated > busiest {
			busiest, result.BusiestRank = computed+communicated, rank
		}
	}
	if w.traffic != nil {
		path := last.trail.extend(last.trail.label, synchronisation, end)
		result.CriticalPath, result.BusiestLink = w.criticalPath(path, end-first, name), w.traffic.busiest()
	}
	return result
}
