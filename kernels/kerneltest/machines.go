package kerneltest

import (
	"math/rand/v2"

	"github.com/gongbench/gong/models"
)

// LinkMachine returns an abstract machine with Multi-Pascal's basic delay of 10 and no software overheads.
func LinkMachine(topology models.Topology) *models.Machine {
	return &models.Machine{Abstract: true, Link: &models.Link{Topology: topology, Transmit: 5, Process: 5}}
}

// randomMachine returns a machine with one of three basic delays, and with software overheads half of the time.
func randomMachine(topology models.Topology, random *rand.Rand) *models.Machine {
	machine := LinkMachine(topology)
	half := []float64{1, 5, 50}[random.IntN(3)]
	machine.Link.Transmit, machine.Link.Process = half, half
	if random.IntN(2) == 0 {
		machine.Link.Send = models.Curve{{Fixed: float64(random.IntN(40)), Slope: float64(random.IntN(3)) / 2}}
		machine.Link.Receive = models.Curve{{Fixed: float64(random.IntN(40)), Slope: float64(random.IntN(3)) / 2}}
	}
	return machine
}

// RandomCluster returns an abstract machine of p ranks with the parameters of every model. By chance it has piecewise
// links, a measured barrier, dearer exchanges, congestion, nodes that share a card, and fewer cores than ranks.
func RandomCluster(topology models.Topology, p int, random *rand.Rand) *models.Machine {
	upTo := func(most int) float64 { return float64(random.IntN(most + 1)) }
	oneIn := func(chances int) bool { return random.IntN(chances) == 0 }
	piecewise := func() models.Curve {
		fixed, slope, from := upTo(40), upTo(4)/2, 1+upTo(200)
		return models.Curve{{Fixed: fixed, Slope: slope},
			{From: from, Fixed: fixed + slope*from + upTo(100), Slope: slope / 2}}
	}
	machine := randomMachine(topology, random)
	machine.BSP = &models.BSP{G: 1 + upTo(100), L: upTo(5000)}
	machine.LogGP = &models.LogGP{Latency: upTo(500), Overhead: upTo(50), Gap: upTo(50), GapPerByte: upTo(4) / 8}
	link := machine.Link
	if oneIn(2) {
		link.Wire, link.Send, link.Receive = piecewise(), piecewise(), piecewise()
	}
	if oneIn(2) {
		link.Barrier = 1 + upTo(500)
	}
	if oneIn(8) {
		link.Exchange = piecewise()
	}
	if oneIn(3) {
		perNode := []int{1, 2, 2, 3, 4, 4, 5, 8}[random.IntN(8)]
		link.Node = &models.Link{
			Transmit: 1, Send: piecewise().Scaled(0.25), Receive: models.Constant(upTo(10)),
			Card: upTo(2) / 8, Lumped: oneIn(2),
		}
		link.Topology, link.RanksPerNode, link.Card = models.FullConnect, perNode, upTo(4)/2
		b, g := machine.BSP, machine.LogGP
		b.RanksPerNode, b.Card, b.Node = perNode, b.G*upTo(2)/2, &models.BSP{G: b.G / 4, L: b.L / 4}
		g.RanksPerNode, g.Node = perNode, &models.LogGP{Latency: g.Latency / 4, Overhead: g.Overhead}
	} else {
		link.Congestion = oneIn(8)
	}
	if oneIn(5) {
		machine.Cores, machine.Switch = 1+random.IntN(p), upTo(100)
	}
	return machine
}
