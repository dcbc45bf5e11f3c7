package bench

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
)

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
	// Exchange is 8 bytes each way at once, and Gate how far apart the ranks start a timed region.
	Exchange *float64 `json:"exchange"`
	Gate     float64  `json:"gate"`
}

func (c *calibration) inARow(pattern string, words, distance int) task {
	return c.own(message{models.Traffic{Rounds: predict.MostRounds}, words, distance}.as(pattern))
}

// latencyTask sees any delay that is added to the links. With none it is the same as the link's own probe.
func (c *calibration) latencyTask(distance int) task {
	t := c.inARow(kernels.PingPong, 1, distance)
	t.Delayed = c.options.Delay > 0
	return t
}

// bandwidthTask does not, since a delay on each packet of a mebibyte would take too long.
func (c *calibration) bandwidthTask(distance int) task {
	return c.inARow(kernels.PingPong, mebibyteWords, distance)
}

func (c *calibration) summaryTasks() (tasks []task) {
	if len(c.sizes) == 0 {
		return nil
	}
	for _, distance := range c.distances() {
		tasks = append(tasks, c.latencyTask(distance), c.bandwidthTask(distance),
			c.inARow(kernels.Stream, 1, distance), c.inARow(kernels.Exchange, 1, distance))
	}
	return tasks
}

// summary describes the link between ranks that are so far apart.
func (c *calibration) summary(m *models.Machine, link *models.Link, distance int) Summary {
	s := Summary{Sync: c.round(c.syncTask()), Flops: m.Rate, Gate: c.gate()}
	if m.BSP != nil && m.BSP.G > 0 {
		s.Put = &m.BSP.G
	}
	if len(c.sizes) == 0 {
		return s
	}
	delay := m.Link.Transmit * (1 + m.Link.Packets(mebibyteWords))
	s.Latency = new(c.round(c.latencyTask(distance)) / 2)
	s.Exchange = new(c.round(c.inARow(kernels.Exchange, 1, distance)) + 2*m.Link.Transmit)
	s.Bandwidth = new(8 * mebibyteWords / (c.round(c.bandwidthTask(distance))/2 + delay))
	s.Transmit = new(8 * models.DefaultPacket / *s.Bandwidth)
	s.Send, s.Receive = new(link.Send.At(1)), new(link.Receive.At(1))
	s.Process = new(max(0, *s.Latency-*s.Send-*s.Receive-*s.Transmit))
	if m.BSP == nil {
		s.Put = new(c.round(c.inARow(kernels.Stream, 1, distance)))
	}
	return s
}
