package bench

import (
	"github.com/gongbench/gong/bench/internal/linkprobe"
	"github.com/gongbench/gong/models"
)

// This file calibrates ranks that outnumber the cores. What counts there is the cores' time, not the clock's.

// burstTask is a burst of work on every rank, which shows how late the other cores join the first.
func (c *calibration) burstTask() task {
	const microsecondsOnEachCore = 500
	return probeTask("bsp", c.options.P, linkprobe.Burst, max(1, microsecondsOnEachCore*c.layout.Cores/c.options.P), 0, 1)
}

// switchTasks returns two patterns of single words, with and without waiting. Among many ranks, the start gate would hide
// a ping-pong between two.
func (c *calibration) switchTasks() (waiting, stream task) {
	const few = 16
	pattern := linkprobe.PingPong
	if c.options.P > few {
		pattern = linkprobe.Exchange
	}
	return probeTask(c.runner, c.options.P, pattern, 1, mostRounds, 1), probeTask(c.runner, c.options.P, linkprobe.Stream, 1, mostRounds, 1)
}

func (c *calibration) fitSharing(m *models.Machine) {
	if burst := c.burstTask(); m.Cores > 1 {
		work, elapsed := 1e-6*float64(m.P*burst.Params.N), median(c.values(burst, wholeTime))-c.gate()
		m.Wake = max(0, elapsed*float64(m.Cores)-work) / float64(m.Cores-1)
	}
	switch waiting, stream := c.switchTasks(); {
	case c.runner == "bsp":
		m.Switch = c.coreTime(m, c.pattern(linkprobe.Sync, 1, 1)) / float64(m.P)
	case waiting.Params.Variant == linkprobe.PingPong:
		m.Switch = max(0, c.round(waiting)/2-c.sending(stream))
	default:
		m.Switch = 2 * max(0, c.coreTime(m, waiting)/float64(m.P)-c.sending(stream))
	}
}

// coreTime returns the time of all cores together in one round of the task's pattern. It inverts Machine.Elapsed.
func (c *calibration) coreTime(m *models.Machine, t task) float64 {
	busy := func(elapsed float64) float64 { return elapsed + max(0, elapsed-m.Wake)*float64(m.Cores-1) }
	whole := busy(median(c.values(t, wholeTime)))
	return max(whole/2, whole-busy(c.gate())) / float64(t.Params.Batch)
}

// sharedPassage goes by an exchange whatever the traffic, since all ranks then crowd the caches as in a program.
func (c *calibration) sharedPassage(m *models.Machine, words, distance int) models.Passage {
	busy := c.coreTime(m, c.pattern(linkprobe.Exchange, words, distance)) / float64(m.P)
	if c.runner == "bsp" {
		busy = max(0, busy-m.Switch)
		return models.Passage{Send: busy / 2, Receive: busy / 2}
	}
	// One rank of each pair has to wait for the other.
	send := c.sending(c.pattern(linkprobe.Stream, words, distance))
	return models.Passage{Send: send, Receive: max(0, busy-m.Switch/2-send)}
}

// simulatedGate returns how far apart the ranks leave the start gate in virtual time.
func simulatedGate(m *models.Machine, p int) float64 {
	if m.Sharing(p) == 1 {
		return 0
	}
	return m.Elapsed(float64(p)*m.Switch) - m.Switch
}
