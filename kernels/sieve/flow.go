package sieve

import (
	"math"
	"slices"
	"sync"
)

// knownPrimes serves every n up to 2³². Beyond it the prime number theorem takes over.
const knownLimit = 1 << 16

var knownPrimes = sync.OnceValue(func() []int64 { return smallPrimes(knownLimit) })

// primesUpTo returns π(x): exactly up to knownLimit, and within 0.3% above it.
func primesUpTo(x float64) float64 {
	if x <= knownLimit {
		count, _ := slices.BinarySearch(knownPrimes(), int64(x)+1)
		return float64(count)
	}
	log := math.Log(x)
	return x / (log - 1 - 1/log)
}

// A flow estimates how many candidates pass each filter.
//
// Were divisibility by different primes independent, the share Π(1 − 1/q) would pass the filters q ≤ y. That is close
// while y³ ≤ n, but at y = √n exactly the primes pass. The flow bends the product from the one to the other.
type flow struct {
	n       float64
	filters int
	// passing[i] is the number of candidates that pass the first i·stride filters, and total[i] the sum of that over
	// all fewer filters: their divisions.
	passing, total []float64
	stride         int
}

func newFlow(n int) flow {
	f := flow{n: float64(n), filters: int(primesUpTo(float64(squareRoot(n))))}
	f.stride = 1 + f.filters/(len(knownPrimes())+1)
	f.passing = []float64{f.n - 1}
	last, _ := f.product(f.filters, 1, 0)
	shortfall := 1 - primesUpTo(f.n)/(float64(f.filters)+f.n*last)
	share, done := 1.0, 0
	for done < f.filters {
		var prime float64
		share, prime = f.product(done+f.stride, share, done)
		done += f.stride
		// The bend starts where the prime's cube is n, and is complete where its square is.
		bend := min(1, max(0, 6*math.Log(prime)/math.Log(f.n)-2))
		f.passing = append(f.passing, (float64(done)+f.n*share)*(1-shortfall*bend*bend*bend))
	}
	f.total = make([]float64, len(f.passing))
	for i := 1; i < len(f.total); i++ {
		f.total[i] = f.total[i-1] + float64(f.stride)*f.passing[i-1]
	}
	return f
}

// product extends Π(1 − 1/q) from the first done primes to the first count, and also returns the last of them.
func (flow) product(count int, share float64, done int) (product, prime float64) {
	known := knownPrimes()
	if count > len(known) {
		const eulerGamma = 0.5772156649
		i := float64(count)
		prime = i * (math.Log(i) + math.Log(math.Log(i)) - 0.95)
		return math.Exp(-eulerGamma) / math.Log(prime), prime
	}
	for _, q := range known[done:count] {
		prime = float64(q)
		share *= 1 - 1/prime
	}
	return share, prime
}

// after returns the number of candidates that pass so many filters.
func (f flow) after(filters int) float64 { return f.passing[(filters+f.stride-1)/f.stride] }

// divisions returns those of the filters from first up to end.
func (f flow) divisions(first, end int) float64 {
	upTo := func(filters int) float64 {
		return f.total[filters/f.stride] + float64(filters%f.stride)*f.passing[filters/f.stride]
	}
	return upTo(end) - upTo(first)
}
