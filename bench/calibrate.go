package bench

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gongbench/gong/bench/internal/linkprobe"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

const (
	// probeSeconds is the least that is spent on a pattern, and twice the least for a step.
	probeSeconds = 0.001
	// A repetition of a pattern has up to mostRounds, and about roundWords in all.
	mostRounds = 8
	roundWords = 4096
)

// A calibration is the probes for one runner on one set of ranks, and all that they have measured.
type calibration struct {
	runner  string
	options launch.Options
	layout  launch.Layout
	// sizes are the words of the messages to be priced.
	sizes []int
	steps []task
	// creates says that processes are created.
	creates bool
	traffic
	measured map[task][]measurement
}

func probeTask(runner string, p int, pattern string, words, rounds, distance int) task {
	return task{Seconds: probeSeconds, Params: kernels.Params{
		Kernel: linkprobe.Kernel.Name, Runner: runner, Variant: pattern, P: p, N: words, Batch: rounds, Block: distance,
	}}
}

// pattern returns the probe of a pattern between ranks that are so far apart.
func (c *calibration) pattern(name string, words, distance int) task {
	t := probeTask(c.runner, c.options.P, name, words, max(1, min(cmp.Or(c.rounds, mostRounds), roundWords/words)), distance)
	t.Seconds = max(t.Seconds, settlingTime(32*words))
	return t
}

// settlingTime is the time to spend on a probe that touches so many bytes. Caches and buffers take a few repetitions to
// settle, and a sample gives them no longer than its own length.
func settlingTime(bytes int) float64 {
	const secondsPerByte = 2e-9
	return min(sampleSeconds, max(probeSeconds/2, secondsPerByte*float64(bytes)))
}

func (c *calibration) gateTask() task {
	return probeTask(c.runner, c.options.P, linkprobe.Sync, 1, 0, 1)
}

// distances returns how far apart partners are: neighbours, and on a cluster also ranks on different nodes.
func (c *calibration) distances() []int {
	if node := ranksPerNode(c.layout); node > 1 && node < c.options.P {
		return []int{1, node}
	}
	return []int{1}
}

// tasks returns the probes of the software and the links, and those that must see any delay that is added to the links.
func (c *calibration) tasks() (undelayed, delayed []task) {
	undelayed = slices.Clone(c.steps)
	delayed = []task{c.gateTask()}
	if c.runner == "bsp" || len(c.steps) == 0 {
		delayed = append(delayed, c.pattern(linkprobe.Sync, 1, 1))
	}
	patterns := []string{c.likeness(), linkprobe.Stream}
	if c.layout.Oversubscribed {
		undelayed, patterns = append(undelayed, c.burstTask()), append(patterns, linkprobe.Exchange)
		if waiting, stream := c.switchTasks(); c.runner != "bsp" {
			undelayed = append(undelayed, waiting, stream)
		}
	}
	if c.creates {
		undelayed = append(undelayed, c.pattern(linkprobe.Creation, 1, 1))
	}
	for _, words := range c.sizes {
		for _, distance := range c.distances() {
			for _, name := range patterns {
				undelayed = append(undelayed, c.pattern(name, words, distance))
			}
		}
		if c.copiesNothing(words) {
			undelayed = append(undelayed, c.copyTask(words))
		}
		if c.runner == "bsp" {
			delayed = append(delayed, c.pattern(linkprobe.Blocks, words, 1))
		}
	}
	return distinct(undelayed), delayed
}

func distinct(tasks []task) (each []task) {
	for _, t := range tasks {
		if !slices.Contains(each, t) {
			each = append(each, t)
		}
	}
	return each
}

// probe runs every probe once more.
func (c *calibration) probe(ctx context.Context, workers *crew) error {
	undelayed, delayed := c.tasks()
	if c.options.Delay == 0 {
		return c.record(ctx, workers, c.options, slices.Concat(undelayed, delayed))
	}
	if err := c.record(ctx, workers, c.options, delayed); err != nil {
		return err
	}
	return c.record(ctx, workers, c.withoutDelay(), undelayed)
}

func (c *calibration) withoutDelay() launch.Options {
	options := c.options
	options.Delay, options.Congestion = 0, false
	return options
}

