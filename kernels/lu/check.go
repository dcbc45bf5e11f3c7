package lu

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gongbench/gong/kernels"
)

const (
	roundoff = 0x1p-53
	// residualLimit is HPL's. Sound factors score below 1.
	residualLimit = 16
)

// Check tests PA = LU on a random vector x, by the scaled residual ‖PAx − L(Ux)‖ / (ε·n·‖A‖·‖x‖) in the maximum
// norm. It makes A afresh from the seed, and takes O(n²/p) operations a rank.
func (s *share) Check(g kernels.Group) (kernels.Answer, error) {
	n, seed := s.params.N, s.params.Seed
	rowsOf := func(rank int) []int {
		return owned(n, s.params.Block, s.params.Grid.Rows, rank/s.params.Grid.Columns)
	}
	// total adds up, on rank 0, the values that each rank has for its own rows.
	total := func(own []float64) (sums []float64) {
		for rank, part := range kernels.Gather(g, own) {
			if rank == 0 {
				sums = make([]float64, n)
			}
			for r, i := range rowsOf(rank) {
				sums[i] += part[r]
			}
		}
		return sums
	}
	rows, cols := rowsOf(g.Rank()), owned(n, s.params.Block, s.params.Grid.Columns, g.Rank()%s.params.Grid.Columns)
	x := make([]float64, len(cols))
	for c, j := range cols {
		// No element is small, or it would hide the faults of its column.
		u := kernels.RandomReal(^seed, j)
		x[c] = u + math.Copysign(0.5, u)
	}

	zeros := func() []float64 { return make([]float64, len(rows)) }
	ax, rowSums, ux, diagonal := zeros(), zeros(), zeros(), zeros()
	for r, i := range rows {
		for c, value := range s.matrix.Row(r) {
			j := cols[c]
			a := kernels.RandomReal(seed, i*n+j)
			ax[r] += a * x[c]
			rowSums[r] += math.Abs(a)
			if j >= i {
				ux[r] += value * x[c]
			}
			if j == i {
				diagonal[r] = value
			}
		}
	}
	ux = kernels.Spread(g, total(ux))
	lux, greatest := zeros(), 0.0
	for r, i := range rows {
		for c, value := range s.matrix.Row(r) {
			if j := cols[c]; j < i {
				lux[r] += value * ux[j]
				greatest = max(greatest, math.Abs(value))
			} else if j == i {
				lux[r] += ux[i]
			}
		}
	}
	ax, rowSums, lux, diagonal = total(ax), total(rowSums), total(lux), total(diagonal)
	pivots := kernels.Spread(g, s.pivots)

	if !slices.Equal(pivots, s.pivots) {
		return nil, errors.New("its row interchanges differ from rank 0's")
	}
	if greatest > 1+4*roundoff {
		return nil, fmt.Errorf("an element of L has magnitude %.3g, which partial pivoting keeps to 1", greatest)
	}
	if g.Rank() != 0 {
		return nil, nil
	}
	sign, err := permute(ax, pivots)
	if err != nil {
		return nil, err
	}
	if residual := distance(ax, lux) / (roundoff * float64(n) * slices.Max(rowSums)); !(residual <= residualLimit) {
		return nil, fmt.Errorf("the scaled residual of PA = LU is %.3g: the limit is %d", residual, residualLimit)
	}
	return determinant(sign, diagonal)
}

// owned lists the indices that are dealt to one owner, without the program's index arithmetic.
func owned(n, block, owners, owner int) []int {
	var indices []int
	for i, turn, left := 0, 0, block; i < n; i++ {
		if turn == owner {
			indices = append(indices, i)
		}
		if left--; left == 0 {
			turn, left = (turn+1)%owners, block
		}
	}
	return indices
}

// permute applies the interchanges to v, and returns their sign.
func permute(v, pivots []float64) (sign int64, err error) {
	sign = 1
	for i, pivot := range pivots {
		if !(pivot >= float64(i) && pivot < float64(len(v))) {
			return 0, fmt.Errorf("row %d was interchanged with row %v", i, pivot)
		}
		if other := int(pivot); other != i {
			v[i], v[other], sign = v[other], v[i], -sign
		}
	}
	return sign, nil
}

// distance returns ‖a − b‖ in the maximum norm, or NaN if either holds one.
func distance(a, b []float64) (d float64) {
	for i := range a {
		d = max(d, math.Abs(a[i]-b[i]))
	}
	return d
}

func determinant(sign int64, diagonal []float64) (kernels.Answer, error) {
	var logdet float64
	for _, value := range diagonal {
		if value == 0 {
			return nil, errors.New("the matrix is singular: choose another --seed")
		}
		if value < 0 {
			sign = -sign
		}
		logdet += math.Log(math.Abs(value))
	}
	return kernels.Answer{"sign": kernels.Integer(sign), "logdet": kernels.Real(logdet)}, nil
}
