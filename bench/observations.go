package bench

import (
	"context"
	"math"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport/launch"
)

// observations has all that each probe has measured, in order.
type observations map[task][]measurement

// observe runs each probe once more. The delayed ones see the options' delay, and the others do not.
func (o observations) observe(ctx context.Context, workers *workerGroup, options launch.Options, tasks []task) error {
	undelayed := options
	undelayed.Delay, undelayed.Congestion = 0, false
	for len(tasks) > 0 {
		job := nextJob(tasks, options != undelayed, workers.heapSharers())
		network := undelayed
		if job[0].Delayed {
			network = options
		}
		warmUp := warmUpFor(job[0])
		measured, _, err := workers.measure(ctx, network, append(warmUp, job...)...)
		if err != nil {
			return err
		}
		for i, m := range measured[len(warmUp):] {
			o[job[i]] = append(o[job[i]], m)
		}
		tasks = tasks[len(job):]
	}
	return nil
}

// warmUpFor returns what must precede a job's first task. Ranks that have just been woken take a millisecond or two to
// settle on their cores, which a sample or a large probe spends anyway.
func warmUpFor(first task) []task {
	const seconds = 0.002
	if !first.isProbe() || first.Seconds > seconds {
		return nil
	}
	return []task{{Pattern: kernels.Pattern{Name: kernels.Sync, Words: 1, Distance: 1}, Seconds: seconds}}
}

// jobBytes is the most that one process allocates in a job of several tasks.
const jobBytes = 24 << 20

// heapSharers returns the number of ranks that allocate from one heap.
func (w *workerGroup) heapSharers() int {
	if w.config.Isolate {
		return w.config.Workers
	}
	return 1
}

// nextJob returns as many of the first tasks as need the same network, and make too little garbage to start a
// collection, which would disturb them.
func nextJob(tasks []task, delays bool, heapSharers int) []task {
	bytes := 0
	for i, t := range tasks {
		bytes += heapSharers * t.footprint()
		if i > 0 && (bytes > jobBytes || delays && t.Delayed != tasks[0].Delayed) {
			return tasks[:i]
		}
	}
	return tasks
}

// gathered returns the task's measurements on cores that were together.
func (o observations) gathered(t task) []measurement {
	return slices.DeleteFunc(slices.Clone(o[t]), func(m measurement) bool { return m.Disturbed })
}

// trusted returns the task's gathered measurements or, if it has none, all.
func (o observations) trusted(t task) []measurement {
	if gathered := o.gathered(t); len(gathered) > 0 {
		return gathered
	}
	return o[t]
}

// values returns one figure from each of the task's trusted measurements.
func (o observations) values(t task, figure func(measurement) float64) []float64 {
	var values []float64
	for _, m := range o.trusted(t) {
		values = append(values, figure(m))
	}
	return values
}

// enoughToOutvote is the number of measurements among which typical leaves an interrupted one out.
const enoughToOutvote = 4

// times returns the task's times. Where they are many they are whole, as samples are. Where they are few, one
// interruption would outweigh the rest, so interruptions are left out of each.
func (o observations) times(t task) []float64 {
	if len(o.trusted(t)) < enoughToOutvote {
		return o.values(t, func(m measurement) float64 { return m.Undisturbed })
	}
	return o.values(t, func(m measurement) float64 { return m.Seconds })
}

// time returns the task's typical time, or 0 if it was not probed.
func (o observations) time(t task) float64 { return typical(o.times(t)) }

// typical returns the geometric mean, with each value held within half as much again of the median. A plain median
// would jump between a machine's fast and slow spells, and a plain mean would follow a few launches that are slow.
// Of fewer values it takes the lower median, since a disturbance only adds.
func typical(values []float64) float64 {
	const reach = 0.4
	switch {
	case len(values) == 2:
		return slices.Min(values)
	case len(values) < enoughToOutvote:
		return median(values)
	}
	logarithms := make([]float64, len(values))
	for i, value := range values {
		logarithms[i] = math.Log(max(tiny, value))
	}
	middle := median(logarithms)
	for i := range logarithms {
		logarithms[i] = min(middle+reach, max(middle-reach, logarithms[i]))
	}
	return math.Exp(mean(logarithms))
}

func distinct[T comparable](all []T) (each []T) {
	for _, item := range all {
		if !slices.Contains(each, item) {
			each = append(each, item)
		}
	}
	return each
}
