package dot

import (
	"fmt"
	"math"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/schedule"
)

// A share is one rank's block of the two vectors, and the value that it ends with.
type share struct {
	kernels.Params
	// first is the index of the block's first element.
	first int
	// The product's value holds this rank's part of the sum at first, and the whole sum in the end.
	product
}

func newShare(params kernels.Params, rank int) *share {
	first, length := schedule.Share(params.N, params.P, rank)
	return &share{params, first, newProduct(params.Seed, first, length)}
}

func (s *share) Restore() { s.value[0] = math.NaN() }

// Check sums the products afresh from the seed, with Kahan's compensation.
func (s *share) Check(group kernels.Group) (kernels.Answer, error) {
	var sum, lost, magnitude float64
	for i := s.first; i < s.first+len(s.x); i++ {
		term := kernels.RandomReal(s.Seed, 2*i) * kernels.RandomReal(s.Seed, 2*i+1)
		next := sum + (term - lost)
		sum, lost = next, (next-sum)-(term-lost)
		magnitude += math.Abs(term)
	}
	totals := kernels.Sum(group, []float64{sum, magnitude})
	onRankZero := kernels.Spread(group, s.value)[0]
	// The terms' signs are random, so rounding errors stay far below a hundred ulps of Σ|x·y| in any order.
	const tolerance = 100 * 0x1p-52
	switch value := s.value[0]; {
	case !(math.Abs(value-totals[0]) <= tolerance*totals[1]):
		return nil, fmt.Errorf("its value is %v, but the inputs give %v", value, totals[0])
	case value != onRankZero:
		return nil, fmt.Errorf("its value is %v, but rank 0 has %v", value, onRankZero)
	}
	return kernels.Answer{"value": kernels.Real(onRankZero)}, nil
}
