package bench

import (
	"context"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
)

// fitLinks gives the machine its link, in two levels on a cluster.
func (c *calibration) fitLinks(ctx context.Context, m *models.Machine) (err error) {
	distances := c.distances()
	if m.Link, err = c.link(ctx, m, slices.Max(distances)); err != nil {
		return err
	}
	if len(distances) > 1 {
		m.Link.RanksPerNode = distances[1]
		if m.Link.Node, err = c.link(ctx, m, 1); err != nil {
			return err
		}
	}
	c.setBarrier(m.Link)
	m.Link.Topology, m.Link.Congestion = c.options.Topology, c.options.Congestion
	m.Link.Transmit, m.Link.Process = c.options.Delay.Seconds()/2, c.options.Delay.Seconds()/2
	if c.runner.Supersteps {
		m.Link.Request = m.BSP.G
	}
	if c.creates {
		both := max(0, c.round(c.creationTask())-2*m.Link.Wire.At(1))
		m.Link.Creation, m.Link.Termination = both/2, both/2
	}
	var spreads []float64
	for _, words := range c.sizes {
		m.Ranges.Words = models.Range{High: float64(words)}
		spreads = append(spreads, spread(c.times(c.bare(c.plain(words).whole()))))
	}
	m.Spread.Link = median(spreads)
	return nil
}

// setBarrier makes it free on shared cores, where a barrier costs the ranks' switches.
func (c *calibration) setBarrier(link *models.Link) {
	if !c.layout.Oversubscribed {
		link.Barrier = c.round(c.syncTask())
	}
	link.FreeBarrier = link.Barrier == 0
}

func (c *calibration) link(ctx context.Context, m *models.Machine, distance int) (*models.Link, error) {
	if len(c.sizes) == 0 {
		return &models.Link{}, nil
	}
	l, err := c.probedLink(ctx, m, c.traffics[0], distance)
	for i := range l.Receive {
		l.Receive[i] = max(0, l.Receive[i]-c.savedCopy(c.sizes[i]))
	}
	if err != nil {
		return nil, err
	}
	return linkThrough(l), nil
}

func linkThrough(l models.ProbedLink) *models.Link {
	return &models.Link{
		Send:    predict.MessageCurve(l.Words, l.Send),
		Wire:    predict.MessageCurve(l.Words, l.Wire),
		Receive: predict.MessageCurve(l.Words, l.Receive),
	}
}

// probedLink returns the passage of each size of message in one kind of traffic.
func (c *calibration) probedLink(
	ctx context.Context, m *models.Machine, traffic models.Traffic, distance int,
) (l models.ProbedLink, err error) {
	l = models.ProbedLink{Traffic: traffic, WithinNode: distance < slices.Max(c.distances())}
	var shortest *models.Passage
	for _, words := range c.sizes {
		sent := message{traffic, words, distance}
		p := c.passage(m, sent)
		if c.runner.Interprets {
			if p, err = c.match(ctx, m, sent, p, shortest); err != nil {
				return l, err
			}
		}
		if shortest == nil {
			shortest = &p
		}
		l.Words, l.Copy = append(l.Words, float64(words)), append(l.Copy, c.copying(words))
		l.Send, l.Wire, l.Receive = append(l.Send, p.Send), append(l.Wire, p.Delay), append(l.Receive, p.Receive)
	}
	return l, nil
}

// passage splits a message's time between its source, the network and its destination.
func (c *calibration) passage(m *models.Machine, sent message) (p models.Passage) {
	if c.layout.Oversubscribed {
		return c.sharedPassage(m, sent)
	}
	stream, total := c.bare(sent.as(kernels.Stream)), c.round(c.bare(sent.whole()))
	if sent.whole().Name == kernels.PingPong {
		total /= 2
	}
	if c.runner.Supersteps {
		sync := c.round(c.syncTask())
		busy := max(0, total-sync)
		p.Send = min(busy, max(busy/2, c.sending(stream)-sync))
		p.Receive = busy - p.Send
		return p
	}
	// A source can still be busy when its message has arrived. That shows only if another is to follow.
	if p.Send = c.sending(stream); !sent.streams() {
		p.Send = min(p.Send, total)
	}
	p.Receive = min(c.round(stream), max(0, total-p.Send))
	p.Delay = max(0, total-p.Send-p.Receive)
	return p
}

// sending returns the time for which each message of a stream keeps its source busy.
func (c *calibration) sending(stream task) float64 {
	share := typical(c.values(stream, func(m measurement) float64 { return m.RankZero }))
	return share * c.time(stream) / float64(stream.Pattern.Rounds)
}
