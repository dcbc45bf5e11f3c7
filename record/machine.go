package record

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

// machine turns the probe's measurements into the parameters of each model.
func (p *Probe) machine(m measurements) models.Machine {
	outer := cmp.Or(p.Between, p.Within)
	machine := models.Machine{
		Name: p.Library, Source: "gong probe --mpi", P: p.Ranks, Transport: "mpi", Library: collectiveRules(p.Library),
		Link: outer.link(m), LogGP: outer.logGP(), BSP: outer.bsp(m.median("collective barrier")),
		Ranges: models.Ranges{Words: models.Range{High: float64(outer.largest().Bytes) / 8}},
		Spread: models.Spread{Link: outer.spread, G: outer.spread, L: outer.spread},
	}
	if flop := m.median("core flop"); flop > 0 {
		machine.Rate = 1 / flop
	}
	if p.Between == nil {
		return machine
	}
	// A card is at least as fast as one pair of ranks has found it.
	card := 8 * min(m.perByte("between card"), outer.largest().OneWay/float64(outer.largest().Bytes))
	machine.Link.Card, machine.BSP.Card = card, card
	if p.Within != nil {
		onNode := int(m.median("job on-node"))
		barrier := math.Ceil(math.Log2(float64(onNode))) * p.Within.Sizes[0].Exchange
		machine.Link.Node, machine.LogGP.Node = p.Within.link(m), p.Within.logGP()
		machine.BSP.Node = p.Within.bsp(barrier)
		machine.Link.RanksPerNode, machine.LogGP.RanksPerNode, machine.BSP.RanksPerNode = onNode, onNode, onNode
	}
	return machine
}

// collectiveRules names the library whose choice of algorithms comes closest. Most others descend from MPICH.
func collectiveRules(library string) string {
	version, isOpenMPI := strings.CutPrefix(library, "Open MPI v")
	isRelease := func(prefix string) bool { return strings.HasPrefix(version, prefix) }
	switch {
	case !isOpenMPI:
		return "mpich"
	case slices.ContainsFunc([]string{"1.", "2.", "3.", "4.0."}, isRelease):
		return "openmpi3"
	}
	return "openmpi"
}

func (m measurements) perByte(name string) float64 {
	if len(m[name]) == 0 {
		return 0
	}
	return m.median(name) / m[name][0].X
}

func (p *Path) largest() MessageTime { return p.Sizes[len(p.Sizes)-1] }

// At returns the costs at the smallest size measured that has so many bytes, or else at the largest.
func (p *Path) At(bytes int64) MessageTime {
	for _, size := range p.Sizes {
		if size.Bytes >= bytes {
			return size
		}
	}
	return p.largest()
}

// curve joins a cost at each size, by words.
func (p *Path) curve(cost func(MessageTime) float64) models.Curve {
	var points []models.Point
	for _, size := range p.Sizes {
		points = append(points, models.Point{X: float64(size.Bytes) / 8, Y: max(0, cost(size))})
	}
	return fit.Through(points, fit.Sloped)
}

// parts divides the one-way time. The overheads may overlap, and the receiver's is then cut to fit.
func (t MessageTime) parts() models.Passage {
	send := min(t.Send, t.OneWay)
	receive := min(t.Receive, t.OneWay-send)
	return models.Passage{Send: send, Delay: t.OneWay - send - receive, Receive: receive}
}

func (p *Path) link(m measurements) *models.Link {
	return &models.Link{
		Send:     p.curve(func(t MessageTime) float64 { return t.parts().Send }),
		Wire:     p.curve(func(t MessageTime) float64 { return t.parts().Delay }),
		Receive:  p.curve(func(t MessageTime) float64 { return t.parts().Receive }),
		Exchange: p.curve(func(t MessageTime) float64 { return t.Exchange - t.OneWay }),
		Resent:   p.resent(),
		Eager:    p.Eager, Connect: p.Connect, Combine: m.perByte("core combine"), Copy: m.perByte("core copy"),
	}
}

// resent returns the share of its time that a message takes if its data have not changed.
func (p *Path) resent() models.Curve {
	var points []models.Point
	for _, size := range p.Sizes {
		if size.Resend > 0 {
			points = append(points, models.Point{X: float64(size.Bytes) / 8, Y: min(1, size.Resend/size.Exchange)})
		}
	}
	return fit.Through(points, fit.Flat)
}

// logGP takes G from the best bandwidth, and leaves the rest of each size's one-way time to L.
func (p *Path) logGP() *models.LogGP {
	small := p.At(8).parts()
	g := &models.LogGP{
		Latency: small.Delay, Overhead: (small.Send + small.Receive) / 2, Gap: p.Gap, GapPerByte: math.Inf(1),
		Eager: cmp.Or(p.Eager, 1<<62),
	}
	// In a shorter message, noise would hide the bytes' time.
	const long = 4096
	for _, size := range p.Sizes {
		if size.Bytes >= p.At(long).Bytes {
			g.GapPerByte = min(g.GapPerByte, max(0, size.OneWay-2*g.Overhead)/float64(size.Bytes))
		}
	}
	var latencies []models.Point
	for _, size := range p.Sizes {
		rest := size.OneWay - 2*g.Overhead - float64(max(0, size.Bytes-1))*g.GapPerByte
		latencies = append(latencies, models.Point{X: float64(size.Bytes), Y: max(0, rest)})
	}
	g.LatencyByBytes = new(fit.Through(latencies, fit.Sloped))
	return g
}

// bsp charges a message what it adds to an empty exchange, and at least the gap.
func (p *Path) bsp(barrier float64) *models.BSP {
	var perWord []models.Point
	for _, size := range p.Sizes[1:] {
		words := float64(size.Bytes) / 8
		perWord = append(perWord, models.Point{X: words, Y: max(p.Gap, size.Exchange-p.Sizes[0].Exchange) / words})
	}
	return &models.BSP{G: p.Gap, L: barrier, Block: fit.Through(perWord, fit.Flat)}
}
