// Jacobi is a user's own kernel: ten sweeps of the five-point stencil over n×n points, in strips of rows.
package main

import (
	"fmt"
	"math"

	"github.com/gongbench/gong/cli"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/runners/schedule"
)

const sweeps = 10

type strip struct {
	n, first, rows, width int
	wave, u, next         []float64 // the rank's rows, inside a border of one point
}

func newStrip(params kernels.Params, rank int) *strip {
	first, rows := schedule.Share(params.N, params.P, rank)
	width, h := params.N+2, math.Pi/float64(params.N+1)
	wave := make([]float64, (rows+2)*width)
	for k := range wave {
		wave[k] = math.Sin(h*float64(first+k/width)) * math.Sin(h*float64(k%width))
	}
	return &strip{params.N, first, rows, width, wave, make([]float64, len(wave)), make([]float64, len(wave))}
}

func (s *strip) Restore() { copy(s.u, s.wave) }

func (s *strip) Check(group kernels.Group) (_ kernels.Answer, err error) {
	decay, sum := math.Pow(math.Cos(math.Pi/float64(s.n+1)), sweeps), 0.0
	for k := s.width; k < (s.rows+1)*s.width; k++ {
		if sum += s.u[k]; !(math.Abs(s.u[k]-decay*s.wave[k]) < 1e-12) {
			err = fmt.Errorf("point %d is %v, not %v", k, s.u[k], decay*s.wave[k])
		}
	}
	return kernels.Answer{"sum": kernels.Real(kernels.Sum(group, []float64{sum})[0])}, err
}

var sweep = kernels.Step[*strip]{Name: "sweep",
	Do: func(s *strip) (operations, bytes int) {
		for row := s.width; row <= s.rows*s.width; row += s.width {
			for k := row + 1; k <= row+s.n; k++ {
				s.next[k] = (s.u[k-1] + s.u[k+1] + s.u[k-s.width] + s.u[k+s.width]) / 4
			}
		}
		return 4 * s.rows * s.n, 16 * copy(s.u, s.next)
	},
	Sample: func(_ kernels.Params, bytes int) func() *strip {
		s := newStrip(kernels.Params{P: 1, N: 1 + int(math.Sqrt(float64(bytes/16)))}, 0)
		return func() *strip { s.Restore(); return s }
	},
}

func onBSP(b *bsp.Process, s *strip, region *kernels.Region) {
	grid := bsp.Register(b, s.u)
	b.Sync()
	for region.Next() {
		for range sweeps {
			sweep.Run(b, s)
			if s.first+s.rows < s.n { // swap edges with the strip below
				grid.Put(b.Pid()+1, 0, s.u[s.rows*s.width:][:s.width]...)
				grid.Get(b.Pid()+1, s.width, s.u[(s.rows+1)*s.width:])
			}
			b.Sync()
		}
	}
}

var jacobi = kernels.Kernel{
	Name: "jacobi", Sizes: kernels.Sizes{Default: 256}, Steps: []kernels.Prober{&sweep},
	Programs: []kernels.Program{{Runner: "bsp", Run: kernels.BindBSP(newStrip, onBSP)}},
}

func main() { cli.Main(jacobi) }
