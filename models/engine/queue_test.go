package engine_test

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gongbench/gong/models/engine"
)

type event = engine.Event[int]

type queue interface {
	Len() int
	Push(event)
	Pop() event
}

func TestEventsComeInOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		// A negative time stands for a pop.
		times := rapid.SliceOfN(rapid.IntRange(-9, 20), 50, 200).Draw(r, "times")
		for _, q := range []queue{new(engine.Queue[int]), new(engine.Agenda[int])} {
			var pending []event
			for i, at := range slices.Concat(times, slices.Repeat([]int{-1}, len(times))) {
				if at >= 0 {
					e := event{At: engine.Time(at), Order: uint64(i * 37 % 211), What: i}
					q.Push(e)
					pending = append(pending, e)
					slices.SortFunc(pending, func(a,
						b event) int {
						return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Order, b.Order))
					})
				} else if len(pending) > 0 {
					if got := q.Pop(); got != pending[0] {
						r.Fatalf("%T gave %v, want %v", q, got, pending[0])
					}
					pending = pending[1:]
				}
				if q.Len() != len(pending) {
					r.Fatalf("%T holds %d events, want %d", q, q.Len(), len(pending))
				}
			}
		}
	})
}
