package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gongbench/gong/bench/internal/linkprobe"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport/launch"
)

const (
	mebibyteWords = 1 << 17
	// Steps are probed from smallestSet to largestSet bytes: from inside the first cache to beyond most last ones.
	smallestSet, largestSet = 1 << 8, 1 << 25
	probePasses             = 5
)

// A Probe is a measured machine.
type Probe struct {
	Machine models.Machine `json:"machine"`
	Summary Summary        `json:"summary"`
	// WithinNode is set if there are several nodes of several ranks. The Summary's links are then those between nodes.
	WithinNode *Summary `json:"within_node,omitempty"`
	// Classic is bspbench's r, g and l on the same ranks.
	Classic models.Machine `json:"classic"`
}

// A Summary is a machine's headline figures, in seconds. Those that need two ranks are nil on one.
type Summary struct {
	// Sync is an empty superstep or a barrier, and Put each further put or message of 8 bytes: nil if noise hid it.
	Sync float64  `json:"sync"`
	Put  *float64 `json:"put"`
	// Latency is 8 bytes one way, and Bandwidth the bytes a second of 1 MiB one way.
	Latency   *float64 `json:"latency"`
	Bandwidth *float64 `json:"bandwidth"`
	// Flops is the DAXPY rate.
	Flops float64 `json:"flops"`
	// Transmit (T) is a packet's time at that bandwidth, and Process (P) the rest of the latency, less the overheads.
	Transmit *float64 `json:"transmit"`
	Process  *float64 `json:"process"`
	// Send and Receive are the software overheads of 8 bytes.
	Send    *float64 `json:"send"`
	Receive *float64 `json:"receive"`
}

// CheckProbe refuses, as bad input, an experiment on which Probe would pass a limit.
func CheckProbe(e Experiment) error {
	// In the largest h-relation a rank has each message three times: leaving, arriving and in its place.
	eachRank := 3 * 8 * mebibyteWords * linkprobe.Neighbours(e.P)
	return checkLimits(e, fmt.Sprintf("a probe at p = %d", e.P), float64(e.P)*float64(eachRank))
}

// Probe measures the machine for each of the runners, on the transport, ranks and network of the experiment.
// It calls progress ProbeStages times.
func (h *Harness) Probe(ctx context.Context, e Experiment, runners []string, progress func()) (probes []Probe, err error) {
	workers := h.newCrew(e.Transport, e.P)
	defer func() { err = errors.Join(err, workers.close()) }()
	classicPasses := probePasses
	if e.Options.Delay > 0 {
		classicPasses = 1 // each takes long, and the delay repeats well
	}
	classic, err := workers.bspbench(ctx, e.Options, classicPasses)
	if err != nil {
		return nil, err
	}
	layout := workers.workers.Layout(e.Options)
	// The steps are the same on every runner, so they are probed once.
	steps := &calibration{runner: "bsp", options: e.Options, layout: layout, steps: h.everyStep(e.P, runners)}
	var links []*calibration
	for _, runner := range runners {
		c := &calibration{runner: runner, options: e.Options, layout: layout}
		if e.P > 1 {
			c.sizes, c.creates = logUniform(1, c.largestMessage(), 12), c.runner == "mpascal"
		}
		links = append(links, c)
	}
	for pass := range probePasses {
		for _, c := range links {
			if err := c.probe(ctx, workers); err != nil {
				return nil, err
			}
			if err := c.probeDelay(ctx, workers); err != nil {
				return nil, err
			}
		}
		// Large inputs take long to make, and steps vary less than links.
		if pass%2 == 0 {
			if err := steps.record(ctx, workers, launch.Options{P: e.P, Placement: e.Options.Placement, Timeout: e.Options.Timeout}, steps.steps); err != nil {
				return nil, err
			}
		}
		progress()
	}
	for i, c := range links {
		m := c.machine(&classic.Machine)
		m.Runner, m.Cores = runners[i], layout.Cores
		steps.fitSteps(m)
		probe := Probe{Machine: *m, Summary: c.summary(m, m.Link, slices.Max(c.distances())), Classic: classic.Machine}
		if len(c.distances()) > 1 {
			probe.WithinNode = new(c.summary(m, m.Link.Node, 1))
		}
		probes = append(probes, probe)
	}
	return probes, nil
}

