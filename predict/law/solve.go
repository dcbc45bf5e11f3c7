package law

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// mostTerms bounds a law, its constant included.
	mostTerms = 4
	// dependent is the least share of a column's squared length that must lie outside the span of the others.
	dependent = 1e-11
)

// A form is a law without its coefficients: indices into the vocabulary, in rising order.
type form struct {
	terms [mostTerms]int
	size  int
}

// with returns the form with one more term, or false if it has that term.
func (f form) with(term int) (form, bool) {
	i := f.size
	for ; i > 0 && f.terms[i-1] >= term; i-- {
		if f.terms[i-1] == term {
			return f, false
		}
		f.terms[i] = f.terms[i-1]
	}
	f.terms[i], f.size = term, f.size+1
	return f, true
}

func (f form) without(place int) form {
	copy(f.terms[place:], f.terms[place+1:])
	f.terms[mostTerms-1], f.size = 0, f.size-1
	return f
}

// A design is the least-squares problem of every term at once. Each row is divided by its measured time, so that
// errors are relative and the right-hand side is all ones. Each column is scaled to unit length.
type design struct {
	points     []Point
	vocabulary []Term
	rarities   []float64
	columns    [][]float64
	// lengths has the columns' lengths before scaling, sums their sums, and gram their inner products.
	// A row of gram is nil until products has been asked for it.
	lengths, sums []float64
	gram          [][]float64
}

func newDesign(points []Point, vocabulary []Term) *design {
	d := &design{points: points, vocabulary: vocabulary, gram: make([][]float64, len(vocabulary))}
	for _, term := range vocabulary {
		column := make([]float64, len(points))
		for i, at := range points {
			column[i] = term.At(at.P, at.N) / at.Measured
		}
		length := floats.Norm(column, 2)
		floats.Scale(1/length, column)
		d.columns, d.lengths = append(d.columns, column), append(d.lengths, length)
		d.sums, d.rarities = append(d.sums, floats.Sum(column)), append(d.rarities, term.rarity())
	}
	return d
}

// products returns the inner products of a term's column with every column.
func (d *design) products(term int) []float64 {
	if d.gram[term] == nil {
		d.gram[term] = make([]float64, len(d.columns))
		for other, column := range d.columns {
			d.gram[term][other] = floats.Dot(d.columns[term], column)
		}
	}
	return d.gram[term]
}

func (d *design) product(a, b int) float64 {
	switch {
	case a == b:
		return 1
	case d.gram[a] != nil:
		return d.gram[a][b]
	case d.gram[b] != nil:
		return d.gram[b][a]
	}
	return floats.Dot(d.columns[a], d.columns[b])
}

// A vector has a number for each term of a form.
type vector [mostTerms]float64

// A cholesky is the lower factor of a form's normal equations. A search solves very many of these tiny systems,
// which rules out a matrix library's allocations.
type cholesky struct {
	lower [mostTerms]vector
	size  int
}

// factor returns false if the points cannot separate the form's terms.
func (d *design) factor(f form, c *cholesky) bool {
	c.size = f.size
	for i := range f.size {
		for j := range i + 1 {
			value := d.product(f.terms[i], f.terms[j])
			for k := range j {
				value -= c.lower[i][k] * c.lower[j][k]
			}
			switch {
			case j < i:
				c.lower[i][j] = value / c.lower[j][j]
			case value > dependent:
				c.lower[i][i] = math.Sqrt(value)
			default:
				return false
			}
		}
	}
	return true
}

// forward returns L⁻¹v, and its squared length.
func (c *cholesky) forward(v vector) (solved vector, squares float64) {
	for i := range c.size {
		for k := range i {
			v[i] -= c.lower[i][k] * v[k]
		}
		v[i] /= c.lower[i][i]
		squares += v[i] * v[i]
	}
	return v, squares
}

// backward returns L⁻ᵀv.
func (c *cholesky) backward(v vector) vector {
	for i := c.size - 1; i >= 0; i-- {
		for k := i + 1; k < c.size; k++ {
			v[i] -= c.lower[k][i] * v[k]
		}
		v[i] /= c.lower[i][i]
	}
	return v
}

// solve returns a form's scaled coefficients and its sum of squared errors, or false if a coefficient is not positive.
func (d *design) solve(f form, c *cholesky) (coefficients vector, squares float64, ok bool) {
	if !d.factor(f, c) {
		return coefficients, 0, false
	}
	for i := range f.size {
		coefficients[i] = d.sums[f.terms[i]]
	}
	half, explained := c.forward(coefficients)
	coefficients = c.backward(half)
	for i := range f.size {
		if coefficients[i] <= 0 {
			return coefficients, 0, false
		}
	}
	return coefficients, max(0, float64(len(d.points))-explained), true
}

// improvements yields each term that would join the form with a positive coefficient, and the sum of squared errors
// that would be left. That takes one more row of the form's factor, and no new solution.
func (d *design) improvements(f form) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		var c cholesky
		if !d.factor(f, &c) {
			return
		}
		var sums vector
		var products [mostTerms][]float64
		for i, term := range f.terms[:f.size] {
			sums[i], products[i] = d.sums[term], d.products(term)
		}
		half, explained := c.forward(sums)
		for term, rest := range d.sums {
			var row vector
			outside := 1.0
			for i := range f.size {
				value := products[i][term]
				for k := range i {
					value -= c.lower[i][k] * row[k]
				}
				row[i] = value / c.lower[i][i]
				outside, rest = outside-row[i]*row[i], rest-row[i]*half[i]
			}
			squares := float64(len(d.points)) - explained - rest*rest/outside
			if outside > dependent && rest > 0 && !yield(term, max(0, squares)) {
				return
			}
		}
	}
}

// row returns the form's scaled terms at one point.
func (d *design) row(f form, point int) (row vector) {
	for i := range f.size {
		row[i] = d.columns[f.terms[i]][point]
	}
	return row
}

// residuals returns each point's relative error, and its leverage: how far the fit follows that point.
func (d *design) residuals(f form) (errors, leverages []float64) {
	var c cholesky
	coefficients, _, _ := d.solve(f, &c)
	for i := range d.points {
		row := d.row(f, i)
		_, leverage := c.forward(row)
		errors, leverages = append(errors, 1-floats.Dot(row[:], coefficients[:])),
			append(leverages, min(leverage, 1-1e-9))
	}
	return errors, leverages
}

// terms undoes the scaling of the coefficients.
func (d *design) terms(f form, coefficients vector) sum {
	terms := make(sum, f.size)
	for i := range terms {
		terms[i] = d.vocabulary[f.terms[i]]
		terms[i].Coefficient = coefficients[i] / d.lengths[f.terms[i]]
	}
	return terms
}
