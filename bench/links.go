package bench

import (
	"github.com/gongbench/gong/bench/internal/linkprobe"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

// fitLinks gives the machine its link, in two levels on a cluster, and its costs of sharing a core.
func (c *calibration) fitLinks(m *models.Machine) {
	if m.Cores > 0 {
		c.fitSharing(m)
	}
	distances := c.distances()
	m.Link = c.link(m, distances[len(distances)-1])
	if len(distances) > 1 {
		m.Link.Node, m.Link.RanksPerNode = c.link(m, 1), distances[1]
	}
	if m.Cores == 0 {
		m.Link.Barrier = c.round(c.pattern(linkprobe.Sync, 1, 1))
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
func (c *calibration) passage(m *models.Machine, words, distance int) (p models.Passage) {
	if m.Cores > 0 {
		p = c.sharedPassage(m, words, distance)
	} else {
		p = c.ownPassage(words, distance)
	}
	p.Receive = max(0, p.Receive-c.unneededCopy(words))
	return p
}

// ownPassage is for ranks that each have a core.
func (c *calibration) ownPassage(words, distance int) (p models.Passage) {
	stream, total := c.pattern(linkprobe.Stream, words, distance), c.round(c.pattern(c.likeness(), words, distance))
	if c.likeness() == linkprobe.PingPong {
		total /= 2
	}
	if c.runner == "bsp" {
		sync := c.round(c.pattern(linkprobe.Sync, 1, 1))
		busy := max(0, total-sync)
		p.Send = min(busy, max(busy/2, c.sending(stream)-sync))
		p.Receive = busy - p.Send
		return p
	}
	// A source can still be busy when its message has arrived. That shows only if another is to follow.
	if p.Send = c.sending(stream); !c.streams() {
		p.Send = min(p.Send, total)
	}
	p.Receive = min(c.round(stream), max(0, total-p.Send))
	p.Delay = max(0, total-p.Send-p.Receive)
	return p
}

// sending returns the time for which each message of a stream keeps its source busy.
func (c *calibration) sending(stream task) float64 {
	return median(c.values(stream, func(m measurement) float64 { return m.RankZero })) / float64(stream.Params.Batch)
}
