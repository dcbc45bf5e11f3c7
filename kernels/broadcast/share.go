package broadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/schedule"
)

// root is the rank that has the keys at first.
const root = 0

// A share is one rank's keys, which only the root has, and the list that it ends with.
type share struct {
	kernels.Params
	keys, list []int64
}

func newShare(params kernels.Params, rank int) *share {
	s := &share{Params: params, list: make([]int64, params.N)}
	if rank == root {
		s.keys = keys.Make(params.Seed, 0, params.N)
	}
	return s
}

// plan returns this rank's partners in each phase.
func (s *share) plan(rank int) []schedule.Round {
	var plan schedule.Plan
	if err := plan.Broadcast(schedule.Algorithm(s.Variant), rank, s.P, s.N, root); err != nil {
		panic(err) // Settle has checked the variant.
	}
	return plan.Rounds
}

func (s *share) Restore() { keys.Wipe(s.list) }

func (s *share) Check(group kernels.Group) (kernels.Answer, error) {
	return keys.CheckShared(group, s.Seed, keys.Source{Count: len(s.keys)}, s.list)
}
