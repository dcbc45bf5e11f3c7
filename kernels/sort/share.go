package sort

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/transport"
)

// A line is the shape of the pipeline. Stage s is on rank s. What becomes of batch j of the input is passed on as
// one message, so every stage knows the length of every message beforehand.
type line struct {
	n int
	// room is the number of keys that a stage keeps, and stages the number of stages that keep any.
	room, stages int
	// batch is the length of a full batch, and batches their number.
	batch, batches int
}

func newLine(params kernels.Params) line {
	room, batch := pipeline.Batches(params.N, params.P), min(params.Batch, params.N)
	return line{params.N, room, pipeline.Batches(params.N, room), batch, pipeline.Batches(params.N, batch)}
}

// reaching returns the number of keys that reach a stage on account of batch j, which need not exist.
// The stages before it keep the first stage·room keys that they get.
func (l line) reaching(stage, j int) int {
	return max(0, min(l.n, (j+1)*l.batch)-max(j*l.batch, stage*l.room))
}

// A share is one rank's stage.
type share struct {
	kernels.Params
	line
	stage int
	// keys is the input, which only the first stage has.
	keys []int64
	insertion
}

func newShare(params kernels.Params, rank int) *share {
	s := &share{Params: params, line: newLine(params), stage: rank}
	s.insertion = insertion{kept: make([]int64, 0, s.room), passed: make([]int64, 0, s.batch)}
	if rank == 0 {
		s.keys = keys.Make(params.Seed, 0, params.N)
	}
	return s
}

// input returns batch j of the keys.
func (s *share) input(j int) []int64 { return s.keys[j*s.batch:][:s.reaching(0, j)] }

// take inserts a batch, and returns the keys to pass on, which last until the next call.
func (s *share) take(meter transport.Meter, batch []int64) []int64 {
	s.arrived = batch
	insert.Run(meter, &s.insertion)
	return s.passed
}

func (s *share) Restore() { s.kept = s.kept[:0] }

// Check sees that the stages' lists are in order, within and between ranks, and that they are a permutation of the
// input: a sum of hashes does not depend on the order.
func (s *share) Check(group kernels.Group) (kernels.Answer, error) {
	first := min(s.N, s.stage*s.room)
	due := min(s.room, s.N-first)
	var hashes int64
	for i := range due {
		hashes += hash(kernels.RandomKey(s.Seed, first+i))
	}
	for _, key := range s.kept {
		hashes -= hash(key)
	}
	summary := []int64{hashes, keys.Checksum(first, s.kept)}
	if len(s.kept) > 0 {
		summary = append(summary, s.kept[0], s.kept[len(s.kept)-1])
	}
	summaries := kernels.Gather(group, summary)
	switch {
	case len(s.kept) != due:
		return nil, fmt.Errorf("its stage keeps %d keys, not %d", len(s.kept), due)
	case !slices.IsSorted(s.kept):
		return nil, errors.New("its stage's keys are out of order")
	case summaries == nil:
		return nil, nil
	}
	return checkBetweenStages(summaries)
}

func checkBetweenStages(summaries [][]int64) (kernels.Answer, error) {
	var hashes, checksum int64
	var ends []int64
	for _, summary := range summaries {
		hashes, checksum, ends = hashes+summary[0], (checksum+summary[1])%keys.Modulus, append(ends, summary[2:]...)
	}
	switch {
	case hashes != 0:
		return nil, errors.New("the stages' keys are not those of the input")
	case !slices.IsSorted(ends):
		return nil, errors.New("a stage keeps a key that is greater than one in a later stage")
	}
	return kernels.Answer{"checksum": kernels.Integer(checksum)}, nil
}

func hash(key int64) int64 { return int64(kernels.Random(0, int(key))) }
