package sort

import (
	"math/rand/v2"

	"github.com/gongbench/gong/kernels"
)

// An insertion is a stage at work.
type insertion struct {
	// kept is in ascending order. The stage is full when it reaches its capacity.
	kept []int64
	// arrived is the batch to insert, and passed what the stage has no room for.
	arrived, passed []int64
}

// insert takes each key that has arrived down from the top of the kept ones to its place. A full stage passes on the
// greater of the key and its own greatest. An operation is one comparison.
var insert = kernels.Step[*insertion]{Name: "insert keys", Do: insertBatch, Sample: sampleInsertion}

func insertBatch(stage *insertion) (comparisons, bytes int) {
	kept, passed := stage.kept, stage.passed[:0]
	for _, key := range stage.arrived {
		if top := len(kept) - 1; len(kept) < cap(kept) {
			kept = kept[:top+2]
		} else if comparisons++; key < kept[top] {
			passed = append(passed, kept[top])
		} else {
			passed = append(passed, key)
			continue
		}
		comparisons += sink(kept, key)
	}
	stage.kept, stage.passed = kept, passed
	return comparisons, 8 * cap(kept)
}

// sink puts the key in its place in a list whose last element is vacant.
func sink(list []int64, key int64) (comparisons int) {
	for i := len(list) - 1; i > 0; i-- {
		below := list[i-1]
		if below <= key {
			list[i] = key
			return len(list) - i
		}
		list[i] = below
	}
	list[0] = key
	return len(list) - 1
}

// sampleInsertion imitates the middle stage, when half of the keys that it will pass on have gone by. A key then belongs
// with equal chance to each of the stages that are full. If that is an earlier stage, what arrives is that stage's
// greatest, which sinks to the bottom here.
func sampleInsertion(params kernels.Params, bytes int) func() *insertion {
	const spacing = 1 << 20
	room, before := max(1, bytes/8), (params.P-1)/2
	full := float64(before+1+params.P) / 2
	stage := &insertion{make([]int64, room), make([]int64, min(params.Batch, params.N)), nil}
	random := rand.New(rand.NewPCG(params.Seed, 0))
	return func() *insertion {
		for i := range stage.kept {
			stage.kept[i] = int64(i) * spacing
		}
		for i := range stage.arrived {
			place := random.Float64()*full - float64(before)
			stage.arrived[i] = max(-1-int64(i), int64(place*float64(room)*spacing))
		}
		return stage
	}
}
