package models

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// A Topology says which ranks a link joins, and how messages are routed. The empty one is FullConnect.
type Topology string

// The topologies.
const (
	Shared      Topology = "shared"
	FullConnect Topology = "fullconnect"
	Line        Topology = "line"
	Ring        Topology = "ring"
	Mesh2       Topology = "mesh2"
	Torus       Topology = "torus"
	Mesh3       Topology = "mesh3"
	Hypercube   Topology = "hypercube"
)

// Topologies lists every topology.
func Topologies() []Topology {
	return []Topology{Shared, FullConnect, Line, Ring, Mesh2, Torus, Mesh3, Hypercube}
}

// Check refuses an unknown topology, and a p that does not fit its shape.
func (t Topology) Check(p int) error {
	if t != "" && !slices.Contains(Topologies(), t) {
		return InputErrorf("unknown topology %q: choose from %s", t,
			strings.ReplaceAll(strings.Trim(fmt.Sprint(Topologies()), "[]"), " ", ", "))
	}
	if p < 1 {
		return InputErrorf("p = %d: a network has at least 1 rank", p)
	}
	below, above := p, p
	switch t {
	case Hypercube:
		below = 1 << (bits.Len(uint(p)) - 1)
		above = 2 * below
	case Mesh2, Torus:
		side := t.side(p)
		below, above = side*side, (side+1)*(side+1)
	case Mesh3:
		side := t.side(p)
		below, above = side*side*side, (side+1)*(side+1)*(side+1)
	}
	if below != p {
		return InputErrorf("p = %d does not fit a %s: the nearest sizes that do are %d and %d", p, t, below, above)
	}
	return nil
}

// side returns the number of ranks along one dimension.
func (t Topology) side(p int) int {
	const rounding = 1e-9
	switch t {
	case Hypercube:
		return 2
	case Mesh2, Torus:
		return int(math.Sqrt(float64(p)) + rounding)
	case Mesh3:
		return int(math.Cbrt(float64(p)) + rounding)
	}
	return p
}

// along returns the signed number of links from one coordinate to another. A tie does not wrap.
func (t Topology) along(side, from, to int) int {
	distance := to - from
	if t == Ring || t == Torus {
		if 2*distance > side {
			return distance - side
		}
		if 2*distance < -side {
			return distance + side
		}
	}
	return distance
}

func (t Topology) direct() bool { return t == "" || t == FullConnect || t == Shared }

// Hops returns the number of links on the route between two of p ranks.
func (t Topology) Hops(p, from, to int) int {
	switch {
	case from == to || t == Shared:
		return 0
	case t.direct():
		return 1
	case t == Hypercube:
		return bits.OnesCount(uint(from ^ to))
	}
	hops := 0
	for side := t.side(p); from != to; from, to = from/side, to/side {
		distance := t.along(side, from%side, to%side)
		hops += max(distance, -distance)
	}
	return hops
}

// Next returns the rank that follows from on the route to another, which corrects the lowest dimension first.
func (t Topology) Next(p, from, to int) int {
	if from == to || t.direct() {
		return to
	}
	side := t.side(p)
	for stride := 1; ; stride *= side {
		here := from / stride % side
		if distance := t.along(side, here, to/stride%side); distance != 0 {
			there := (here + min(1, max(-1, distance)) + side) % side
			return from + (there-here)*stride
		}
	}
}
