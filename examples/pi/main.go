// Pi integrates 4/(1+x²) from 0 to 1 by the midpoint rule, with the intervals dealt out to the ranks.
package main

import (
	"fmt"

	"github.com/gongbench/gong/models"
	pf "github.com/gongbench/gong/runners/pfortran"
)

func main() {
	pf.Main(func(f *pf.Process) {
		n := []int{0}
		if f.MyProc() == 0 {
			n[0] = 1_000_000
		}
		pf.Copy(f, n, n, 0) // n = n@0
		h, part := 1/float64(n[0]), 0.0
		for i := f.MyProc(); i < n[0]; i += f.NProc() {
			x := (float64(i) + 0.5) * h
			part += 4 / (1 + x*x)
		}
		f.Charge(models.Work{Step: "integrate", Operations: 6 * float64(n[0]) / float64(f.NProc())})
		pi := h * pf.Sum(f, part) // pi = h * +{part}
		if f.MyProc() == 0 {
			fmt.Printf("pi is %.10f\n", pi)
		}
	})
}
