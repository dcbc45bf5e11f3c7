package bench

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/transport/launch"
)

const (
	// DefaultLaunches is the number of times that the ranks are started for a machine that is to be saved.
	DefaultLaunches = 60
	// DefaultPatience keeps those launches within a minute and a half, unless three of them take longer.
	DefaultPatience = 75 * time.Second
	fewestLaunches  = 3
	// QuickLaunches is enough for a summary.
	QuickLaunches = 5
	// ProbeStages is the number of times that Probe reports progress.
	ProbeStages = QuickLaunches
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

// A ProbePlan says what to probe.
type ProbePlan struct {
	// Experiments give the transports, ranks and networks. Of their params only P counts.
	Experiments []Experiment
	Runners     []string
	// Kernels names those whose steps are probed; none means all.
	Kernels []string
	// Launches is the number of times that each experiment's ranks are started.
	Launches int
	// Patience, if not 0, is the time after which no further round of launches starts, once there have been three.
	Patience time.Duration
	// NoGather leaves the cores wherever a virtual machine's host puts them.
	NoGather bool
	// FullSpeed describes the cores as they are while no other guest of that host slows them.
	FullSpeed bool
}

// Stages returns the number of times that ProbeAll reports progress, if its patience lasts.
func (p ProbePlan) Stages() int { return p.Launches * len(p.Experiments) }

// Probe measures the machine for each of the runners, on the transport, ranks and network of the experiment.
// It calls progress ProbeStages times.
func (h *Harness) Probe(ctx context.Context, e Experiment, runners []string, progress func()) ([]Probe, error) {
	return h.ProbeAll(ctx, ProbePlan{Experiments: []Experiment{e}, Runners: runners, Launches: ProbeStages}, progress)
}

// ProbeAll measures the machine for each of the plan's experiments and runners. The experiments take turns, so that
// each is spread over the whole time. After a failure it also returns the machines that can be made of what it has.
func (h *Harness) ProbeAll(ctx context.Context, plan ProbePlan, progress func()) ([]Probe, error) {
	s, err := h.newSurvey(plan)
	if err != nil {
		return nil, err
	}
	err = s.run(ctx, progress)
	s.correctSlowdowns()
	probes, fitErr := s.probes(context.WithoutCancel(ctx))
	return probes, errors.Join(err, fitErr)
}

// A survey is a probe in progress.
type survey struct {
	*Harness
	ProbePlan
	chosen []kernels.Kernel
	sites  []*site
	// record is what all the machines have in common.
	record  models.Probed
	cores   *coreWatch
	started time.Time
}

// A site is one experiment's probes.
type site struct {
	Experiment
	layout launch.Layout
	// links has a calibration for each runner. They share their observations, and so the probes that they both need.
	links []*calibration
	observations
	bspbench []measurement
	// steps may be shared with other sites, since a step's time does not depend on the transport.
	steps    *stepSurvey
	launches int
}

func (h *Harness) newSurvey(plan ProbePlan) (*survey, error) {
	s := &survey{Harness: h, ProbePlan: plan, record: predict.Here()}
	var err error
	if s.chosen, err = chooseKernels(h.kernels, plan.Kernels); err != nil {
		return nil, err
	}
	for _, e := range plan.Experiments {
		s.sites = append(s.sites, &site{Experiment: e, observations: observations{}})
	}
	return s, nil
}

func (s *survey) run(ctx context.Context, progress func()) error {
	s.started = time.Now()
	load := watchLoad()
	s.record.When = s.started.UTC().Truncate(time.Second)
	if !s.NoGather {
		s.cores = watchCores(ctx, 0, s.FullSpeed, s.ProbePlan.Estimate())
	}
	defer func() {
		s.record.Busy, s.record.CoreDistance = load.others(), s.cores.near()
		s.record.FullSpeed = s.cores.slowedPace() > 0
	}()
	// One rank borrows the steps of more, if there are any.
	order := slices.SortedStableFunc(slices.Values(s.sites), func(a, b *site) int {
		return cmp.Compare(min(2, b.P), min(2, a.P))
	})
	for round := range s.Launches {
		if round >= fewestLaunches && s.Patience > 0 && time.Since(s.started) > s.Patience {
			break
		}
		for _, site := range order {
			if err := s.launch(ctx, site); err != nil {
				return err
			}
			progress()
		}
	}
	return nil
}

// progress returns the share of the survey that is over with the site's present launch.
func (s *survey) progress(site *site) float64 {
	done := float64(site.launches+1) / float64(s.Launches)
	if s.Patience > 0 {
		done = max(done, time.Since(s.started).Seconds()/s.Patience.Seconds())
	}
	return min(1, done)
}

// launch starts a site's ranks, and runs the probes that are due.
func (s *survey) launch(ctx context.Context, site *site) (err error) {
	workers := s.newWorkers(site.Transport, site.P)
	workers.longLived, workers.cores = true, s.cores
	defer func() { err = errors.Join(err, workers.close()) }()
	if site.links == nil {
		if err := s.prepare(ctx, site, workers); err != nil {
			return err
		}
	}
	// Under a delay each pass of bspbench takes long, and the delay repeats well.
	const bspbenchPasses = 15
	if site.bspbench == nil || site.Options.Delay == 0 && site.launches%max(1, s.Launches/bspbenchPasses) == 0 {
		measured, _, err := workers.measure(ctx, site.Options, bspbenchTasks(site.P)...)
		if err != nil {
			return err
		}
		site.bspbench = append(site.bspbench, measured...)
	}
	due := site.due(site.tasks(), s.progress(site))
	if err := site.observe(ctx, workers, site.Options, delayedLast(due)); err != nil {
		return err
	}
	if err := site.steps.observeAt(ctx, site, workers, s.progress(site)); err != nil {
		return err
	}
	site.launches++
	return nil
}

// due returns the probes for a launch, shuffled, when so much of the survey is to be done by its end. A machine's slow
// spells last for seconds, so many short launches that each have a part of the probes see more of them than a few long
// ones. A slow probe runs less often: by the root of its time, which gives the least variance for the time spent.
// A run on cores that were apart is made up for.
func (o observations) due(tasks []task, progress float64) []task {
	const fewestRuns, mostRuns, runsOfOneSecond = 3, 15, 0.6
	var due []task
	for i, t := range tasks {
		if o[t] != nil {
			quickest := slices.Min(o.values(t, func(m measurement) float64 { return m.Elapsed }))
			runs := min(mostRuns, max(fewestRuns, runsOfOneSecond/math.Sqrt(quickest)))
			// Probes that are equally slow fall due in different launches.
			_, phase := math.Modf(float64(i) * math.Phi)
			if float64(len(o.gathered(t))) >= (runs-1)*progress+phase {
				continue
			}
		}
		due = append(due, t)
	}
	rand.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
	return due
}

func (s *site) tasks() (tasks []task) {
	for _, c := range s.links {
		tasks = slices.Concat(tasks, c.tasks(), c.summaryTasks())
		for _, words := range c.sizes {
			if words >= copiedWords {
				tasks = append(tasks, copyTask(words))
			}
		}
	}
	return distinct(tasks)
}

// prepare chooses a site's probes, now that the layout of its ranks is known.
func (s *survey) prepare(ctx context.Context, site *site, workers *workerGroup) error {
	if err := workers.start(ctx); err != nil {
		return err
	}
	site.layout = workers.running.Layout(site.Options)
	sizes, err := site.messageSizes(ctx, workers)
	if err != nil {
		return err
	}
	for _, name := range s.Runners {
		c := site.calibration(runners.Named(name))
		if site.P > 1 {
			c.sizes, c.creates = sizesFor(c, sizes), c.runner.Creates
		}
		site.links = append(site.links, c)
	}
	for _, other := range s.sites {
		if other.steps != nil && other.steps.serves(site) {
			site.steps = other.steps
		}
	}
	if site.steps == nil {
		site.steps = newStepSurvey(s.chosen, s.Runners, site)
	}
	site.steps.join(site)
	return nil
}

// calibration has every kind of traffic. The first is the usual benchmark's: many messages in a row.
func (s *site) calibration(runner kernels.Runner) *calibration {
	c := &calibration{
		runner: runner, options: s.Options, layout: s.layout, observations: s.observations, thorough: true,
	}
	c.largestSet = largestSet
	patterns := []string{kernels.PingPong, kernels.Exchange, kernels.Stream}
	if s.layout.Oversubscribed {
		patterns = []string{kernels.Exchange}
	}
	for _, pattern := range patterns {
		c.traffics = append(c.traffics,
			models.Traffic{Pattern: pattern, Rounds: predict.MostRounds}, models.Traffic{Pattern: pattern, Rounds: 1})
	}
	return c
}

// probes returns the machines of the sites that have had a whole launch.
func (s *survey) probes(ctx context.Context) (probes []Probe, err error) {
	for _, site := range s.sites {
		if site.launches == 0 {
			continue
		}
		classic := fitBSPBench(site.Transport, site.P, site.bspbench).Machine
		for _, c := range site.links {
			m, err := s.machine(ctx, site, c, &classic)
			if err != nil {
				return probes, err
			}
			probe := Probe{Machine: *m, Summary: c.summary(m, m.Link, slices.Max(c.distances())), Classic: classic}
			if len(c.distances()) > 1 {
				probe.WithinNode = new(c.summary(m, m.Link.Node, 1))
			}
			probes = append(probes, probe)
		}
	}
	return probes, nil
}

func (s *survey) machine(
	ctx context.Context, site *site, c *calibration, classic *models.Machine,
) (*models.Machine, error) {
	m, probed := classic.Clone(), s.record
	probed.P, probed.Launches, probed.Gate = site.P, site.launches, c.gate()
	probed.Eviction = c.eviction()
	site.steps.fit(m, &probed)
	if err := c.fitCommunication(ctx, m); err != nil {
		return nil, err
	}
	for _, sent := range c.messages(1) {
		if len(c.sizes) == 0 {
			break
		}
		link, err := c.probedLink(ctx, m, sent.Traffic, sent.distance)
		if err != nil {
			return nil, err
		}
		probed.Links = append(probed.Links, link)
	}
	probed.LinkScatter = c.scatter(c.tasks())
	m.Cores, m.Probed = site.layout.Cores, &probed
	m.Spread.Link, m.Spread.Compute = min(1, probed.LinkScatter), min(1, probed.ComputeScatter)
	return m, nil
}

// scatter returns the median, over the tasks, of the standard deviation of the logarithm of a task's time. It goes by
// the quartiles, as for a normal distribution, so that an interruption does not count.
func (o observations) scatter(tasks []task) float64 {
	const quartilesApart = 1.349
	var each []float64
	for _, t := range tasks {
		if times := o.times(t); len(times) > 1 && slices.Min(times) > 0 {
			each = append(each, math.Log(fit.Quantile(times, 0.75)/fit.Quantile(times, 0.25))/quartilesApart)
		}
	}
	return median(each)
}
