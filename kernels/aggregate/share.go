package aggregate

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/dense"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// A share is one rank's keys, and the sums that it ends with.
type share struct {
	kernels.Params
	rank       int
	keys, sums []int64
}

func newShare(params kernels.Params, rank int) *share {
	return &share{params, rank, keys.Make(params.Seed, rank*params.N, params.N), make([]int64, params.N)}
}

// plan returns this rank's partners in each stage.
func (s *share) plan(rank int) []schedule.Round {
	var plan schedule.Plan
	if err := plan.AllReduce(schedule.Algorithm(s.Variant), rank, s.P, s.N); err != nil {
		panic(err) // Settle has checked the variant.
	}
	return plan.Rounds
}

func (s *share) Restore() { keys.Wipe(s.sums) }

func (s *share) Check(group kernels.Group) (kernels.Answer, error) {
	return keys.CheckShared(group, s.Seed, keys.Source{First: s.rank * s.N, Count: s.N}, s.sums)
}

// add adds one list to another. An operation is one addition.
var add = kernels.Step[keys.Pair]{
	Name: "add keys",
	Do: func(pair keys.Pair) (operations, bytes int) {
		dense.AddInts(pair.To, pair.From)
		return len(pair.From), 16 * len(pair.From)
	},
	Sample: keys.SamplePair,
}

// plus is add as the operator of a reduction.
func plus(meter transport.Meter, into, from []int64) { add.Run(meter, keys.Pair{To: into, From: from}) }
