// Prefix adds up the squares 1, 4, 9, … in log₂ p supersteps: rank s ends with the sum of the first s+1.
package main

import (
	"fmt"

	"github.com/gongbench/gong/runners/bsp"
)

func main() {
	bsp.Main(func(b *bsp.Process) {
		s, p := b.Pid(), b.Nprocs()
		sum, left := (s+1)*(s+1), []int{0}
		area := bsp.Register(b, left)
		b.Sync()
		for distance := 1; distance < p; distance *= 2 {
			if s+distance < p {
				area.Put(s+distance, 0, sum)
			}
			b.Sync()
			sum, left[0] = sum+left[0], 0
		}
		if s == p-1 {
			fmt.Println("the first", p, "squares add up to", sum)
		}
	})
}
