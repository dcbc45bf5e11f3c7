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
		spreads = append(spreads, spread(c.values(c.pattern(linkprobe.PingPong, words, 1), wholeTime)))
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

// passage splits a message's time.
func (c *calibration) passage(m *models.Machine, words, distance int) models.Passage {
	stream := c.pattern(linkprobe.Stream, words, distance)
	oneWay := c.round(c.pattern(linkprobe.PingPong, words, distance)) / 2
	exchange := c.round(c.pattern(linkprobe.Exchange, words, distance))
	flow := c.round(stream)
	send := median(c.values(stream, func(m measurement) float64 { return m.RankZero })) / float64(stream.Params.Batch)
	debugf("  words %d gate %.2f sync %.2f oneWay %.2f exchange %.2f flow %.2f send %.2f\n", words, c.gate()*1e6, c.round(c.pattern(linkprobe.Sync, 1, 1))*1e6, oneWay*1e6, exchange*1e6, flow*1e6, send*1e6)
	if c.runner == "bsp" {
		busy := max(0, exchange-c.round(c.pattern(linkprobe.Sync, 1, 1))) / m.Sharing(m.P)
		return models.Passage{Send: busy / 2, Receive: busy / 2}
	}
	if m.Cores > 0 {
		busy := max(send, exchange/m.Sharing(m.P)-m.Switch/2)
		return models.Passage{Send: send, Receive: busy - send}
	}
	send = min(send, oneWay)
	receive := min(flow, oneWay-send)
	return models.Passage{Send: send, Delay: oneWay - send - receive, Receive: receive}
}
