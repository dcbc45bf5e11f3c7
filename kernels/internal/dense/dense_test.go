package dense

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// wholeNumbers are small, so every sum and product is exact in any order, fused or not, and each
// instruction set must give the same bits as the defining equation.
func wholeNumbers(r *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(r.IntN(199) - 99)
	}
	return x
}

// framed returns a matrix in the middle of other numbers, which no operation may touch.
func framed(r *rand.Rand, rows, cols int) Matrix {
	stride, offset := cols+r.IntN(5), r.IntN(8)
	return Matrix{rows, cols, stride, wholeNumbers(r, offset+(rows+1)*stride+40)[offset:]}
}

func (m Matrix) at(i, j int) *float64 { return &m.Data[i*m.Stride+j] }

func (m Matrix) clone() Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

// interpreted holds loops that are tested even on a processor that cannot run them.
var interpreted []*loops

func eachSet(t *testing.T, test func(t *testing.T, l *loops, r *rand.Rand)) {
	for _, l := range append(available(), interpreted...) {
		t.Run(l.name, func(t *testing.T) { test(t, l, rand.New(rand.NewPCG(1, 2))) })
	}
}

func TestVectorLoopsMatchTheirTwins(t *testing.T) {
	eachSet(t, func(t *testing.T, l *loops, r *rand.Rand) {
		for n := range 200 {
			x, y := wholeNumbers(r, n+9)[n%4:], wholeNumbers(r, n+9)
			for name, run := range map[string]func(l *loops, x, y []float64){
				"dot":    func(l *loops, x, y []float64) { y[0] = l.dot(x[:n], y) },
				"axpy":   func(l *loops, x, y []float64) { l.axpy(y[:n], x, -3) },
				"scale":  func(l *loops, x, _ []float64) { l.scale(x[:n], 0.5) },
				"swap":   func(l *loops, x, y []float64) { l.swap(x[:n], y) },
				"maxAbs": func(l *loops, x, y []float64) { y[0] = l.maxAbs(x[:n]) },
			} {
				wantX, wantY, gotX, gotY := slices.Clone(x), slices.Clone(y), slices.Clone(x), slices.Clone(y)
				run(portable(), wantX, wantY)
				run(l, gotX, gotY)
				if !slices.Equal(gotX, wantX) || !slices.Equal(gotY, wantY) {
					t.Fatalf("%s differs from its twin at length %d", name, n)
				}
			}
		}
	})
}

func TestVectorOperations(t *testing.T) {
	x, y := []float64{1, 2, 3, 4, 5}, []float64{5, -4, 3, -2, 1, 7}
	if got := Dot(x, y); got != 3 {
		t.Errorf("Dot = %v, want 3", got)
	}
	Axpy(3, x, y)
	Scale(-1, x)
	Swap(x, y)
	if !slices.Equal(x, []float64{8, 2, 12, 10, 16}) || !slices.Equal(y, []float64{-1, -2, -3, -4, -5, 7}) {
		t.Errorf("x = %v, y = %v", x, y)
	}
}

func TestAddInts(t *testing.T) {
	eachSet(t, func(t *testing.T, l *loops, r *rand.Rand) {
		for n := range 50 {
			dst, src, want := make([]int64, n+1), make([]int64, n+1), make([]int64, n+1)
			for i := range n {
				dst[i], src[i] = r.Int64(), r.Int64()
				want[i] = dst[i] + src[i]
			}
			src[n] = 1
			if l.addInts(dst[:n], src); !slices.Equal(dst, want) {
				t.Fatalf("wrong sums at length %d", n)
			}
		}
	})
}

func TestArgMaxAbsFindsTheFirstGreatest(t *testing.T) {
	eachSet(t, func(t *testing.T, l *loops, r *rand.Rand) {
		for n := range 300 {
			x, want := wholeNumbers(r, n), -1
			for i, v := range x {
				if want < 0 || math.Abs(v) > math.Abs(x[want]) {
					want = i
				}
			}
			if got := l.argMaxAbs(x); got != want {
				t.Fatalf("length %d: index %d, want %d", n, got, want)
			}
		}
		if got := l.argMaxAbs([]float64{math.NaN()}); got != 0 {
			t.Errorf("index %d for a NaN", got)
		}
	})
}

