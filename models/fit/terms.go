package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Terms returns the coefficients, none negative, with which the sum of each row's terms comes closest to its positive
// measurement by relative error. It tries every subset of the terms, so there should be only a few.
func Terms(rows [][]float64, measured []float64) []float64 {
	if len(rows) == 0 {
		return nil
	}
	count := len(rows[0])
	best, lowest := make([]float64, count), math.Inf(1)
	for subset := 1; subset < 1<<count; subset++ {
		coefficients := solveSubset(rows, measured, subset)
		if coefficients == nil || floats.Min(coefficients) < 0 {
			continue
		}
		squares := 0.0
		for i, row := range rows {
			relative := floats.Dot(row, coefficients)/measured[i] - 1
			squares += relative * relative
		}
		if squares < lowest {
			best, lowest = coefficients, squares
		}
	}
	return best
}

// solveSubset returns the least-squares coefficients with only the subset's terms, or nil if they are not determined.
func solveSubset(rows [][]float64, measured []float64, subset int) []float64 {
	var terms []int
	for term := range rows[0] {
		if subset>>term&1 == 1 {
			terms = append(terms, term)
		}
	}
	if len(terms) > len(rows) {
		return nil
	}
	// Terms differ by many orders of magnitude, so each column is scaled to length 1.
	design, lengths := mat.NewDense(len(rows), len(terms), nil), make([]float64, len(terms))
	column := make([]float64, len(rows))
	for j, term := range terms {
		for i, row := range rows {
			column[i] = row[term] / measured[i]
		}
		if lengths[j] = floats.Norm(column, 2); lengths[j] == 0 {
			return nil
		}
		floats.Scale(1/lengths[j], column)
		design.SetCol(j, column)
	}
	for i := range column {
		column[i] = 1
	}
	var solution mat.VecDense
	if solution.SolveVec(design, mat.NewVecDense(len(rows), column)) != nil {
		return nil
	}
	coefficients := make([]float64, len(rows[0]))
	for j, term := range terms {
		coefficients[term] = solution.AtVec(j) / lengths[j]
	}
	return coefficients
}
