package bench

import (
	"slices"

	"github.com/gongbench/gong/results"
)

// correctSlowdowns puts all that the survey has observed at full speed. Sites may share their steps.
func (s *survey) correctSlowdowns() {
	slowedPace := s.cores.slowedPace()
	for _, site := range s.sites {
		links := site.atFullSpeed(slowedPace)
		for _, c := range site.links {
			c.observations = links
		}
		if site.steps != nil && site.steps.first == site {
			site.steps.observations = site.steps.atFullSpeed(slowedPace)
		}
	}
}

// atFullSpeed returns the observations as cores that no other guest slows would have made them. Samples wait for such
// cores, but a probe has too little time for that. So a task with few measurements at full speed keeps its slowed ones,
// divided by how much the probes that are like it were slowed. A core is slowed beyond the pace, unless that is 0.
func (o observations) atFullSpeed(slowedPace float64) observations {
	const enoughAlone, enoughAlike = 3, 5
	if slowedPace == 0 {
		return o
	}
	slowed := func(m measurement) bool { return m.Pace > slowedPace }
	var tasks []task
	var all []float64
	inFamily := map[family][]float64{}
	for t := range o {
		own := slowdowns(o.trusted(t), slowed)
		tasks, all, inFamily[t.family()] = append(tasks, t), append(all, own...), append(inFamily[t.family()], own...)
	}
	corrected := observations{}
	for _, alike := range results.GroupBy(tasks, task.family) {
		factors := inFamily[alike[0].family()]
		if len(factors) < enoughAlike {
			factors = all
		}
		factor := max(1, median(factors))
		for _, t := range alike {
			if corrected[t] = slices.DeleteFunc(slices.Clone(o.trusted(t)), slowed); len(corrected[t]) >= enoughAlone {
				continue
			}
			for _, m := range o.trusted(t) {
				if slowed(m) {
					m.Seconds, m.Undisturbed = m.Seconds/factor, m.Undisturbed/factor
					corrected[t] = append(corrected[t], m)
				}
			}
		}
	}
	return corrected
}

// slowdowns returns, for each of one task's measurements at full speed, how many times as long its slowed ones take.
func slowdowns(measured []measurement, slowed func(measurement) bool) (factors []float64) {
	var slow []float64
	for _, m := range measured {
		if slowed(m) {
			slow = append(slow, m.Seconds)
		}
	}
	if slow == nil {
		return nil
	}
	usual := median(slow)
	for _, m := range measured {
		if !slowed(m) && m.Seconds > 0 {
			factors = append(factors, usual/m.Seconds)
		}
	}
	return factors
}

// A family is the probes that another guest slows by about the same factor.
type family struct {
	step, runner string
	// large probes wait for caches and memory, which slow down less than a core does.
	large bool
}

func (t task) family() family {
	const largeBytes = 64 << 10
	return family{t.Step, t.Params.Runner, max(t.Bytes, 16*t.Pattern.Words) > largeBytes}
}
