package pfortran_test

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gongbench/gong/languages"
)

func example(t testing.TB, name string, settings map[string]string) trial {
	source, err := languages.Read("../../examples/pfortran/" + name + ".pf")
	must(t, err)
	source.Set = settings
	return trial{Source: source}
}

func checksum(count int, value func(i int) int) (sum int) {
	for i := 1; i <= count; i++ {
		sum = (sum + i*value(i)) % 1_000_000_007
	}
	return sum
}

const agreed = "checksum %d, on every rank: T\n"

// answers compute what each example must print, without its algorithm.
var answers = map[string]func(n, p int) string{
	"dot": func(n, _ int) string { return fmt.Sprintf("inner product%12.9f\n", float64(n)/float64(n+1)) },
	"aggregate": func(n, p int) string {
		return fmt.Sprintf(agreed, checksum(n, func(j int) int { return p*j + n*p*(p-1)/2 }))
	},
	"broadcast":      func(n, _ int) string { return fmt.Sprintf(agreed, checksum(n, func(j int) int { return j })) },
	"multibroadcast": func(n, p int) string { return fmt.Sprintf(agreed, checksum(n*p, func(j int) int { return j })) },
	"sieve": func(n, _ int) string {
		count, sum := 0, 0
		for i := range n + 1 {
			if big.NewInt(int64(i)).ProbablyPrime(0) {
				count, sum = count+1, sum+i
			}
		}
		return fmt.Sprintf("%d primes, whose sum is %d\n", count, sum)
	},
	"sort": func(n, _ int) string {
		keys := make([]int, n)
		for i := range keys {
			keys[i] = 7919 * (i + 1) * (i + 1) % 1000003
		}
		slices.Sort(keys)
		return fmt.Sprintf("checksum %d\n", checksum(n, func(j int) int { return keys[j-1] }))
	},
	"lu": func(n, _ int) string {
		a := mat.NewDense(n, n, nil)
		a.Apply(func(i, j int, _ float64) float64 {
			x := 48271 * ((i+1)*n + j + 1) % 2147483647
			return float64(x*x%1000003)/1000003 - 0.5
		}, a)
		logDet, sign := mat.LogDet(a)
		return fmt.Sprintf("LU of order %d\nsign %g, log determinant %.6f\n", n, sign, logDet)
	},
	"jacobi": func(n, _ int) string {
		u, change := mat.NewDense(n+2, n+2, nil), mat.NewDense(n+2, n+2, nil)
		u.SetRow(0, slices.Repeat([]float64{100}, n+2))
		for range 200 {
			old := mat.DenseCopyOf(u)
			u.Apply(func(i, j int, edge float64) float64 {
				if min(i, j) == 0 || max(i, j) > n {
					return edge
				}
				return (old.At(i-1, j) + old.At(i+1, j) + old.At(i, j-1) + old.At(i, j+1)) / 4
			}, old)
			change.Sub(u, old)
		}
		return fmt.Sprintf("Jacobi on a plate of side %d\nlast change%12.9f\n", n, mat.Max(change))
	},
}

func TestExamples(t *testing.T) {
	for name, answer := range answers {
		t.Run(name, func(t *testing.T) {
			for _, size := range [][2]int{{70, 1}, {70, 3}, {64, 8}, {7, 7}, {5, 7}} {
				if n, p := size[0], size[1]; name != "jacobi" || n >= p {
					example(t, name, map[string]string{"n": strconv.Itoa(n)}).expect(t, "sim", p, answer(n, p))
				}
			}
		})
	}
}
