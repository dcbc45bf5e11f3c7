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

// sort returns all workers, in the order in which jobs take them.
func (p Placement) sort(shares []cores.Share) []int {
	type position struct{ host, index int }
	positions, next := make([]position, len(shares)), map[string]position{}
	workers := make([]int, len(shares))
	for worker, share := range shares {
		s, known := next[share.Host]
		if !known {
			s.host = len(next)
		}
		workers[worker], positions[worker], next[share.Host] = worker, s, position{s.host, s.index + 1}
	}
	slices.SortFunc(workers, func(a, b int) int {
		byHost, byIndex := positions[a].host-positions[b].host, positions[a].index-positions[b].index
		if p == Spread {
			return cmp.Or(byIndex, byHost)
		}
		return cmp.Or(byHost, byIndex)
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
	for _, worker := range w.supervisor.members(options) {
		share := w.supervisor.shares[worker]
		layout.Hosts, byHost[share.Host] = append(layout.Hosts, share.Host), append(byHost[share.Host], share)
	}
	for _, shares := range byHost {
		available := cores.Count(shares, MaxInProcess)
		layout.Cores += available
		layout.Oversubscribed = layout.Oversubscribed || len(shares) > available
	}
	return layout
}
