// Package linkprobe is the communication patterns from which a machine is calibrated. They are written as a kernel,
// so that they are timed and verified exactly as the cells that they predict.
//
// Its params are: the pattern in Variant, the words of a message in N, the rounds in Batch, and in Block the distance
// between partners.
package linkprobe

import (
	"fmt"

	"github.com/gongbench/gong/kernels"
)

// The patterns, by what one round is.
const (
	// Sync is a barrier or an empty superstep. With no rounds it times the start gate alone.
	Sync = "sync"
	// PingPong is a message from rank 0 to its partner, and one back.
	PingPong = "ping-pong"
	// Stream is a message from rank 0 to its partner.
	Stream = "stream"
	// Exchange is a message from every rank to its partner, all at once.
	Exchange = "exchange"
	// Relation is bspbench's h-relation: N separate puts of one word. It is for bsp.
	Relation = "relation"
	// Blocks is a superstep in which every rank puts a message to each of its next Neighbours. It is for bsp.
	Blocks = "blocks"
	// Creation is the creation of a process on the partner, and its end. It is for mpascal.
	Creation = "creation"
	// Burst is N microseconds in which every rank keeps its core, and sends nothing. It is for bsp.
	Burst = "burst"
)

// Neighbours returns the number of ranks, of p, to which each sends in Blocks.
func Neighbours(p int) int { return max(1, min(p-1, 8)) }

// Kernel is the patterns on each runner.
var Kernel = kernels.Kernel{
	Name:     "probe",
	Variants: []string{Sync, PingPong, Stream, Exchange, Relation, Blocks, Creation, Burst},
	Steps:    []kernels.Prober{&Copy},
	Programs: []kernels.Program{
		{Runner: "bsp", Run: kernels.BindBSP(newShare, onBSP)},
		{Runner: "mpascal", Run: kernels.Bind(newShare, onMultiPascal)},
		{Runner: "pfortran", Run: kernels.Bind(newShare, onPFortran)},
		{Runner: "ng", Run: kernels.Bind(newShare, forNG)},
	},
}

// A share is what one rank sends, and the place for what it receives.
type share struct {
	kernels.Params
	rank    int
	out, in []int64
}

func newShare(params kernels.Params, rank int) *share {
	s := &share{Params: params, rank: rank, out: make([]int64, params.N), in: make([]int64, params.N)}
	if params.Variant == Blocks {
		s.in = make([]int64, params.N*Neighbours(params.P))
	}
	for i := range s.out {
		s.out[i] = word(rank, i)
	}
	return s
}

func word(rank, i int) int64 { return int64(rank+1)<<32 | int64(i) }

// partner pairs the ranks up. It returns -1 for a rank that is left over.
func (s *share) partner(rank int) int {
	switch {
	case rank/s.Block%2 == 1:
		return rank - s.Block
	case rank+s.Block < s.P:
		return rank + s.Block
	}
	return -1
}

// target is where bspbench's put i goes: to each of the other ranks in turn.
func (s *share) target(i int) int { return (s.rank + 1 + i%max(1, s.P-1)) % s.P }

func (s *share) Restore() { clear(s.in) }

// source returns the rank that should have sent word i of in, or -1 if none.
func (s *share) source(i int) int {
	switch {
	case s.Batch == 0:
	case s.Variant == Relation:
		return (s.rank - 1 - i%max(1, s.P-1) + s.P) % s.P
	case s.Variant == Blocks:
		return (s.rank - 1 - i/s.N + s.P) % s.P
	case s.Variant == Exchange, s.Variant == PingPong && s.rank == 0:
		return s.partner(s.rank)
	case (s.Variant == PingPong || s.Variant == Stream) && s.rank == s.Block:
		return 0
	}
	return -1
}

func (s *share) Check(kernels.Group) (kernels.Answer, error) {
	for i, got := range s.in {
		if from := s.source(i); from >= 0 && got != word(from, i%s.N) {
			return nil, fmt.Errorf("word %d from rank %d is %#x", i, from, got)
		}
	}
	return nil, nil
}

// Copy is the part of receiving that a rank's own cache would need to copy a message out. An operation is one word.
var Copy = kernels.Step[*share]{
	Name: "copy a message out",
	Do:   func(s *share) (operations, bytes int) { return copy(s.in, s.out), 16 * s.N },
	Sample: func(_ kernels.Params, bytes int) func() *share {
		s := newShare(kernels.Params{N: max(1, bytes/16)}, 0)
		return func() *share {
			s.Restore()
			return s
		}
	},
}
