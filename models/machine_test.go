package models_test

import (
	"math"
	"testing"

	"github.com/gongbench/gong/models"
)

func TestDelayFormulas(t *testing.T) {
	for _, c := range []struct {
		name     string
		link     models.Link
		p, to    int
		expected float64
	}{
		{"basic delay", models.Link{Topology: models.Hypercube, Transmit: 5, Process: 5}, 64, 7, (3 + 9.0/2) * 10},
		{"general", models.Link{Topology: models.Line, Transmit: 4, Process: 6}, 8, 3, 3*(4+6) + 9*6},
		{"no processing", models.Link{Topology: models.Line, Transmit: 4}, 8, 3, (3 + 10 - 1) * 4},
		{"to oneself", models.Link{Transmit: 4, Network: 9}, 8, 0, 0},
		{"overheads", models.Link{Packet: 30, Transmit: 4, Send: models.Constant(1), Network: 20, Receive: models.Constant(300)}, 2, 1, 325},
	} {
		if got := c.link.Message(c.p, 0, c.to, 30).Total(); got != c.expected {
			t.Errorf("%s: %g, want %g", c.name, got, c.expected)
		}
	}
}

func TestClusterSharesTheCard(t *testing.T) {
	link := models.Link{Wire: models.Constant(100), Card: 2, RanksPerNode: 4, Node: &models.Link{Wire: models.Constant(7)}}
	for _, c := range []struct {
		from, to, senders int
		expected          float64
	}{{0, 3, 4, 7}, {3, 4, 1, 100}, {2, 4, 2, 100 + 1*10*2}, {0, 8, 4, 100 + 3*10*2}} {
		if got := link.Concurrent(16, c.from, c.to, 10, c.senders).Total(); got != c.expected {
			t.Errorf("from %d to %d: %g, want %g", c.from, c.to, got, c.expected)
		}
	}
	if got := link.Message(16, 0, 8, 10).Total(); got != 100 {
		t.Errorf("alone: %g, want 100", got)
	}
}

func TestScaledLeavesTheOriginal(t *testing.T) {
	m := &models.Machine{
		Rate: 8, Steps: map[string]models.Curve{"add": models.Constant(1)},
		BSP:  &models.BSP{G: 1, L: 1, Block: models.Constant(1)},
		Link: &models.Link{Transmit: 1, RanksPerNode: 2, Node: &models.Link{Wire: models.Constant(1)}},
	}
	values := func(m *models.Machine) [7]float64 {
		return [...]float64{m.Rate, m.Steps["add"].At(0), m.BSP.G, m.BSP.Block.At(0), m.BSP.L, m.Link.Transmit, m.Link.Node.Wire.At(0)}
	}
	if got := values(m.Scaled(models.Factors{Compute: 2, G: 3, L: 5, Link: 7})); got != [...]float64{4, 2, 3, 3, 5, 7, 7} {
		t.Errorf("scaled: %v", got)
	}
	if got := values(m); got != [...]float64{8, 1, 1, 1, 1, 1, 1} {
		t.Errorf("the original became %v", got)
	}
}

func TestCheck(t *testing.T) {
	for _, preset := range models.Presets() {
		if err := preset.Check(); err != nil || preset.Source == "" {
			t.Errorf("%s, from %q: %v", preset.Name, preset.Source, err)
		}
	}
	for name, m := range map[string]models.Machine{
		"negative l":     {BSP: &models.BSP{L: -1}},
		"NaN rate":       {Rate: math.NaN()},
		"no node size":   {Link: &models.Link{Node: &models.Link{}}},
		"bad node":       {Link: &models.Link{RanksPerNode: 2, Node: &models.Link{Process: -1}}},
		"unknown shape":  {Link: &models.Link{Topology: "star"}},
		"unsorted curve": {Steps: map[string]models.Curve{"add": {{From: 2}, {From: 1}}}},
	} {
		if err := m.Check(); !models.IsInputError(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
