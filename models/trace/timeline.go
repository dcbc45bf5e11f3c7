package trace

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
)

// A Track is one run on a timeline.
type Track struct {
	Name  string
	Trace *Trace
}

// clock returns the track's title, and the nanoseconds as which a unit of its clock is shown.
func (t Track) clock() (title string, unit float64) {
	switch {
	case !t.Trace.Abstract:
		return t.Name, 1e9
	case t.Trace.Rate > 0:
		return t.Name, 1e9 / t.Trace.Rate
	}
	return t.Name + " (1 µs is one abstract unit)", 1e3
}

// WriteTimeline writes the runs' timed regions as Chrome trace JSON, which Perfetto opens. Each run is a process that
// starts at time 0, each rank a thread, and each message an arrow.
func WriteTimeline(w io.Writer, tracks ...Track) error {
	for _, track := range tracks {
		if err := track.Trace.check(); err != nil {
			return err
		}
	}
	out := &timeline{out: bufio.NewWriter(w)}
	fmt.Fprint(out.out, `{"displayTimeUnit":"ns","traceEvents":[`)
	for i, track := range tracks {
		out.track(i+1, track)
	}
	fmt.Fprint(out.out, "\n]}\n")
	return cmp.Or(out.err, out.out.Flush())
}

// A chromeEvent is one element of traceEvents. Its times are microseconds.
type chromeEvent struct {
	Name      string     `json:"name"`
	Category  string     `json:"cat,omitempty"`
	Phase     string     `json:"ph"`
	Process   int        `json:"pid"`
	Thread    int        `json:"tid"`
	Time      float64    `json:"ts"`
	Duration  float64    `json:"dur,omitempty"`
	Flow      int        `json:"id,omitempty"`
	Binding   string     `json:"bp,omitempty"`
	Arguments chromeArgs `json:"args,omitzero"`
}

type chromeArgs struct {
	Name       string  `json:"name,omitempty"`
	Peer       *int    `json:"peer,omitempty"`
	Words      int     `json:"words,omitempty"`
	Operations float64 `json:"operations,omitempty"`
	Bytes      float64 `json:"working set,omitempty"`
}

type timeline struct {
	out       *bufio.Writer
	separator string
	err       error
}

func (t *timeline) write(event chromeEvent) {
	encoded, err := json.Marshal(event)
	fmt.Fprintf(t.out, "%s\n%s", t.separator, encoded)
	t.separator, t.err = ",", cmp.Or(t.err, err)
}

func (t *timeline) track(process int, track Track) {
	region, origin := track.Trace.region(), math.Inf(1)
	for _, entries := range region {
		if len(entries) > 0 {
			origin = min(origin, entries[0].Start)
		}
	}
	title, unit := track.clock()
	nanoseconds := func(at float64) float64 { return math.Round((at - origin) * unit) }

	t.write(chromeEvent{Name: "process_name", Phase: "M", Process: process, Arguments: chromeArgs{Name: title}})
	for rank, entries := range region {
		// Perfetto takes a thread's number to be unique among all processes, and thread 0 to be the idle one.
		at := chromeEvent{Process: process, Thread: process*100_000 + rank}
		name := at
		name.Name, name.Phase, name.Arguments.Name = "thread_name", "M", fmt.Sprintf("rank %d", rank)
		t.write(name)
		// Slices must not overlap, and an arrow needs a slice to start in: each gets at least a nanosecond.
		free := 0.0
		for _, e := range entries {
			start := max(free, nanoseconds(e.Start))
			free = max(start+1, nanoseconds(e.End))
			t.slice(at, e, start, free)
		}
	}
}

// slice writes an event that lasts from one nanosecond to another, and its end of an arrow.
func (t *timeline) slice(at chromeEvent, e entry, start, end float64) {
	slice := at
	slice.Name, slice.Category, slice.Phase = cmp.Or(e.Work.Step, e.Label, string(e.Op)), string(e.Op), "X"
	slice.Time, slice.Duration = start/1e3, (end-start)/1e3
	slice.Arguments = chromeArgs{Words: max(e.Load.Words, e.load.Words), Operations: e.Work.Operations, Bytes: e.Work.Bytes}
	if e.Op == Send || e.Op == Receive {
		slice.Arguments.Peer = &e.Peer
	}
	t.write(slice)
	if e.message == 0 {
		return
	}
	at.Name, at.Category, at.Flow = "message", "message", at.Process*MaxEvents+e.message
	if e.Op == Send {
		at.Phase, at.Time = "s", start/1e3
	} else {
		at.Phase, at.Binding, at.Time = "f", "e", (end-1)/1e3
	}
	t.write(at)
}
