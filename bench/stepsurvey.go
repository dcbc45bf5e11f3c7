package bench

import (
	"cmp"
	"context"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

// Steps are probed from smallestSet to largestSet bytes: from two words to beyond most last caches.
const smallestSet, largestSet = 1 << 4, 1 << 25

// A stepSurvey probes the kernels' steps for the sites that keep the same cores busy.
type stepSurvey struct {
	first  *site
	series []*stepSeries
	// hosts are the sites that take turns at the probes.
	hosts []*site
	observations
}

// A stepSeries is one step at one shape, and at rising working sets.
type stepSeries struct {
	// of is the series' task, less its size.
	of    task
	shape float64
	plain bool
	tasks []task
}

func newStepSurvey(chosen []kernels.Kernel, runners []string, first *site) *stepSurvey {
	s := &stepSurvey{first: first, observations: observations{}}
	s.add(kernels.DAXPY, kernels.Params{P: first.P}, true)
	for _, kernel := range chosen {
		for _, runner := range runners {
			n := max(kernel.Sizes.Default, kernel.Sizes.Large)
			usual, err := kernel.Settle(kernels.Params{Runner: runner, P: first.P, N: n, Seed: 1})
			if err != nil {
				continue
			}
			for _, step := range kernel.StepsOn(runner) {
				if !slices.ContainsFunc(s.series, func(other *stepSeries) bool {
					return other.of.Step == kernels.NameOf(step)
				}) {
					s.addShapes(kernel, step, usual)
				}
			}
		}
	}
	return s
}

func (s *stepSurvey) addShapes(kernel kernels.Kernel, step kernels.Prober, usual kernels.Params) {
	s.add(step, usual, true)
	if shape := kernels.ShapeOf(step); shape != nil {
		for _, params := range shape.Probed(usual) {
			if params, err := kernel.Settle(params); err == nil {
				s.add(step, params, false)
			}
		}
	}
}

func (s *stepSurvey) add(step kernels.Prober, params kernels.Params, plain bool) {
	series := &stepSeries{of: task{Params: params, Step: kernels.NameOf(step)}, plain: plain}
	if shape := kernels.ShapeOf(step); shape != nil {
		series.shape = shape.Of(params)
	}
	if !slices.ContainsFunc(s.series, func(other *stepSeries) bool {
		return other.of.Step == series.of.Step && other.shape == series.shape
	}) {
		s.series = append(s.series, series)
	}
}

func (s *site) busy() int { return min(s.P, s.layout.Cores) }

// serves reports whether the site's ranks would find the steps as the survey's do. One rank makes do with any.
func (s *stepSurvey) serves(other *site) bool {
	return other.P == 1 || other.busy() == s.first.busy() && other.Placement == s.first.Placement
}

// join has the site take its turn, if its ranks are like the first's.
func (s *stepSurvey) join(other *site) {
	if other.P == s.first.P {
		s.hosts = append(s.hosts, other)
	}
}

// observeAt runs the probes that are due in the site's present launch.
func (s *stepSurvey) observeAt(ctx context.Context, site *site, workers *workerGroup, progress float64) error {
	turn := slices.Index(s.hosts, site)
	switch {
	case turn == 0 && site.launches == 0:
		return s.explore(ctx, workers)
	case turn < 0 || site.launches == 0:
		return nil
	}
	due := s.due(s.tasks(), progress)
	return s.observe(ctx, workers, plainNetwork(site.Options), due)
}

// seconds returns the time to spend on a working set. One that has outgrown a core's own caches takes a hundred calls
// and more to settle in the shared one, as it does in a sample. Steps with shapes are too many for that.
func (s *stepSeries) seconds(bytes int) float64 {
	if s.shape > 0 {
		return settlingTime(bytes / 4)
	}
	return settlingTime(8 * bytes)
}

// explore probes every series once, by rising size. A series ends where a probe grows slow, or where its working set
// no longer follows the size.
func (s *stepSurvey) explore(ctx context.Context, workers *workerGroup) error {
	const slow = 0.025
	growing := slices.Clone(s.series)
	sizes := slices.Compact(append(logUniform(smallestSet, 1<<14, 9), logUniform(1<<14, largestSet, 9)...))
	for _, bytes := range sizes {
		tasks := make([]task, len(growing))
		for i, series := range growing {
			tasks[i] = series.of
			tasks[i].Bytes, tasks[i].Seconds = bytes, series.seconds(bytes)
		}
		if err := s.observe(ctx, workers, plainNetwork(s.first.Options), tasks); err != nil {
			return err
		}
		for i, series := range growing {
			// Sizes that the step rounds to the same working set are probed once.
			if last := len(series.tasks) - 1; last < 0 || s.bytes(tasks[i]) > 1.1*s.bytes(series.tasks[last]) {
				series.tasks = append(series.tasks, tasks[i])
			}
			if bytes > 1<<20 && s.observations[tasks[i]][0].Elapsed > slow {
				growing[i] = nil
			}
		}
		growing = slices.DeleteFunc(growing, func(series *stepSeries) bool { return series == nil })
	}
	return nil
}

func (s *stepSurvey) tasks() (tasks []task) {
	for _, series := range s.series {
		tasks = append(tasks, series.tasks...)
	}
	return tasks
}

// fit gives the machine each step at its plain shape, and the record of the probe all shapes.
func (s *stepSurvey) fit(m *models.Machine, probed *models.Probed) {
	m.Steps, m.Ranges.Steps = map[string]models.Curve{}, map[string]models.Range{}
	probed.Steps, probed.ComputeScatter = map[string][]models.ProbedStep{}, s.scatter(s.tasks())
	allShapes := map[string][]models.Point{}
	byShape := func(a, b *stepSeries) int { return cmp.Compare(a.shape, b.shape) }
	for _, series := range slices.SortedStableFunc(slices.Values(s.series), byShape) {
		name, step := series.of.Step, models.ProbedStep{Shape: series.shape, Plain: series.plain}
		var points []models.Point
		var shares []float64
		for _, t := range series.tasks {
			points = append(points, models.Point{X: max(1, s.bytes(t)), Y: max(tiny, s.time(t))})
			shares = append(shares, s.values(t, func(m measurement) float64 { return mean(m.Shares) })...)
		}
		for _, point := range fit.Medians(points) {
			step.Bytes, step.Seconds = append(step.Bytes, point.X), append(step.Seconds, point.Y)
		}
		step.Mean = min(1, mean(shares))
		probed.Steps[name] = append(probed.Steps[name], step)
		if series.plain {
			m.Steps[name] = fit.Through(points, fit.Flat)
		}
		allShapes[name] = append(allShapes[name], points...)
		m.Ranges.Steps[name] = fit.Span(allShapes[name])
	}
}
