package law

import (
	"cmp"
	"math"
	"slices"
)

const (
	// beamWidth is how many forms of one size are extended by a further term, and how many are cross-validated.
	beamWidth = 200
	// leastNoise keeps an exact fit from having an infinite weight.
	leastNoise = 5e-4
	// usualNoise is assumed of timings that have no repeats.
	usualNoise = 0.015
	// contending is how far a law's cost may exceed the least: its weight is then a seventh of the greatest.
	contending = 2
	// reach is the multiple of the largest p at which laws are compared. For n it is the square root of that.
	reach = 8
)

// A candidate is a fitted law. Its cost is minus the logarithm of its weight, and the weights of a search sum to 1.
type candidate struct {
	form
	sum
	cost, weight float64
}

// A search is the plausible laws for some points, with the most plausible first.
type search struct {
	*design
	// noise is the variance of a point's relative error, as far as its repeats show it.
	noise      float64
	candidates []candidate
}

func newSearch(points []Point, noise float64) *search {
	inP, inN := len(values(points, ranks)) > 1, len(values(points, size)) > 1
	s := &search{design: newDesign(points, vocabulary(inP, inN)), noise: noise}
	// Each parameter brings a term of its own. Two points stay spare, so that an error can be seen.
	most := mostTerms - 1
	if inP && inN {
		most = mostTerms
	}
	beam := []candidate{{}}
	for terms := 1; terms <= min(most, max(2, len(points)-2)); terms++ {
		beam = s.extend(beam, terms == most)
		if inP && inN && terms > 1 {
			// The best three terms need not hold the best two, so each term is offered for exchange once.
			beam = s.extend(shortened(beam), terms == most)
		}
		s.candidates = append(s.candidates, beam...)
	}
	s.weigh()
	return s
}

// extend returns the best forms that have one term more than one of the beam. The last place is the constant's.
func (s *search) extend(beam []candidate, last bool) []candidate {
	var best []candidate
	var c cholesky
	worst := math.Inf(1)
	for _, parent := range beam {
		spare := float64(len(s.points) - parent.size - 1)
		// No term is so common that it could make up for errors beyond this.
		limit := spare * math.Exp(2*(worst-s.rarity(parent.form))/spare)
		for term, squares := range s.improvements(parent.form) {
			if squares > limit {
				continue
			}
			f, added := parent.with(term)
			if cost := s.cost(f, squares/spare); added && cost < worst && (!last || f.terms[0] == 0) {
				if _, _, positive := s.solve(f, &c); positive {
					best = append(best, candidate{form: f, cost: cost})
				}
			}
		}
		if len(best) > 4*beamWidth {
			if best = fewest(best); len(best) == beamWidth {
				worst = best[beamWidth-1].cost
			}
		}
	}
	return fewest(best)
}

// fewest keeps the beamWidth candidates of least cost, once each.
func fewest(candidates []candidate) []candidate {
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), slices.Compare(a.terms[:], b.terms[:]))
	})
	candidates = slices.CompactFunc(candidates, func(a, b candidate) bool { return a.form == b.form })
	return candidates[:min(beamWidth, len(candidates))]
}

// shortened returns the forms that lack one term of one of the beam's, once each.
func shortened(beam []candidate) (parents []candidate) {
	seen := map[form]bool{}
	for _, c := range beam {
		for place := range c.size {
			if f := c.without(place); !seen[f] {
				seen[f], parents = true, append(parents, candidate{form: f})
			}
		}
	}
	return parents
}

// cost sets the likelihood of errors with this variance against the rarity of the form's terms. Each coefficient
// explains one point for nothing, so only the spare points count as evidence.
func (s *search) cost(f form, variance float64) float64 {
	return float64(len(s.points)-f.size)/2*math.Log(variance+s.noise+leastNoise*leastNoise) + s.rarity(f)
}

func (s *search) rarity(f form) (rarity float64) {
	for _, term := range f.terms[:f.size] {
		rarity += s.rarities[term]
	}
	return rarity
}

// crossValidate returns the mean square of the errors at each point when the fit leaves that point out.
func (s *search) crossValidate(f form) (variance float64) {
	errors, leverages := s.residuals(f)
	for i, e := range errors {
		left := e / (1 - leverages[i])
		variance += left * left / float64(len(errors))
	}
	return variance
}

// weigh scores each candidate by cross-validation, and drops those of negligible weight.
func (s *search) weigh() {
	variances := make([]float64, len(s.candidates))
	for i, law := range s.candidates {
		variances[i] = s.crossValidate(law.form)
	}
	if s.noise == 0 {
		// Among so many laws, one may fit a few times better than the noise by luck. Only a far closer fit shows that
		// the timings are exact.
		const luck = 5
		s.noise = min(usualNoise*usualNoise, luck*luck*slices.Min(variances))
	}
	var c cholesky
	for i := range s.candidates {
		law := &s.candidates[i]
		coefficients, _, _ := s.solve(law.form, &c)
		law.cost, law.sum = s.cost(law.form, variances[i]), s.terms(law.form, coefficients)
	}
	const negligible = 10
	s.candidates = fewest(s.candidates)
	least, total := s.candidates[0].cost, 0.0
	s.candidates = slices.DeleteFunc(s.candidates, func(c candidate) bool { return c.cost > least+negligible })
	for _, c := range s.candidates {
		total += math.Exp(least - c.cost)
	}
	for i, c := range s.candidates {
		s.candidates[i].weight = math.Exp(least-c.cost) / total
	}
}

// contenders returns the laws that the points support nearly as well as the best.
func (s *search) contenders() []candidate {
	end := slices.IndexFunc(s.candidates, func(c candidate) bool { return c.cost > s.candidates[0].cost+contending })
	if end < 0 {
		return s.candidates
	}
	return s.candidates[:end]
}

// choose returns the contender whose extrapolations agree best with those of all candidates, by their weights.
// It is the most plausible one unless another agrees clearly better.
func (s *search) choose() candidate {
	const near, clearly = 0.15, 0.03
	p, n := slices.Max(values(s.points, ranks)), slices.Max(values(s.points, size))
	far := make([][2]float64, len(s.candidates))
	for i, c := range s.candidates {
		far[i] = [2]float64{math.Log(c.at(reach*p, n)), math.Log(c.at(p, int(math.Sqrt(reach)*float64(n))))}
	}
	best, most := s.candidates[0], 0.0
	for i, contender := range s.contenders() {
		agreement := 0.0
		for j, c := range s.candidates {
			distance := math.Hypot(far[i][0]-far[j][0], far[i][1]-far[j][1]) / near
			agreement += c.weight / (1 + math.Pow(distance, 4))
		}
		if i == 0 {
			most = agreement + clearly
		} else if agreement > most {
			best, most = contender, agreement
		}
	}
	return best
}
