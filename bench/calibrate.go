package bench

import (
	"context"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

const (
	// probeSeconds is the least that is spent on a pattern, and twice the least for a step.
	probeSeconds = 0.0006
	// roundWords is about the most words in all the rounds of one repetition of a pattern.
	roundWords = 4096
)

// A calibration is the probes for one runner on one set of ranks, and all that they have measured.
type calibration struct {
	runner  kernels.Runner
	options launch.Options
	layout  launch.Layout
	// sizes are the words of the messages to be priced, in each kind of traffic. The first kind gives the link.
	sizes    []int
	traffics []models.Traffic
	steps    []task
	// largestSet is the bytes in the largest working set of any step that is to be priced.
	largestSet float64
	// creates says that processes are created, and inPlace that the machine's messages are not copied out.
	creates, inPlace bool
	// thorough says that the probes are for a saved machine, and may each take as long as a sample.
	thorough bool
	observations
}

func patternTask(runner kernels.Runner, pattern kernels.Pattern) task {
	return task{Params: kernels.Params{Runner: runner.Name}, Pattern: pattern, Seconds: probeSeconds}
}

// patternSeconds is longer for a saved machine, whose probes find the caches and buffers cold. The others follow a
// sample with messages of the same size.
func (c *calibration) patternSeconds(words int) float64 {
	if c.thorough {
		return max(probeSeconds, settlingTime(96*words))
	}
	return max(probeSeconds, settlingTime(32*words))
}

// settlingTime is the time to spend on a probe that touches so many bytes. Caches and buffers take a few repetitions to
// settle, and a sample gives them no longer than its own length.
func settlingTime(bytes int) float64 {
	const secondsPerByte = 2e-9
	return min(sampleSeconds, max(probeSeconds/2, secondsPerByte*float64(bytes)))
}

// A message is what a link is probed with: so many words, in a kind of traffic, between ranks that are so far apart.
type message struct {
	models.Traffic
	words, distance int
}

// as returns the pattern with the name that carries such messages.
func (m message) as(name string) kernels.Pattern {
	rounds := max(1, min(m.Rounds, roundWords/m.words))
	return kernels.Pattern{Name: name, Words: m.words, Rounds: rounds, Distance: m.distance}
}

// streams reports whether messages follow each other one way, so that none shows its whole passage.
func (m message) streams() bool { return m.Pattern == kernels.Stream && m.Rounds == predict.MostRounds }

// whole returns the pattern from which the message's whole passage is taken.
func (m message) whole() kernels.Pattern {
	if m.streams() {
		return m.as(kernels.PingPong)
	}
	return m.as(m.Pattern)
}

// own returns the probe of a pattern on the runner itself.
func (c *calibration) own(pattern kernels.Pattern) task {
	return c.patient(patternTask(c.runner, pattern))
}

// patient lets a slow probe go on. Ranks that share cores take many repetitions to fall into their rhythm.
func (c *calibration) patient(t task) task {
	if t.Seconds, t.Longest = c.patternSeconds(t.Pattern.Words), 2*probeSeconds; c.thorough {
		t.Longest = sampleSeconds / 2
	}
	t.Longest = max(t.Longest, bufferingTime(float64(t.Pattern.Messages(c.options.P)), float64(t.Pattern.Words)))
	return t
}

// bare returns a probe whose time is all communication. Under a runner that interprets, it is the transport's.
func (c *calibration) bare(pattern kernels.Pattern) task {
	if c.runner.Interprets {
		return c.patient(patternTask(kernels.Runner{}, pattern))
	}
	return c.own(pattern)
}

func delayed(t task) task {
	t.Delayed = true
	return t
}

// plain returns a message of the machine's own link, between neighbours.
func (c *calibration) plain(words int) message { return message{c.traffics[0], words, 1} }

func (c *calibration) syncTask() task { return delayed(c.own(c.plain(1).as(kernels.Sync))) }

func (c *calibration) gateTask() task {
	return delayed(c.own(kernels.Pattern{Name: kernels.Sync, Words: 1, Distance: 1}))
}

func (c *calibration) creationTask() task { return c.own(c.plain(1).as(kernels.Creation)) }

func (c *calibration) blocksTask(words int) task {
	return delayed(c.own(c.plain(words).as(kernels.Blocks)))
}

// copiedWords is the size from which the time to copy a message out is worth probing.
const copiedWords = 256

func copyTask(words int) task {
	return task{Step: copyStep.Name, Bytes: 16 * words, Seconds: settlingTime(16 * words)}
}

// distances returns how far apart partners are: neighbours, and on a cluster also ranks on different nodes.
func (c *calibration) distances() []int {
	if node := ranksPerNode(c.layout); node > 1 && node < c.options.P {
		return []int{1, node}
	}
	return []int{1}
}

// messages returns all that are to be probed at one size.
func (c *calibration) messages(words int) (all []message) {
	for _, distance := range c.distances() {
		for _, traffic := range c.traffics {
			all = append(all, message{traffic, words, distance})
		}
	}
	return all
}

// tasks returns every probe, the delayed ones last.
func (c *calibration) tasks() []task {
	tasks := append(slices.Clone(c.steps), c.gateTask())
	if c.runner.Supersteps || len(c.steps) == 0 {
		tasks = append(tasks, c.syncTask())
	}
	if c.layout.Oversubscribed {
		tasks = append(tasks, c.sharingTasks()...)
	}
	if c.evicts() {
		tasks = append(tasks, evictionTask)
	}
	if c.creates {
		tasks = append(tasks, c.creationTask())
	}
	for _, words := range c.sizes {
		for _, m := range c.messages(words) {
			tasks = append(tasks, c.bare(m.whole()), c.bare(m.as(kernels.Stream)))
			if c.runner.Interprets {
				tasks = append(tasks, c.own(m.as(m.Pattern)))
			}
		}
		if c.inPlace && words >= copiedWords {
			tasks = append(tasks, copyTask(words))
		}
		if c.runner.Supersteps && (len(c.steps) > 0 || words <= mebibyteWords) {
			tasks = append(tasks, c.blocksTask(words))
		}
	}
	return delayedLast(distinct(tasks))
}

func delayedLast(tasks []task) []task {
	only := func(delayed bool) []task {
		return slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return t.Delayed != delayed })
	}
	return append(only(false), only(true)...)
}

