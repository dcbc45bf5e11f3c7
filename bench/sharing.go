package bench

import (
	"github.com/gongbench/gong/bench/internal/linkprobe"
	"github.com/gongbench/gong/models"
)

// This file calibrates ranks that outnumber the cores. What counts there is the cores' time, not the clock's.

// sharingTasks returns a burst of work for the wake time, and two patterns of single words for the switch time.
func (c *calibration) sharingTasks() (burst, pingPong, stream task) {
	const microsecondsOnEachCore = 500
	p := c.options.P
	return probeTask("bsp", p, linkprobe.Burst, max(1, microsecondsOnEachCore*c.layout.Cores/p), 0, 1),
		probeTask(c.runner, p, linkprobe.PingPong, 1, mostRounds, 1), probeTask(c.runner, p, linkprobe.Stream, 1, mostRounds, 1)
}

func (c *calibration) fitSharing(m *models.Machine) {
	burst, pingPong, stream := c.sharingTasks()
	if m.Cores > 1 {
		work, elapsed := 1e-6*float64(m.P*burst.Params.N), median(c.values(burst, wholeTime))-c.gate()
		m.Wake = max(0, elapsed*float64(m.Cores)-work) / float64(m.Cores-1)
	}
	if c.runner == "bsp" {
		m.Switch = c.coreTime(m, c.pattern(linkprobe.Sync, 1, 1)) / float64(m.P)
	} else {
		m.Switch = max(0, c.round(pingPong)/2-c.sending(stream))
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
