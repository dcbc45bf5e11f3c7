// Package keys is what the kernels on integer keys share: their inputs, the step that copies them, and their checks.
package keys

import (
	"errors"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// Make returns so many keys of the input, from the one with index first.
func Make(seed uint64, first, count int) []int64 {
	keys := make([]int64, count)
	for i := range keys {
		keys[i] = kernels.RandomKey(seed, first+i)
	}
	return keys
}

// Wipe overwrites a result with a value that is no key and no sum of keys. Zero is a key.
func Wipe(keys []int64) {
	for i := range keys {
		keys[i] = -1
	}
}

// A Pair is the operands of a step that reads From and writes as many elements of To.
type Pair struct{ To, From []int64 }

// SamplePair is the Sample of a step on a Pair. Like a kernel's result, To has just been wiped.
func SamplePair(params kernels.Params, bytes int) func() Pair {
	n := max(1, bytes/16)
	pair := Pair{make([]int64, n), Make(params.Seed, 0, n)}
	return func() Pair {
		Wipe(pair.To)
		return pair
	}
}

// Copy is the step that copies keys. An operation is one word.
var Copy = kernels.Step[Pair]{
	Name:     "copy keys",
	Overhead: true,
	Do:       func(pair Pair) (operations, bytes int) { return copy(pair.To, pair.From), 16 * len(pair.From) },
	Sample:   SamplePair,
}

// Copying is the work of one Copy of so many keys.
func Copying(words float64) models.Work { return Copy.Work(words, 16*words) }

// Modulus is that of a checksum.
const Modulus = 1_000_000_007

// Checksum returns Σ (i+1)·v[i] modulo Modulus, over the part of a list v that starts at index first.
func Checksum(first int, part []int64) int64 {
	var sum int64
	for i, value := range part {
		sum = (sum + int64(first+i+1)%Modulus*(value%Modulus)) % Modulus
	}
	return sum
}

// A Source says what one rank contributes to a list: Count keys of the input from index First, added in from index At.
type Source struct{ First, Count, At int }

// CheckShared checks that this rank's list is the sum of all ranks' contributions, and returns the answer.
//
// It compares a randomly weighted sum of the list with that of the contributions, which it makes afresh from the seed.
// So a rank does work in proportion to its own list, not to p times that. The weights are odd, and therefore any
// one wrong element changes the sum.
func CheckShared(group kernels.Group, seed uint64, mine Source, list []int64) (kernels.Answer, error) {
	var contributed, held uint64
	for i := range mine.Count {
		contributed += weight(mine.At+i) * uint64(kernels.RandomKey(seed, mine.First+i))
	}
	for i, value := range list {
		held += weight(i) * uint64(value)
	}
	if kernels.Sum(group, []uint64{contributed})[0] != held {
		return nil, errors.New("its list differs from the one that the inputs give")
	}
	if group.Rank() != 0 {
		return nil, nil
	}
	return kernels.Answer{"checksum": kernels.Integer(Checksum(0, list))}, nil
}

func weight(index int) uint64 { return kernels.Random(Modulus, index) | 1 }
