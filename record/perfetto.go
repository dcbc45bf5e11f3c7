package record

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
)

// Write writes the timeline as Chrome trace JSON, which Perfetto opens. Each track is a process, each rank a thread and
// each point-to-point message an arrow. All tracks start where the measured one does.
func (t *Timeline) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	// The fields that name a site's slices are encoded once.
	sites := map[*site]string{}
	for _, s := range t.recording.sites {
		sites[s] = fmt.Sprintf(`"name":%s,"cat":"MPI","args":{"site":%s`,
			quoted(s.function), quoted(t.recording.siteNames()[s.label]))
	}
	separator := `{"displayTimeUnit":"ns","traceEvents":[`
	for i, track := range t.tracks {
		process, shift := i+1, t.tracks[0].origin()-track.origin()
		fmt.Fprintf(out, "%s\n"+`{"name":"process_name","ph":"M","pid":%d,"args":{"name":%s}}`,
			separator, process, quoted(track.name))
		separator = ","
		for rank, spans := range track.spans {
			// Perfetto takes a thread's number to be unique among all processes, and thread 0 to be the idle one.
			th := thread{out: out, ids: fmt.Sprintf(`"pid":%d,"tid":%d`, process, process*maxRanks+rank), shift: shift}
			th.event(fmt.Sprintf(`"name":"thread_name","ph":"M","args":{"name":"rank %d"}`, rank), 0)
			for j, at := range spans {
				c := &t.ranks[rank][j]
				if at.start-at.begin >= 1 {
					th.slice(`"name":"work","cat":"work"`, at.begin, at.start)
				}
				fields := fmt.Sprintf(`%s,"calls":%d,"bytes":%d}`, sites[c.site], max(1, c.count), c.bytes)
				start := th.slice(fields, at.start, at.end)
				t.arrows(&th, process, `"ph":"s"`, c.sends, start)
				t.arrows(&th, process, `"ph":"f","bp":"e"`, c.receives, th.free-1)
			}
		}
	}
	fmt.Fprint(out, "\n]}\n")
	return out.Flush()
}

// arrows writes one end of each message that has both in the window.
func (t *Timeline) arrows(th *thread, process int, phase string, messages []int, at float64) {
	for _, number := range messages {
		if t.ends[number] == 2 {
			th.event(fmt.Sprintf(`"name":"message","cat":"message",%s,"id":%d`, phase, process*len(t.ends)+number), at)
		}
	}
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text) // Every string can be encoded.
	return encoded
}

// A thread writes one rank's events. It takes nanoseconds, and the file has microseconds.
type thread struct {
	out   *bufio.Writer
	ids   string
	shift float64
	// free is the end of the last slice.
	free float64
}

func (th *thread) event(fields string, at float64) {
	fmt.Fprintf(th.out, ",\n{%s,%s,\"ts\":%.3f}", fields, th.ids, at/1e3)
}

// slice returns where it has started. Slices must not overlap, and an arrow needs one to start in: each gets at least
// a nanosecond.
func (th *thread) slice(fields string, start, end float64) float64 {
	start = max(th.free, math.Round(start+th.shift))
	th.free = max(start+1, math.Round(end+th.shift))
	th.event(fmt.Sprintf(`%s,"ph":"X","dur":%.3f`, fields, (th.free-start)/1e3), start)
	return start
}
