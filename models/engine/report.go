package engine

import (
	"fmt"

	"github.com/gongbench/gong/models"
)

// A tally is a rank's time so far. What it leaves out is synchronisation.
type tally struct{ computation, communication Time }

// A reading is a rank's clock and tally at one end of its region.
type reading struct {
	at Time
	tally
}

func (w *world) report() models.Simulation {
	start, stop := never, Time(0)
	for _, r := range w.ranks {
		start, stop = min(start, r.start.at), max(stop, r.stop.at)
	}
	simulation := models.Simulation{Time: w.scale.Units(stop - start), Ranks: make([]models.Activity, len(w.ranks))}
	for id, r := range w.ranks {
		computation := r.stop.computation - r.start.computation
		communication := r.stop.communication - r.start.communication
		simulation.Ranks[id] = models.Activity{
			Computation:     w.scale.Units(computation),
			Communication:   w.scale.Units(communication),
			Synchronisation: w.scale.Units(stop - start - computation - communication),
		}
		simulation.Sequential += simulation.Ranks[id].Computation
	}
	return simulation
}

// A State is where a rank stands in a deadlock.
type State uint8

// The states.
const (
	Receiving State = iota
	AtBarrier
	Ended
)

// A Deadlock is the error of a run in which no rank can go on. Both lists have an entry for each rank.
type Deadlock struct {
	States       []State
	Explanations []string
}

func (d *Deadlock) Error() string {
	for id, state := range d.States {
		if state == Receiving {
			return fmt.Sprintf("deadlock: rank %d waits for a message that no rank sends", id)
		}
	}
	return "deadlock: some ranks wait at a barrier that the others never reach"
}

// deadlock returns nil if all ranks have ended. No event may be pending.
func (w *world) deadlock() *Deadlock {
	var d *Deadlock
	for id, r := range w.ranks {
		if r.state == Ended {
			continue
		}
		if d == nil {
			d = &Deadlock{Explanations: make([]string, len(w.ranks))}
			for _, peer := range w.ranks {
				d.States = append(d.States, peer.state)
			}
		}
		if r.Explain != nil {
			d.Explanations[id] = r.Explain()
		}
	}
	return d
}
