package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gongbench/gong/models"
)

// A trail is the chain of activities that brought a clock to where it stands, latest first. A processor that waits
// takes over the trail of the one that it waited for, so the trail of the last to finish is the critical path.
// Long trails are folded into sums, which keeps their memory independent of the length of the run.
type trail struct {
	// previous is nil in a trail that has been folded into sums.
	previous *trail
	sums     map[int32][parts]Time
	// The activity lasted from previous.at until at.
	at    Time
	label int32
	// region counts the timed regions that were started. Trails of different regions never join.
	region int32
	// room is the number of activities that may be added before the next folding.
	room int32
	part part
}

const leastRoom = 32

func newTrail(at Time, region int32) *trail { return &trail{at: at, region: region, room: leastRoom} }

// extend returns the trail with one more activity, unless that takes no time.
func (t *trail) extend(label int32, on part, until Time) *trail {
	if until <= t.at {
		return t
	}
	if t.room == 0 {
		t.fold()
	}
	return &trail{previous: t, at: until, label: label, region: t.region, room: t.room - 1, part: on}
}

func (t *trail) fold() {
	first := t
	for first.previous != nil {
		first = first.previous
	}
	sums := make(map[int32][parts]Time, len(first.sums))
	maps.Copy(sums, first.sums)
	for a := t; a != first; a = a.previous {
		sum := sums[a.label]
		sum[a.part] += a.at - a.previous.at
		sums[a.label] = sum
	}
	t.previous, t.sums, t.room = nil, sums, leastRoom+2*int32(len(sums))
}

// criticalPath sums a trail by the names of its labels, with the longest first. What the trail lacks of the total
// time is that by which its first rank started late.
func (w *world) criticalPath(t *trail, total Time, name func(label int32) string) []Stretch {
	t.fold()
	byName := map[string][parts]Time{}
	for label, times := range t.sums {
		sum := byName[name(label)]
		for on, time := range times {
			sum[on] += time
			total -= time
		}
		byName[name(label)] = sum
	}
	if total > 0 {
		const late = "waiting to start"
		byName[late] = [parts]Time{synchronisation: total + byName[late][synchronisation]}
	}
	path := make([]Stretch, 0, len(byName))
	for label, sum := range byName {
		path = append(path, Stretch{label, w.activity(sum)})
	}
	slices.SortFunc(path, func(a, b Stretch) int {
		return cmp.Or(cmp.Compare(b.Total(), a.Total()), cmp.Compare(a.Label, b.Label))
	})
	return path
}

func (w *world) activity(times [parts]Time) models.Activity {
	return models.Activity{
		Computation:     w.scale.Units(times[computation]),
		Communication:   w.scale.Units(times[communication]),
		Synchronisation: w.scale.Units(times[synchronisation]),
	}
}
