package multibroadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/schedule"
)

// A share is one rank's keys, and the list of all ranks' keys that it ends with.
type share struct {
	kernels.Params
	rank       int
	keys, list []int64
}

func newShare(params kernels.Params, rank int) *share {
	return &share{params, rank, keys.Make(params.Seed, rank*params.N, params.N), make([]int64, params.P*params.N)}
}

// own is the copy that puts this rank's keys in their place in its list.
func (s *share) own() keys.Pair { return keys.Pair{To: s.list[s.rank*s.N:], From: s.keys} }

// plan returns this rank's partners in each stage.
func (s *share) plan(rank int) []schedule.Round {
	var plan schedule.Plan
	if err := plan.AllGather(schedule.Algorithm(s.Variant), rank, s.P, s.N); err != nil {
		panic(err) // Settle has checked the variant.
	}
	return plan.Rounds
}

func (s *share) Restore() { keys.Wipe(s.list) }

func (s *share) Check(group kernels.Group) (kernels.Answer, error) {
	return keys.CheckShared(group, s.Seed, keys.Source{First: s.rank * s.N, Count: s.N, At: s.rank * s.N}, s.list)
}
