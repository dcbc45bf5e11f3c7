// Insertion sorts in a pipeline: each process keeps the least item that it sees, and passes on the rest.
package main

import (
	"fmt"

	mp "github.com/gongbench/gong/runners/mpascal"
)

type arguments struct {
	me     int
	result mp.Var[int]
}

func main() {
	mp.Main(func(m *mp.Program) {
		list := []int{31, 4, 15, 9, 26, 5, 3, 58}
		pipe := mp.NewChannels[int](m, "pipe", len(list))
		stage := mp.NewProcedure(m, "Stage", func(p *mp.Process, a arguments) {
			least := pipe.At(a.me).Read(p)
			for range len(list) - a.me - 1 {
				item := pipe.At(a.me).Read(p)
				pipe.At(a.me+1).Write(p, max(least, item))
				least = min(least, item)
			}
			a.result.Write(p, least)
		})
		m.Run(func(main *mp.Process) {
			pipe.At(0).Write(main, list...)
			sorted := mp.NewVar(main, list)
			stage.Forall(main, 0, len(list)-1, func(i int) (arguments, mp.Place) {
				return arguments{i, sorted.At(i)}, mp.Port(pipe.At(i))
			})
			fmt.Println(list)
		})
	})
}
