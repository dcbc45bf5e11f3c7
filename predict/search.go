package predict

import (
	"math"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// A Lead says which of two alternatives is faster, from a size on.
type Lead struct {
	From   int    `json:"from"`
	Faster string `json:"faster"`
}

// Crossovers returns the leads of two named alternatives over the sizes, in order. The first lead starts at the first
// size at which they differ. Where bisect is set, each later one is narrowed down to a whole number between two sizes.
// The function gives both times at a size; a size for which it fails is passed over.
func Crossovers(names [2]string, sizes []int, bisect bool, times func(size int) ([2]float64, error)) []Lead {
	faster := func(size int) string {
		const tie = 1e-9
		switch both, err := times(size); {
		case err != nil || math.Abs(both[0]-both[1]) <= tie*both[0]:
			return ""
		case both[0] < both[1]:
			return names[0]
		}
		return names[1]
	}
	var leads []Lead
	for i, size := range sizes {
		name := faster(size)
		if name == "" || len(leads) > 0 && name == leads[len(leads)-1].Faster {
			continue
		}
		for low := sizes[max(0, i-1)]; bisect && size-low > 1; {
			if middle := low + (size-low)/2; faster(middle) == name {
				size = middle
			} else {
				low = middle
			}
		}
		leads = append(leads, Lead{size, name})
	}
	return leads
}

// Ladder returns whole numbers from 1 to the limit, with so many in each doubling. It has the powers of two
// and the limit.
func Ladder(limit, perDoubling int) []int {
	var ladder []int
	for i := 0; ; i++ {
		rung := int(math.Round(math.Exp2(float64(i) / float64(perDoubling))))
		if rung >= limit {
			return slices.Compact(append(ladder, limit))
		}
		ladder = append(ladder, rung)
	}
}

// RankLadder returns a Ladder of the numbers of ranks that fit the topology.
func RankLadder(topology models.Topology, limit, perDoubling int) []int {
	dimensions := map[models.Topology]float64{models.Mesh2: 2, models.Torus: 2, models.Mesh3: 3}[topology]
	ladder := Ladder(limit, perDoubling)
	if dimensions > 0 {
		ladder = Ladder(int(math.Pow(float64(limit), 1/dimensions)+1e-9), perDoubling)
		for i, side := range ladder {
			ladder[i] = int(math.Pow(float64(side), dimensions))
		}
	}
	return slices.DeleteFunc(ladder, func(p int) bool { return topology.Check(p) != nil })
}

// Grids returns every grid of p ranks, the squarest first.
func Grids(p int) []kernels.Grid {
	var grids []kernels.Grid
	for rows := int(math.Sqrt(float64(p))); rows >= 1; rows-- {
		if p%rows == 0 {
			grids = append(grids, kernels.Grid{Rows: rows, Columns: p / rows},
				kernels.Grid{Rows: p / rows, Columns: rows})
		}
	}
	return slices.Compact(grids)
}
