package bench

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
)

// This file calibrates ranks that outnumber the cores. What counts there is the cores' time, not the clock's.

func (c *calibration) sharingTasks() []task {
	if c.runner.Supersteps {
		return []task{c.burstTask()}
	}
	waiting, stream := c.switchTasks()
	return []task{c.burstTask(), waiting, stream}
}

// burstTask is a burst of work on every rank, which shows how late the other cores join the first. It is short, so
// that the times when the system leaves two threads on one core do not outweigh the rest.
func (c *calibration) burstTask() task {
	const onEachCore = 80e-6
	burst := max(1e-6, onEachCore*float64(c.layout.Cores)/float64(c.options.P))
	// In its first repetitions the other cores are still awake from the last task.
	return task{Burst: burst, Seconds: probeSeconds, Longest: sampleSeconds / 2}
}

// switchTasks returns two patterns of single words, with and without waiting. Among many ranks, the start gate would
// hide a ping-pong between two.
func (c *calibration) switchTasks() (waiting, stream task) {
	const few = 16
	word, pattern := message{models.Traffic{Rounds: predict.MostRounds}, 1, 1}, kernels.PingPong
	if c.options.P > few {
		pattern = kernels.Exchange
	}
	return c.bare(word.as(pattern)), c.bare(word.as(kernels.Stream))
}

func (c *calibration) fitSharing(m *models.Machine) {
	if burst := c.burstTask(); m.Cores > 1 {
		work, elapsed := float64(m.P)*burst.Burst, c.time(burst)-c.gate()
		m.Wake = max(0, elapsed*float64(m.Cores)-work) / float64(m.Cores-1)
	}
	switch waiting, stream := c.switchTasks(); {
	case c.runner.Supersteps:
		m.Switch = c.coreTime(m, c.syncTask()) / float64(m.P)
	case waiting.Pattern.Name == kernels.PingPong:
		m.Switch = max(0, c.round(waiting)/2-c.sending(stream))
	default:
		m.Switch = 2 * max(0, c.coreTime(m, waiting)/float64(m.P)-c.sending(stream))
	}
}

// coreTime returns the time of all cores together in one round of the task's pattern. It inverts Machine.Elapsed.
func (c *calibration) coreTime(m *models.Machine, t task) float64 {
	busy := func(elapsed float64) float64 { return elapsed + max(0, elapsed-m.Wake)*float64(m.Cores-1) }
	whole := busy(c.time(t))
	return max(whole/2, whole-busy(c.gate())) / float64(t.Pattern.Rounds)
}

// sharedPassage is for a message of an exchange, in which all ranks crowd the caches as in a program.
func (c *calibration) sharedPassage(m *models.Machine, sent message) models.Passage {
	busy := c.coreTime(m, c.bare(sent.whole())) / float64(m.P)
	if c.runner.Supersteps {
		busy = max(0, busy-m.Switch)
		return models.Passage{Send: busy / 2, Receive: busy / 2}
	}
	// One rank of each pair has to wait for the other.
	send := c.sending(c.bare(sent.as(kernels.Stream)))
	return models.Passage{Send: send, Receive: max(0, busy-m.Switch/2-send)}
}
