package collective

import (
	"math/bits"

	"github.com/gongbench/gong/runners/schedule"
)

// messages returns about how many all ranks send together, and how many of those can be on their way at once.
func (o Operation) messages() (all, atOnce float64) {
	p := float64(o.P)
	switch o.Algorithm {
	case schedule.Direct:
		return p * (p - 1), p * (p - 1)
	case schedule.TwoPhase:
		shares := float64(min(o.N, o.P))
		return shares * p, shares * p
	case schedule.OnePhase:
		return p - 1, p - 1
	}
	return p * float64(bits.Len(uint(o.P))), p
}

// Bookkeeping returns the bytes that the messages take beside their payload, in plans, queues and buffers. Where every
// rank sends to every other, that is most of a run's memory.
func (o Operation) Bookkeeping() float64 {
	const eachMessage = 1024
	_, atOnce := o.messages()
	return eachMessage * atOnce
}

// LargestMessage returns the most bytes that one message carries.
func (o Operation) LargestMessage() float64 {
	words := float64(o.N)
	switch {
	case o.P == 1:
		return 0
	case o.Algorithm == schedule.Hypercube:
		words *= float64(int(1) << (bits.Len(uint(o.P-1)) - 1))
	case o.Algorithm == schedule.TwoPhase:
		_, longest := schedule.Share(o.N, o.P, 0)
		words = float64(longest)
	}
	return 8 * words
}
