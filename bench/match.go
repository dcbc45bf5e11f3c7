package bench

import (
	"context"
	"fmt"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/sim"
)

// mostMatchedRanks is the most ranks on which a probe is replayed.
const mostMatchedRanks = 64

// match scales a message's passage so that a replay of the runner's own probe takes the time that was measured. That
// leaves out what a replay charges anyway: the runner's own work, and its short messages, whose passage is the shortest
// one. If that is nil, this is the shortest.
func (c *calibration) match(
	ctx context.Context, m *models.Machine, sent message, p models.Passage, shortest *models.Passage,
) (models.Passage, error) {
	const least, most, rounds = 0.1, 10, 2
	probe := c.own(sent.as(sent.Pattern))
	if c.layout.Oversubscribed && c.options.P > mostMatchedRanks {
		return p, nil
	}
	replay := func(factor float64) (float64, error) {
		long := scaled(p, factor)
		if shortest == nil {
			return c.replayProbe(ctx, m, probe, long, long)
		}
		return c.replayProbe(ctx, m, probe, *shortest, long)
	}
	// The time is nearly linear in the factor, so the secant method needs few rounds.
	previous, factor := 0.5, 1.0
	before, err := replay(previous)
	for i := 0; i < rounds && err == nil && factor != previous; i++ {
		var now float64
		if now, err = replay(factor); now == before {
			break
		}
		next := factor + (c.time(probe)-now)*(factor-previous)/(now-before)
		previous, before, factor = factor, now, min(most, max(least, next))
	}
	return scaled(p, factor), err
}

func scaled(p models.Passage, factor float64) models.Passage {
	return models.Passage{Send: factor * p.Send, Delay: factor * p.Delay, Receive: factor * p.Receive}
}

// replayProbe returns the time of a pattern in virtual time. Its messages have two words, whatever they cost, and
// ranks that each have a core are stood for by one pair.
func (c *calibration) replayProbe(
	ctx context.Context, m *models.Machine, probe task, short, long models.Passage,
) (float64, error) {
	pattern, ranks, machine := probe.Pattern, c.options.P, *m
	if pattern.Words = 2; !c.layout.Oversubscribed {
		ranks, pattern.Distance = 2, 1
	}
	machine.Link = linkThrough(models.ProbedLink{
		Words: []float64{1, 2},
		Send:  []float64{short.Send, long.Send}, Wire: []float64{short.Delay, long.Delay},
		Receive: []float64{short.Receive, long.Receive},
	})
	c.setBarrier(machine.Link)
	run, err := sim.Run(ctx, ranks, &machine, "link", func(ep transport.Endpoint) {
		pattern.Execute(ep, c.runner, 1, kernels.Budget{})
	})
	if err != nil {
		return 0, fmt.Errorf("replaying the %s probe of %s: %w", pattern.Name, c.runner.Name, err)
	}
	replayed := predict.Prediction{Method: predict.ByReplay, Time: run.Time}
	return run.Time + predict.GateBeyond(replayed, &machine, ranks, c.gate()), nil
}
