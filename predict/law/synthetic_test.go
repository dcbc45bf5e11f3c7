package law

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gongbench/gong/models/formats"
)

// A family draws the factors of a synthetic law in p.
type family struct {
	name string
	draw func(*rand.Rand) []Factor
}

// textbook has the laws of Amdahl, trees, rings, meshes, sorting and all-to-all exchanges.
var textbook = [][]Factor{
	{{-1, 0}}, {{-1, 0}, {}}, {{-1, 0}, {0, 1}}, {{-1, 0}, {1, 0}}, {{-1, 0}, {0.5, 0}}, {{-1, 0}, {-0.5, 0}},
	{{-0.5, 0}, {}}, {{}, {0, 1}}, {{}, {1, 0}}, {{}, {0.5, 0}}, {{}, {1, 1}}, {{}, {2, 0}},
}

var families = []family{
	{"textbook", func(r *rand.Rand) []Factor { return textbook[r.IntN(len(textbook))] }},
	{"any-term", func(r *rand.Rand) []Factor {
		terms := vocabulary(true, false)
		return []Factor{{}, terms[1+r.IntN(len(terms)-1)].P}
	}},
}

var sixRanks = []int{4, 8, 16, 32, 64, 128}

// synthetic returns a law whose terms are equal somewhere from p = 8 to 32, and its timings with 3% of noise.
func synthetic(random *rand.Rand, factors []Factor, repeats int) (truth sum, rows []formats.Timing) {
	meeting := 8 + random.IntN(25)
	for _, f := range factors {
		truth = append(truth, Term{Coefficient: 1 / f.at(meeting), P: f})
	}
	for _, p := range sixRanks {
		for range repeats {
			rows = append(rows, formats.Timing{P: p, Time: truth.at(p, 0) * (1 + 0.03*random.NormFloat64())})
		}
	}
	return truth, rows
}

// extrapolate returns the shares of so many laws that are within 15%, and inside their band, at 8 times the largest p.
func extrapolate(tb testing.TB, f family, repeats, laws int, seed uint64) (near, inside float64) {
	random := rand.New(rand.NewPCG(seed, uint64(repeats)))
	for range laws {
		truth, rows := synthetic(random, f.draw(random), repeats)
		points, err := gather(rows)
		if err != nil {
			tb.Fatal(err)
		}
		s := searchOf(points)
		got, want := (&Law{Terms: s.choose().sum, replicates: s.bootstrap()}).At(1024, 0), truth.at(1024, 0)
		if math.Abs(got.Time/want-1) <= 0.15 {
			near++
		}
		if got.Low <= want && want <= got.High {
			inside++
		}
	}
	return near / float64(laws), inside / float64(laws)
}

func BenchmarkSyntheticLaws(b *testing.B) {
	for _, f := range families {
		for _, repeats := range []int{1, 5} {
			b.Run(fmt.Sprintf("%s/repeats=%d", f.name, repeats), func(b *testing.B) {
				for b.Loop() {
					near, inside := extrapolate(b, f, repeats, 1000, 2026)
					b.ReportMetric(100*near, "%within-15%")
					b.ReportMetric(100*inside, "%in-band")
				}
			})
		}
	}
}
