package law

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Factor is x^Power · log₂(x)^Logs.
type Factor struct {
	Power float64 `json:"power"`
	Logs  int     `json:"logs"`
}

func (f Factor) at(x int) float64 {
	if f == (Factor{}) {
		return 1
	}
	return math.Pow(float64(x), f.Power) * math.Pow(math.Log2(float64(x)), float64(f.Logs))
}

// A Term is its Coefficient times a factor in p and a factor in n.
type Term struct {
	Coefficient float64 `json:"coefficient"`
	P           Factor  `json:"p"`
	N           Factor  `json:"n"`
}

// At returns the term's share of the time.
func (t Term) At(p, n int) float64 { return t.Coefficient * t.P.at(p) * t.N.at(n) }

// String writes the term as predict's --formula reads it, such as 4.5*n^3/p.
func (t Term) String() string {
	text := shortExponent.Replace(strconv.FormatFloat(t.Coefficient, 'g', 4, 64))
	divisors := ""
	for _, f := range []struct {
		Factor
		name string
	}{{t.N, "n"}, {t.P, "p"}} {
		switch {
		case f.Power > 0:
			text += "*" + power(f.name, f.Power)
		case f.Power < 0:
			divisors += "/" + power(f.name, -f.Power)
		}
		if f.Logs > 0 {
			text += "*" + power("log2("+f.name+")", float64(f.Logs))
		}
	}
	return text + divisors
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

func power(base string, exponent float64) string {
	over := denominator(exponent)
	switch {
	case exponent == 1:
		return base
	case exponent == 0.5:
		return "sqrt(" + base + ")"
	case over == 1:
		return fmt.Sprintf("%s^%.0f", base, exponent)
	}
	return fmt.Sprintf("%s^(%.0f/%d)", base, exponent*float64(over), over)
}

// denominator returns that of an exponent, which is in halves, thirds or quarters.
func denominator(exponent float64) int {
	for over := 1; over < 4; over++ {
		if scaled := exponent * float64(over); math.Abs(scaled-math.Round(scaled)) < 1e-9 {
			return over
		}
	}
	return 4
}

// A sum is the terms of one law.
type sum []Term

func (s sum) at(p, n int) (time float64) {
	for _, t := range s {
		time += t.At(p, n)
	}
	return time
}

func (s sum) String() string {
	texts := make([]string, len(s))
	for i, t := range s {
		texts[i] = t.String()
	}
	return strings.Join(texts, " + ")
}

var (
	powersOfP = []float64{
		-2, -1.5, -1, -0.75, -2. / 3, -0.5, -1. / 3, -0.25, 0,
		0.25, 1. / 3, 0.5, 2. / 3, 0.75, 1, 1.25, 4. / 3, 1.5, 5. / 3, 1.75, 2, 2.5, 3,
	}
	powersOfN = []float64{0, 1. / 3, 0.5, 2. / 3, 1, 4. / 3, 1.5, 2, 2.5, 3, 4}
)

// vocabulary returns every term that a law may have, with a coefficient of 1. The first is the constant.
func vocabulary(inP, inN bool) []Term {
	factors := func(varies bool, powers []float64) []Factor {
		list := []Factor{{}}
		for _, power := range powers {
			for logs := range 3 {
				if f := (Factor{power, logs}); varies && f != (Factor{}) {
					list = append(list, f)
				}
			}
		}
		return list
	}
	var terms []Term
	for _, n := range factors(inN, powersOfN) {
		for _, p := range factors(inP, powersOfP) {
			terms = append(terms, Term{1, p, n})
		}
	}
	return terms
}

// rarity is minus the logarithm of a term's prior weight: the evidence that it needs before it is believed.
// The analysis of algorithms mostly gives whole powers, square roots and a single logarithm.
func (t Term) rarity() float64 { return t.P.rarity() + t.N.rarity() }

func (f Factor) rarity() float64 {
	if f == (Factor{}) {
		return 0
	}
	rarity := 0.4 + []float64{0, 0.6, 1.8, 2.4}[denominator(f.Power)-1]
	if f.Power < -1 || f.Power > 1 && f.Power != 2 {
		rarity += 0.8
	}
	switch {
	case f.Logs == 2:
		rarity += 2
	case f.Logs == 1 && f.Power == 1:
		rarity += 0.4
	case f.Logs == 1 && f.Power != 0:
		rarity += 1.2
	}
	return rarity
}
