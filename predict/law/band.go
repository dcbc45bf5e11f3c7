package law

import (
	"math"
	"math/rand/v2"

	"github.com/montanaflynn/stats"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// replicates is the size of the bootstrap.
const replicates = 400

// A replicate is a law fitted to resampled errors, with the error that one more measurement might have.
type replicate struct {
	sum
	factor float64
}

// bootstrap draws each candidate in proportion to its weight, and refits it with its own errors resampled. So the band
// covers the choice of the form as well as its coefficients. The seed is fixed: one file always gives one band.
func (s *search) bootstrap() []replicate {
	random := rand.New(rand.NewPCG(1, 1))
	drawn := make([]replicate, 0, replicates)
	weight := 0.0
	for _, c := range s.candidates {
		weight += c.weight
		if count := int(math.Round(weight*replicates)) - len(drawn); count > 0 {
			drawn = append(drawn, s.resample(c.form, count, random)...)
		}
	}
	return drawn
}

func (s *search) resample(f form, count int, random *rand.Rand) []replicate {
	var c cholesky
	coefficients, _, _ := s.solve(f, &c)
	errors, leverages := s.residuals(f)
	for i := range errors {
		errors[i] /= math.Sqrt(1 - leverages[i])
	}
	// A few points may fit well by luck, so the size of their errors is itself uncertain.
	luck := distuv.ChiSquared{K: float64(len(errors) - f.size), Src: random}
	drawn := make([]replicate, count)
	for i := range drawn {
		scale := math.Sqrt(luck.K / luck.Rand())
		draw := func() float64 { return scale * errors[random.IntN(len(errors))] * float64(1-2*random.IntN(2)) }
		var shift vector
		for point := range s.points {
			row := s.row(f, point)
			floats.AddScaled(shift[:], draw(), row[:])
		}
		half, _ := c.forward(shift)
		moved := c.backward(half)
		for j := range moved {
			moved[j] = max(0, moved[j]+coefficients[j])
		}
		drawn[i] = replicate{s.terms(f, moved), math.Exp(draw())}
	}
	return drawn
}

// An Estimate is a time with its 90% band, in the unit of the timings.
type Estimate struct{ Time, Low, High float64 }

// At returns the law's time on p ranks at size n. A law ignores a parameter that did not vary in its timings.
func (l *Law) At(p, n int) Estimate {
	time := sum(l.Terms).at(p, n)
	times := make([]float64, len(l.replicates))
	for i, r := range l.replicates {
		times[i] = r.at(p, n) * r.factor
	}
	low, err := stats.Percentile(times, 5)
	if err != nil { // a law that was read from JSON has no replicates
		return Estimate{time, time, time}
	}
	high, _ := stats.Percentile(times, 95)
	return Estimate{time, min(low, time), max(high, time)}
}