func (c *calibration) record(ctx context.Context, workers *crew, options launch.Options, tasks []task) error {
	measured, _, err := workers.measure(ctx, options, tasks...)
	if c.measured == nil {
		c.measured = map[task][]measurement{}
	}
	for i, m := range measured {
		c.measured[tasks[i]] = append(c.measured[tasks[i]], m)
	}
	return err
}

// around returns the calibration by the probes just before and after a sample, counted from 0.
func (c *calibration) around(sample int) *calibration {
	near := *c
	near.measured = map[task][]measurement{}
	for t, all := range c.measured {
		near.measured[t] = all[sample : sample+2]
	}
	return &near
}

// values returns one figure from each of the task's measurements.
func (c *calibration) values(t task, figure func(measurement) float64) []float64 {
	var values []float64
	for _, m := range c.measured[t] {
		values = append(values, figure(m))
	}
	return values
}

func wholeTime(m measurement) float64 { return m.Seconds }

// gate returns the time of an empty region: how far apart the ranks leave the start gate.
func (c *calibration) gate() float64 { return median(c.values(c.gateTask(), wholeTime)) }

// round returns the time of one round of the task's pattern, or 0 if it was not probed.
func (c *calibration) round(t task) float64 {
	whole := median(c.values(t, wholeTime))
	return max(whole/2, whole-c.gate()) / float64(t.Params.Batch)
}

// machine adds what was measured to the textbook's machine.
func (c *calibration) machine(classic *models.Machine) *models.Machine {
	m := classic.Clone()
	m.Runner = c.runner
	if c.layout.Oversubscribed {
		m.Cores = c.layout.Cores
	}
	c.fitSteps(m)
	c.fitLinks(m)
	if c.runner == "bsp" {
		c.fitSupersteps(m)
	} else {
		m.BSP = nil
	}
	return m
}

func (c *calibration) fitSteps(m *models.Machine) {
	points := map[string][]models.Point{}
	var spreads []float64
	for _, t := range c.steps {
		times := c.values(t, wholeTime)
		bytes := median(c.values(t, func(m measurement) float64 { return m.Bytes }))
		points[t.Step] = append(points[t.Step], models.Point{X: bytes, Y: median(times)})
		spreads = append(spreads, spread(times))
	}
	m.Steps, m.Ranges.Steps = map[string]models.Curve{}, map[string]models.Range{}
	for step, measured := range points {
		m.Steps[step], m.Ranges.Steps[step] = fit.Through(measured, fit.Flat), fit.Span(measured)
	}
	m.Spread.Compute = max(m.Spread.Compute, median(spreads))
}

// uneven returns each rank's share of the slowest's time for each step. Cores that other programs share differ from
// moment to moment, and a pipeline goes at the pace of its busiest stage, not of the slowest core.
func (c *calibration) uneven() map[string][]float64 {
	if c.layout.Oversubscribed || c.options.P == 1 {
		return nil
	}
	shares := map[string][]float64{}
	for _, tasks := range results.GroupBy(c.steps, func(t task) string { return t.Step }) {
		own := make([]float64, c.options.P)
		for _, t := range tasks {
			slowest := max(median(c.values(t, wholeTime)), math.SmallestNonzeroFloat64)
			for rank := range own {
				own[rank] += median(c.values(t, func(m measurement) float64 { return m.Ranks[rank] })) / slowest / float64(len(tasks))
			}
		}
		shares[tasks[0].Step] = own
	}
	return shares
}

// fitSupersteps takes l from empty supersteps, and g from h-relations of whole messages.
func (c *calibration) fitSupersteps(m *models.Machine) {
	m.BSP.L = c.round(c.pattern(linkprobe.Sync, 1, 1))
	var perWord []models.Point
	for _, words := range c.sizes {
		message := (c.round(c.pattern(linkprobe.Blocks, words, 1)) - m.BSP.L) / float64(linkprobe.Neighbours(c.options.P))
		perWord = append(perWord, models.Point{X: float64(words), Y: max(0, message-c.unneededCopy(words)) / float64(words)})
	}
	m.BSP.Block = fit.Through(perWord, fit.Flat)
}
