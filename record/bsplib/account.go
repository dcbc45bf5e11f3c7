package bsplib

import (
	"slices"

	"github.com/gongbench/gong/models/trace"
)

// MaxListed is the most supersteps that an account lists one by one.
const MaxListed = 10_000

// An Account is what a run did between bsp_begin and bsp_end. Times are in seconds, and sizes in words of 8 bytes.
type Account struct {
	// Cores is the number that the Ranks could use.
	Ranks, Cores int
	Seconds      float64
	// Work and H are sums over the supersteps of the busiest rank's, and S counts the syncs.
	Work float64
	H, S int64
	// SharedWork is the time that the work takes on so many cores, which is more than Work if ranks share them.
	SharedWork float64
	// G is the time of a word and L that of a sync, as probed after the run. G is 0 if there was no traffic.
	G, L float64
	// Lines adds up the supersteps that end at each line, and Supersteps lists the first MaxListed. Both are empty if
	// only the totals were asked for.
	Lines, Supersteps []Cost

	lines map[string]int
	// A trace needs the rest. traced is cleared once there is more than one can hold.
	traced  bool
	steps   []loggedSuperstep
	traffic []traffic
}

// A Cost is one superstep, or the sum of several.
type Cost struct {
	// Site is the file and line of the bsp_sync or bsp_end.
	Site       string `json:"line"`
	Supersteps int64  `json:"supersteps"`
	// Work is the busiest rank's, and MeanWork the mean over the ranks.
	Work     float64 `json:"work_seconds"`
	MeanWork float64 `json:"mean_work_seconds"`
	// Out and In are the most words that a rank sent and received, H the larger, and MeanH the mean over the ranks.
	Out   int64   `json:"h_out"`
	In    int64   `json:"h_in"`
	H     int64   `json:"h"`
	MeanH float64 `json:"mean_h"`
	// Seconds runs from the end of one sync to the end of the next, on rank 0.
	Seconds float64 `json:"seconds"`
}

type loggedSuperstep struct {
	site  string
	notes []note
}

const nanosecond = 1e-9

// Predicted returns W + H·g + S·l.
func (a *Account) Predicted() float64 { return a.SharedWork + float64(a.H)*a.G + float64(a.S)*a.L }

func (a *Account) setTotals(t totals) {
	a.Ranks, a.Cores, a.H, a.S = int(t.ranks), int(t.cores), t.h, t.supersteps
	a.Seconds, a.L = float64(t.elapsed)*nanosecond, float64(t.emptySync)*nanosecond
	a.Work, a.SharedWork = float64(t.work)*nanosecond, float64(t.sharedWork)*nanosecond
	if t.probedH > 0 {
		a.G = max(0, float64(t.fullSync-t.emptySync)*nanosecond/float64(t.probedH))
	}
}

func (a *Account) addSuperstep(site string, notes []note) {
	step := Cost{Site: site, Supersteps: 1, Seconds: float64(notes[0].left)*nanosecond - a.Seconds}
	a.Seconds += step.Seconds
	for _, n := range notes {
		work := float64(n.work) * nanosecond
		step.Work, step.Out, step.In = max(step.Work, work), max(step.Out, n.out), max(step.In, n.in)
		step.MeanWork += work / float64(len(notes))
		step.MeanH += float64(max(n.out, n.in)) / float64(len(notes))
	}
	step.H = max(step.Out, step.In)
	if len(a.Supersteps) < MaxListed {
		a.Supersteps = append(a.Supersteps, step)
	}
	if _, seen := a.lines[site]; !seen {
		a.lines[site], a.Lines = len(a.Lines), append(a.Lines, Cost{Site: site})
	}
	a.Lines[a.lines[site]].add(step)
	if a.keeps(len(notes)) {
		a.steps = append(a.steps, loggedSuperstep{site, slices.Clone(notes)})
	}
}

func (a *Account) addTraffic(more []traffic) {
	if a.keeps(1) {
		a.traffic = append(a.traffic, more...)
	}
}

// keeps reports whether a trace is wanted, and what has come so far can still fit one.
func (a *Account) keeps(ranks int) bool {
	if 3*len(a.steps)*ranks+2*len(a.traffic) > trace.MaxEvents {
		a.traced, a.steps, a.traffic = false, nil, nil
	}
	return a.traced
}

func (c *Cost) add(more Cost) {
	c.Supersteps += more.Supersteps
	c.Work, c.MeanWork, c.Seconds = c.Work+more.Work, c.MeanWork+more.MeanWork, c.Seconds+more.Seconds
	c.Out, c.In, c.H, c.MeanH = c.Out+more.Out, c.In+more.In, c.H+more.H, c.MeanH+more.MeanH
}