// time returns a probe's typical time. A long message is probed too few times for a saved machine to go by it alone, so
// a word's time there is the median of its own and those of the sizes on either side. That drops a lone outlier, and
// keeps a jump between two sizes where it is.
func (c *calibration) time(t task) float64 {
	own, i := c.observations.time(t), slices.Index(c.sizes, t.Pattern.Words)
	if !c.thorough || i < 1 || i == len(c.sizes)-1 || c.sizes[i-1] <= roundWords {
		return own
	}
	var perWord []float64
	for _, words := range c.sizes[i-1 : i+2] {
		other := t
		other.Pattern.Words = words
		if other = c.patient(other); c.observations[other] == nil {
			return own
		}
		perWord = append(perWord, c.observations.time(other)/float64(words))
	}
	return median(perWord) * float64(t.Pattern.Words)
}

// gate returns the time of an empty region: how far apart the ranks leave the start gate.
func (c *calibration) gate() float64 { return c.time(c.gateTask()) }

// round returns the time of one round of the task's pattern, or 0 if it was not probed.
func (c *calibration) round(t task) float64 {
	whole := c.time(t)
	return max(whole/2, whole-c.gate()) / float64(t.Pattern.Rounds)
}

// copying returns the time in which the probes copy a message out, or 0 if that was not probed.
func (c *calibration) copying(words int) float64 { return float64(words) * c.time(copyTask(words)) }

// machine adds what was measured to the textbook's machine.
func (c *calibration) machine(ctx context.Context, classic *models.Machine) (*models.Machine, error) {
	m := classic.Clone()
	c.fitSteps(m)
	return m, c.fitCommunication(ctx, m)
}

// fitCommunication completes a machine that has its steps.
func (c *calibration) fitCommunication(ctx context.Context, m *models.Machine) error {
	m.Runner = c.runner.Name
	if c.layout.Oversubscribed {
		m.Cores = c.layout.Cores
		c.fitSharing(m)
	}
	err := c.fitLinks(ctx, m)
	if c.runner.Supersteps {
		c.fitSupersteps(m)
	} else {
		m.BSP = nil
	}
	return err
}

func (c *calibration) fitSteps(m *models.Machine) {
	points := map[string][]models.Point{}
	var spreads []float64
	for _, t := range c.steps {
		points[t.Step] = append(points[t.Step], models.Point{X: c.bytes(t), Y: c.time(t)})
		spreads = append(spreads, spread(c.times(t)))
	}
	m.Steps, m.Ranges.Steps = map[string]models.Curve{}, map[string]models.Range{}
	for step, measured := range points {
		m.Steps[step], m.Ranges.Steps[step] = fit.Through(measured, fit.Flat), fit.Span(measured)
	}
	m.Spread.Compute = max(m.Spread.Compute, median(spreads))
}

// bytes returns the working set that a step's probe really had.
func (o observations) bytes(t task) float64 {
	return median(o.values(t, func(m measurement) float64 { return m.Bytes }))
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
			for rank := range own {
				share := mean(c.values(t, func(m measurement) float64 { return m.Shares[rank] }))
				own[rank] += share / float64(len(tasks))
			}
		}
		shares[tasks[0].Step] = own
	}
	return shares
}

// fitSupersteps takes l from empty supersteps, and g from h-relations of whole messages.
func (c *calibration) fitSupersteps(m *models.Machine) {
	m.BSP.L = c.round(c.syncTask())
	var perWord []models.Point
	for _, words := range c.sizes {
		if blocks := c.blocksTask(words); c.observations[blocks] != nil {
			each := (c.round(blocks) - m.BSP.L) / float64(kernels.Neighbours(c.options.P))
			perWord = append(perWord, models.Point{
				X: float64(words), Y: max(0, each-c.savedCopy(words)) / float64(words),
			})
		}
	}
	m.BSP.Block = fit.Through(perWord, fit.Flat)
}

// savedCopy returns the time in which the probes copy a message out, if the machine's programs do not.
func (c *calibration) savedCopy(words int) float64 {
	if c.inPlace {
		return c.copying(words)
	}
	return 0
}