func TestSubtractProduct(t *testing.T) {
	eachSet(t, func(t *testing.T, l *loops, r *rand.Rand) {
		shapes := [][3]int{{maxHeight + 13, 9, 5}, {13, 300, maxDepth + 3}, {0, 3, 3}, {20, 0, 5}, {20, 20, 0}}
		for range 150 {
			shapes = append(shapes, [3]int{1 + r.IntN(40), 1 + r.IntN(80), 1 + r.IntN(20)})
		}
		var m Multiplier
		for _, s := range shapes {
			c, a, b := framed(r, s[0], s[1]), framed(r, s[2], s[0]), framed(r, s[2], s[1])
			want := c.clone()
			for i := range c.Rows {
				for j := range c.Cols {
					for d := range a.Rows {
						*want.at(i, j) -= *a.at(d, i) * *b.at(d, j)
					}
				}
			}
			if m.subtractProduct(l, c, a, b); !slices.Equal(c.Data, want.Data) {
				t.Fatalf("wrong product for rows, columns and depth %v", s)
			}
		}
	})
}

func TestSolveUnitLower(t *testing.T) {
	eachSet(t, func(t *testing.T, l *loops, r *rand.Rand) {
		for cols := range 100 {
			n := r.IntN(30)
			lower, x := framed(r, n, n), framed(r, n, cols)
			b := x.clone()
			for i := range n {
				for j := range cols {
					for d := range i {
						*b.at(i, j) += *lower.at(i, d) * *x.at(d, j)
					}
				}
			}
			if l.solveUnitLower(lower, b); !slices.Equal(b.Data, x.Data) {
				t.Fatalf("wrong solution at %d×%d", n, cols)
			}
		}
	})
}

func TestTranspose(t *testing.T) {
	eachSet(t, func(t *testing.T, l *loops, r *rand.Rand) {
		for range 100 {
			src := framed(r, r.IntN(20), r.IntN(300))
			dst := framed(r, src.Cols, src.Rows)
			want := dst.clone()
			for i := range src.Rows {
				for j := range src.Cols {
					*want.at(j, i) = *src.at(i, j)
				}
			}
			if l.transpose(dst, src); !slices.Equal(dst.Data, want.Data) {
				t.Fatalf("wrong transpose of %d×%d", src.Rows, src.Cols)
			}
		}
	})
}

func TestShortOperandsNeverReachTheAssembly(t *testing.T) {
	long, short := make([]float64, 9), make([]float64, 8, 9)
	square, hollow := Shape(long, 3, 3), Matrix{3, 3, 3, short}
	for name, misuse := range map[string]func(){
		"Dot":             func() { Dot(long, short) },
		"Axpy":            func() { Axpy(1, long, short) },
		"AddInts":         func() { AddInts(nil, []int64{1}) },
		"Swap":            func() { Swap(long, short) },
		"View":            func() { square.View(1, 1, 3, 1) },
		"Transpose":       func() { Transpose(hollow, square) },
		"SubtractRows":    func() { SubtractRows(long, square.View(0, 0, 3, 1), square) },
		"SolveUnitLower":  func() { SolveUnitLower(square, hollow) },
		"SubtractProduct": func() { new(Multiplier).SubtractProduct(square, square, hollow) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			misuse()
		})
	}
}

func TestProductAllocatesOnlyOnce(t *testing.T) {
	c, a, b := NewMatrix(50, 70), NewMatrix(20, 50), NewMatrix(20, 70)
	var m Multiplier
	if allocs := testing.AllocsPerRun(5, func() { m.SubtractProduct(c, a, b) }); allocs != 0 {
		t.Errorf("%v allocations for each product", allocs)
	}
}

func reportRate(b *testing.B, flops int) {
	b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "Gflop/s")
}

func BenchmarkDot(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1 << 10, 1 << 14, 1 << 23} {
		x, y := wholeNumbers(r, n), wholeNumbers(r, n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				Dot(x, y)
			}
			reportRate(b, 2*n)
		})
	}
}

func BenchmarkSubtractProduct(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	filled := func(rows, cols int) Matrix {
		m := NewMatrix(rows, cols)
		copy(m.Data, wholeNumbers(r, len(m.Data)))
		return m
	}
	for _, s := range [][3]int{{160, 96, 32}, {3000, 1504, 64}, {3000, 1504, 96}, {3000, 1504, 128}, {3000, 1504, 192}} {
		c, left, right := filled(s[0], s[1]), filled(s[2], s[0]), filled(s[2], s[1])
		b.Run(fmt.Sprintf("%dx%dx%d", s[0], s[1], s[2]), func(b *testing.B) {
			var m Multiplier
			for b.Loop() {
				m.SubtractProduct(c, left, right)
			}
			reportRate(b, 2*s[0]*s[1]*s[2])
		})
	}
}
