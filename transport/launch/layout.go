package launch

import (
	"cmp"
	"slices"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/usage"
)

// A Placement says which of a launcher's ranks run a job that needs only some. The empty one is Packed.
type Placement string

// The placements. Both begin with the launcher's rank 0.
const (
	// Packed fills each host before it uses the next.
	Packed Placement = "packed"
	// Spread deals ranks to the hosts in turn.
	Spread Placement = "spread"
)

func (p Placement) check() error {
	if p != "" && p != Packed && p != Spread {
		return usage.Errorf("unknown placement %q: choose %s or %s", p, Packed, Spread)
	}
	return nil
}

// order returns all workers, in the order in which jobs take them.
func (p Placement) order(shares []cores.Share) []int {
	type seat struct{ host, turn int }
	seats, next := make([]seat, len(shares)), map[string]seat{}
	workers := make([]int, len(shares))
	for worker, share := range shares {
		s, known := next[share.Host]
		if !known {
			s.host = len(next)
		}
		workers[worker], seats[worker], next[share.Host] = worker, s, seat{s.host, s.turn + 1}
	}
	slices.SortFunc(workers, func(a, b int) int {
		byHost, byTurn := seats[a].host-seats[b].host, seats[a].turn-seats[b].turn
		if p == Spread {
			return cmp.Or(byTurn, byHost)
		}
		return cmp.Or(byHost, byTurn)
	})
	return workers
}

// A Layout says where a job's ranks run.
type Layout struct {
	// Hosts has each rank's host.
	Hosts []string
	// Cores is the number of cores that the ranks may use between them. It can exceed the number of ranks.
	Cores int
	// Oversubscribed means that some host has more ranks than cores for them.
	Oversubscribed bool
}

// Layout returns where a job with these options would run. Their P must be at most the number of workers.
func (w *Workers) Layout(options Options) (layout Layout) {
	if staysInProcess(w.config.Transport) {
		available := cores.Available()
		return Layout{slices.Repeat([]string{cores.Own().Host}, options.P), available, options.P > available}
	}
	byHost := map[string][]cores.Share{}
	for _, worker := range w.crew.members(options) {
		share := w.crew.shares[worker]
		layout.Hosts, byHost[share.Host] = append(layout.Hosts, share.Host), append(byHost[share.Host], share)
	}
	for _, shares := range byHost {
		available := cores.Count(shares, MaxInProcess)
		layout.Cores += available
		layout.Oversubscribed = layout.Oversubscribed || len(shares) > available
	}
	return layout
}
