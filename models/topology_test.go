package models

import (
	"slices"
	"strings"
	"testing"
)

func routeBetween(t Topology, p, from, to int) []int {
	var route []int
	for from != to && len(route) < p {
		from = t.Next(p, from, to)
		route = append(route, from)
	}
	return route
}

func TestTopologyRoutes(t *testing.T) {
	for _, c := range []struct {
		topology    Topology
		p, from, to int
		want        []int
	}{
		{"", 5, 4, 1, []int{1}},
		{Line, 5, 4, 1, []int{3, 2, 1}},
		{Ring, 5, 4, 1, []int{0, 1}},
		{Ring, 4, 3, 1, []int{2, 1}},
		{Ring, 4, 1, 3, []int{2, 3}},
		{Mesh2, 9, 8, 0, []int{7, 6, 3, 0}},
		{Torus, 9, 8, 0, []int{6, 0}},
		{Mesh3, 27, 0, 14, []int{1, 2, 5, 14}},
		{Hypercube, 8, 6, 1, []int{7, 5, 1}},
	} {
		if got := routeBetween(c.topology, c.p, c.from, c.to); !slices.Equal(got, c.want) {
			t.Errorf("%s of %d, from %d: got %v, want %v", c.topology, c.p, c.from, got, c.want)
		}
	}
}

func TestTopologyHopsAreTheRoutesLength(t *testing.T) {
	for _, topology := range Topologies() {
		for _, p := range []int{1, 2, 4, 7, 8, 9, 27, 64} {
			if topology.Check(p) != nil {
				continue
			}
			for pair := range p * p {
				from, to := pair/p, pair%p
				want := len(routeBetween(topology, p, from, to))
				if topology == Shared {
					want = 0
				}
				if got := topology.Hops(p, from, to); got != want {
					t.Fatalf("%s of %d, from %d to %d: %d hops, want %d", topology, p, from, to, got, want)
				}
			}
		}
	}
}

func TestTopologyRefusals(t *testing.T) {
	for want, err := range map[string]error{
		"8 and 16": Hypercube.Check(12), "9 and 16": Torus.Check(15), "1 and 4": Mesh2.Check(2),
		"1000 and 1331": Mesh3.Check(1001), "choose from shared, ": Topology("star").Check(4), "at least 1": Hypercube.Check(0),
	} {
		if !IsInputError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}
