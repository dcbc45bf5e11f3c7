package predict

import "github.com/gongbench/gong/models"

// Classic prices W + H·g + S·l as the textbook does, with bspbench's r, g and l. The machine must have a BSP.
func Classic(cost models.BSPCost, m *models.Machine) Split {
	split, _ := BSP(cost, Textbook(m), 1)
	return split
}

// Textbook returns the machine with one rate, one g and a core for each rank.
func Textbook(m *models.Machine) *models.Machine {
	plain := m.Clone()
	plain.Steps, plain.Cores, plain.Ranges.Steps = nil, 0, nil
	if plain.BSP != nil {
		plain.BSP.Block = nil
	}
	return plain
}

// BSP prices the cost on p ranks with each step at its own rate, and each word at the cost for its request's size.
// Ranks that share a core compute in turn. The machine must have a BSP.
//
// The values are those with which the plain W + H·g + S·l gives the same seconds. They are zero if the machine has
// no rate.
func BSP(cost models.BSPCost, m *models.Machine, p int) (Split, models.BSPValues) {
	var split Split
	for _, superstep := range cost {
		split = split.plus(priceSuperstep(superstep, m, p))
	}
	return split, effective(cost, m, split)
}

func priceSuperstep(s models.Superstep, m *models.Machine, p int) Split {
	b := m.BSP.On(p)
	return Split{compute(m, s.Work) * m.Sharing(p), b.Transfer(s.H, s.Requests), s.Syncs * b.L}
}

func compute(m *models.Machine, works []models.Work) (time float64) {
	for _, work := range works {
		time += m.Compute(work)
	}
	return time
}

func effective(cost models.BSPCost, m *models.Machine, split Split) models.BSPValues {
	if m.Abstract {
		return models.BSPValues{}
	}
	w, h, s := cost.Totals()
	rate, g, l := m.Rate, m.BSP.G, m.BSP.L
	switch {
	case w > 0 && split.Computation > 0:
		rate = w / split.Computation
	case h > 0:
		// With no arithmetic to carry it, the time spent copying is a cost of the words.
		split.Communication += split.Computation
	case s > 0:
		l += split.Computation / s
	}
	if h > 0 {
		g = split.Communication / h
	}
	return models.BSPValues{R: rate / 1e6, G: g * rate, L: l * rate}
}
