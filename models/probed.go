package models

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gongbench/gong/models/excerpt"
)

// Probed is what gong probe measures beyond a machine's plain parameters, and what a forecast needs. Copies of a
// machine share it, and never change it: a forecast scales it by however far the plain parameters have been changed.
type Probed struct {
	// When, Gong, CPU and Cores say when, by which build and on what the machine was measured.
	When  time.Time `json:"when"`
	Gong  string    `json:"gong"`
	CPU   string    `json:"cpu"`
	Cores int       `json:"cores"`
	// P is the number of ranks. The machine's own is changed when it is estimated for another.
	P int `json:"p"`
	// Launches is the number of times that the ranks were started.
	Launches int `json:"launches"`
	// Busy is the share of the cores' time that other programs took meanwhile.
	Busy float64 `json:"busy,omitempty"`
	// CoreDistance is the time in which a cache line passed from core to core, or 0 if they were not gathered.
	CoreDistance float64 `json:"core_distance,omitempty"`
	// FullSpeed says that the times are those of cores that no other guest of a virtual machine's host slows.
	FullSpeed bool `json:"full_speed,omitempty"`
	// Gate is the time of an empty timed region: how far apart the ranks start.
	Gate float64 `json:"gate"`
	// Eviction is what a step's use of the caches adds to the next message.
	Eviction Eviction `json:"eviction,omitzero"`
	// Links has the cost of a message in each kind of traffic. The first is the machine's plain link.
	Links []ProbedLink `json:"links,omitempty"`
	// Steps has each step's shapes, in ascending order.
	Steps map[string][]ProbedStep `json:"steps,omitempty"`
	// ComputeScatter and LinkScatter are the standard deviations, between launches, of the logarithm of a step's
	// time and of a message's.
	ComputeScatter float64 `json:"compute_scatter"`
	LinkScatter    float64 `json:"link_scatter"`
}

// EvictingBytes is the memory through which the probe of an Eviction sweeps: as much as most cores' own caches hold.
const EvictingBytes = 1 << 20

// An Eviction is the Extra time that a short exchange takes after a sweep through memory, which itself takes Sweep.
type Eviction struct {
	Sweep float64 `json:"sweep"`
	Extra float64 `json:"extra"`
}

// A Traffic is how a program's messages flow, which changes what they cost: two that cross load both ends at once,
// and one that is never answered finds no warm buffer.
type Traffic struct {
	// Pattern is "ping-pong", "exchange" or "stream", and Rounds the number of such messages in a row.
	Pattern string `json:"pattern"`
	Rounds  int    `json:"rounds"`
}

// A ProbedLink is the parts of a message's time in one kind of traffic, at each of the sizes in Words.
type ProbedLink struct {
	Traffic
	// WithinNode marks the link between ranks of one node of a cluster.
	WithinNode bool      `json:"within_node,omitempty"`
	Words      []float64 `json:"words"`
	Send       []float64 `json:"send"`
	Wire       []float64 `json:"wire"`
	Receive    []float64 `json:"receive"`
	// Copy is the part of Receive that is saved by a program which reads its messages where they arrive.
	Copy []float64 `json:"copy"`
}

// A ProbedStep is the time of one of a step's operations at one shape, such as LU's block, and at each of the
// working sets in Bytes.
type ProbedStep struct {
	Shape float64 `json:"shape,omitempty"`
	// Plain marks the shape that is also among the machine's Steps.
	Plain bool      `json:"plain,omitempty"`
	Bytes []float64 `json:"bytes"`
	// Seconds is the time on the slowest rank, and Mean the mean rank's share of that.
	Seconds []float64 `json:"seconds"`
	Mean    float64   `json:"mean"`
}

// Check refuses figures from which no forecast could be made. A nil Probed passes.
func (p *Probed) Check() error {
	if p == nil {
		return nil
	}
	problems := []error{checkSeries("gate, scatter and eviction", []float64{1}, []float64{p.Gate},
		[]float64{p.ComputeScatter}, []float64{p.LinkScatter}, []float64{p.Eviction.Sweep},
		[]float64{p.Eviction.Extra})}
	for _, l := range p.Links {
		problems = append(problems, checkSeries(l.Pattern+" link", l.Words, l.Send, l.Wire, l.Receive, l.Copy))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Steps)) {
		for i, s := range p.Steps[name] {
			problems = append(problems, checkSeries("step "+name, s.Bytes, s.Seconds))
			rises := i == 0 || 0 < p.Steps[name][i-1].Shape && p.Steps[name][i-1].Shape < s.Shape
			if sound := rises && s.Mean > 0 && s.Mean <= 1; !sound {
				problems = append(problems, fmt.Errorf("the probed step %s needs rising shapes, and means from 0 to 1",
					excerpt.Quote(name)))
			}
		}
	}
	return cmp.Or(problems...)
}

func checkSeries(name string, sizes []float64, series ...[]float64) error {
	const largest = 1e30
	sound := len(sizes) > 0 && sizes[0] > 0 && sizes[len(sizes)-1] <= largest
	for i := 1; i < len(sizes); i++ {
		sound = sound && sizes[i-1] < sizes[i]
	}
	for _, times := range series {
		sound = sound && len(times) == len(sizes) && slices.Min(times) >= 0 && slices.Max(times) <= largest
	}
	if !sound {
		return fmt.Errorf("the probed %s needs rising, positive sizes, and for each a time from 0 to %g",
			excerpt.Quote(name), largest)
	}
	return nil
}
