package dot

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/dense"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

// A product is two vectors, and a list of one element for their inner product.
type product struct{ x, y, value []float64 }

func newProduct(seed uint64, first, count int) product {
	p := product{make([]float64, count), make([]float64, count), make([]float64, 1)}
	for i := range count {
		p.x[i], p.y[i] = kernels.RandomReal(seed, 2*(first+i)), kernels.RandomReal(seed, 2*(first+i)+1)
	}
	return p
}

// multiply sets a product's value. An operation is one flop.
var multiply = kernels.Step[product]{
	Name: "inner product",
	Do: func(p product) (operations, bytes int) {
		p.value[0] = dense.Dot(p.x, p.y)
		return 2 * len(p.x), 16 * len(p.x)
	},
	Sample: func(params kernels.Params, bytes int) func() product {
		p := newProduct(params.Seed, 0, max(1, bytes/16))
		return func() product { return p }
	},
}

// multiplying is the work of multiply on vectors of n elements.
func multiplying(n int) models.Work { return multiply.Work(2*float64(n), 16*float64(n)) }

// An addition adds one partial sum to another. Each is a list of one element.
type addition struct{ to, from []float64 }

// add performs an addition.
var add = kernels.Step[addition]{
	Name: "add partial sums",
	Do: func(a addition) (operations, bytes int) {
		a.to[0] += a.from[0]
		return 1, 16
	},
	Sample: func(kernels.Params, int) func() addition {
		a := addition{[]float64{0}, []float64{1}}
		return func() addition { return a }
	},
}

// plus is add as the operator of a reduction.
func plus(meter transport.Meter, into, from []float64) { add.Run(meter, addition{into, from}) }