// ProbeStages is the number of times that Probe reports progress.
const ProbeStages = probePasses

// largestMessage keeps bsp's h-relations short, since they wait for any delay that is added to each packet.
func (c *calibration) largestMessage() int {
	const patience = 0.02
	if c.runner != "bsp" || c.options.Delay == 0 {
		return mebibyteWords
	}
	return int(min(mebibyteWords, max(2, models.DefaultPacket*patience/c.options.Delay.Seconds())))
}

// latencyTask is the ping-pong of one word. Under a delay it has fewer rounds than the undelayed one, so the two stay apart.
func (c *calibration) latencyTask(distance int) task {
	t := c.pattern(linkprobe.PingPong, 1, distance)
	if c.options.Delay > 0 {
		t.Params.Batch /= 2
	}
	return t
}

// probeDelay adds what a summary needs on a delayed network. A mebibyte would take too long, so that goes undelayed.
func (c *calibration) probeDelay(ctx context.Context, workers *crew) error {
	if c.options.Delay == 0 || len(c.sizes) == 0 {
		return nil
	}
	for _, distance := range c.distances() {
		if err := c.record(ctx, workers, c.options, []task{c.latencyTask(distance)}); err != nil {
			return err
		}
		if err := c.record(ctx, workers, c.withoutDelay(), []task{c.pattern(linkprobe.PingPong, mebibyteWords, distance)}); err != nil {
			return err
		}
	}
	return nil
}

// everyStep probes each kernel's steps once at each of a range of working sets.
func (h *Harness) everyStep(p int, runners []string) []task {
	var tasks []task
	for _, kernel := range h.kernels {
		for _, runner := range runners {
			params, err := kernel.Settle(kernels.Params{Runner: runner, P: p, N: max(kernel.Sizes.Default, kernel.Sizes.Large), Seed: 1})
			if err != nil {
				continue
			}
			for _, step := range h.stepsOf(params) {
				if slices.ContainsFunc(tasks, func(t task) bool { return t.Step == nameOf(step) }) {
					continue
				}
				for _, bytes := range logUniform(smallestSet, largestSet, 8) {
					tasks = append(tasks, task{Params: params, Step: nameOf(step), Bytes: bytes, Seconds: settlingTime(bytes)})
				}
			}
		}
	}
	return tasks
}

// logUniform returns both ends, and a size drawn from each of so many equal stretches of the logarithm between them.
// Powers of two alone would land on the special cases of buffers and caches.
func logUniform(low, high, stretches int) []int {
	random := rand.New(rand.NewPCG(uint64(low), uint64(high)))
	sizes := []int{low}
	for i := range stretches {
		sizes = append(sizes, int(float64(low)*math.Pow(float64(high)/float64(low), (float64(i)+random.Float64())/float64(stretches))))
	}
	return slices.Compact(append(sizes, high))
}

// summary describes the link between ranks that are so far apart.
func (c *calibration) summary(m *models.Machine, link *models.Link, distance int) Summary {
	s := Summary{Sync: c.round(c.pattern(linkprobe.Sync, 1, 1)), Flops: m.Rate}
	if m.BSP != nil && m.BSP.G > 0 {
		s.Put = &m.BSP.G
	}
	if len(c.sizes) == 0 {
		return s
	}
	delay := m.Link.Transmit * (1 + m.Link.Packets(mebibyteWords))
	s.Latency = new(c.round(c.latencyTask(distance)) / 2)
	s.Bandwidth = new(8 * mebibyteWords / (c.round(c.pattern(linkprobe.PingPong, mebibyteWords, distance))/2 + delay))
	s.Transmit = new(8 * models.DefaultPacket / *s.Bandwidth)
	s.Send, s.Receive = new(link.Send.At(1)), new(link.Receive.At(1))
	s.Process = new(max(0, *s.Latency-*s.Send-*s.Receive-*s.Transmit))
	if m.BSP == nil {
		s.Put = new(c.round(c.pattern(linkprobe.Stream, 1, distance)))
	}
	return s
}
