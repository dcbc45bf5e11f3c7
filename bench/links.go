package bench

import (
	"math"

	"github.com/gongbench/gong/bench/internal/linkprobe"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

// fitLinks gives the machine its link, in two levels on a cluster, and its costs of sharing a core.
func (c *calibration) fitLinks(m *models.Machine) {
	barrier := c.round(c.pattern(linkprobe.Sync, 1, 1))
	if m.Cores > 0 {
		m.Switch = barrier / math.Ceil(m.Sharing(m.P))
	}
	distances := c.distances()
	m.Link = c.link(m, distances[len(distances)-1])
	if len(distances) > 1 {
		m.Link.Node, m.Link.RanksPerNode = c.link(m, 1), distances[1]
	}
	if m.Cores == 0 {
		m.Link.Barrier = barrier
	}
	m.Link.Topology, m.Link.Congestion = c.options.Topology, c.options.Congestion
	m.Link.Transmit, m.Link.Process = c.options.Delay.Seconds()/2, c.options.Delay.Seconds()/2
	if c.runner == "bsp" {
		m.Link.Request = m.BSP.G
	}
	if c.creates {
		both := max(0, c.round(c.pattern(linkprobe.Creation, 1, 1))-2*m.Link.Wire.At(1))
		m.Link.Creation, m.Link.Termination = both/2, both/2
	}
	var spreads []float64
	for _, words := range c.sizes {
		m.Ranges.Words = models.Range{Low: float64(c.sizes[0]), High: float64(words)}
		spreads = append(spreads, spread(c.values(c.pattern(c.likeness(), words, 1), wholeTime)))
	}
	m.Spread.Link = median(spreads)
}

func (c *calibration) link(m *models.Machine, distance int) *models.Link {
	var send, wire, receive []models.Point
	for _, words := range c.sizes {
		passage, x := c.passage(m, words, distance), float64(words)
		send = append(send, models.Point{X: x, Y: passage.Send})
		wire = append(wire, models.Point{X: x, Y: passage.Delay})
		receive = append(receive, models.Point{X: x, Y: passage.Receive})
	}
	return &models.Link{Send: fit.Through(send, fit.Sloped), Wire: fit.Through(wire, fit.Sloped), Receive: fit.Through(receive, fit.Sloped)}
}

// passage splits a message's time between its source, the network and its destination.
func (c *calibration) passage(m *models.Machine, words, distance int) models.Passage {
	stream := c.pattern(linkprobe.Stream, words, distance)
	flow := c.round(stream)
	send := median(c.values(stream, func(m measurement) float64 { return m.RankZero })) / float64(stream.Params.Batch)
	total := c.round(c.pattern(c.likeness(), words, distance))
	if c.likeness() == linkprobe.PingPong {
		total /= 2
	}
	var p models.Passage
	switch {
	case c.runner == "bsp":
		sync := c.round(c.pattern(linkprobe.Sync, 1, 1))
		busy := max(0, total-sync) / c.crowding(m)
		if p.Send = busy / 2; m.Cores == 0 {
			p.Send = min(busy, max(p.Send, send-sync))
		}
		p.Receive = busy - p.Send
	case m.Cores > 0:
		busy := max(0, total-m.Switch) / c.crowding(m)
		p.Send = min(send, busy)
		p.Receive = busy - p.Send
	default:
		if p.Send = send; !c.streams() {
			p.Send = min(send, total)
		}
		p.Receive = min(flow, max(0, total-p.Send))
		p.Delay = max(0, total-p.Send-p.Receive)
	}
	p.Receive = max(0, p.Receive-c.unneededCopy(words))
	return p
}

// crowding returns the number of messages that each core handles in a round of the likeness.
func (c *calibration) crowding(m *models.Machine) float64 {
	if c.likeness() == linkprobe.Exchange {
		return m.Sharing(m.P)
	}
	return 1
}
