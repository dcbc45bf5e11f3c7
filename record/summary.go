package record

import (
	"context"
	"math/bits"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
)

// MaxMatrixRanks is the most ranks for which a Summary has a Matrix.
const MaxMatrixRanks = 4096

// The units of a summary's times. A run in virtual time may have abstract ones.
const (
	InSeconds       = "seconds"
	InAbstractUnits = "abstract units"
)

// A Summary describes a trace. A nil value is unknown.
type Summary struct {
	Ranks int `json:"ranks"`
	// Seconds is the measured time of the slowest rank.
	Seconds *float64 `json:"seconds"`
	// Calls counts each function's calls over all ranks.
	Calls map[string]int64 `json:"calls"`
	// Messages and Bytes were sent point to point. Matrix has those bytes by world rank, as [from][to].
	Messages    int64     `json:"messages"`
	Bytes       int64     `json:"bytes"`
	Matrix      [][]int64 `json:"matrix"`
	NotModelled []string  `json:"not_modelled"`
	Complete    bool      `json:"complete"`

	Command string `json:"command,omitempty"`
	Library string `json:"library,omitempty"`
	// Functions and Sites are in order of time, the longest first.
	Functions []Calls     `json:"functions"`
	Sites     []Calls     `json:"sites,omitempty"`
	Sizes     []SizeClass `json:"sizes"`
	// Work is each rank's computation, in WorkUnit. So are the times of Functions.
	Work       []float64  `json:"work"`
	WorkUnit   string     `json:"work_unit"`
	Efficiency Efficiency `json:"efficiency"`
	Warnings   []string   `json:"warnings,omitempty"`
}

// Calls are the totals of a function or of a call site, over all ranks.
type Calls struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
	// Bytes were sent, or in a collective are each rank's own block.
	Bytes int64 `json:"bytes"`
	// Seconds is the time inside the calls, and NotModelled the part of it that a replay keeps as it is.
	Seconds     float64 `json:"seconds"`
	NotModelled float64 `json:"not_modelled_seconds"`
}

func (c *Calls) add(s *site) {
	c.Count, c.Bytes = c.Count+s.calls, c.Bytes+s.bytes
	c.Seconds, c.NotModelled = c.Seconds+seconds(s.time), c.NotModelled+seconds(s.unmodelled)
}

// A SizeClass counts the point-to-point messages of From to To bytes.
type SizeClass struct {
	From     int64 `json:"from"`
	To       int64 `json:"to"`
	Messages int64 `json:"messages"`
	Bytes    int64 `json:"bytes"`
}

// Efficiency has the factors of the POP methodology. Parallel is the product of the other three.
type Efficiency struct {
	// LoadBalance is the mean work over the greatest.
	LoadBalance *float64 `json:"load_balance"`
	// Serialisation is the greatest work over the time on an ideal network, and Transfer that time over the real one.
	Serialisation *float64 `json:"serialisation"`
	Transfer      *float64 `json:"transfer"`
	Parallel      *float64 `json:"parallel"`
}

// newEfficiency leaves out the factors that need a time which is 0.
func newEfficiency(work []float64, ideal, measured float64) Efficiency {
	ratio := func(part, whole float64) *float64 {
		if part <= 0 || whole <= 0 {
			return nil
		}
		return new(min(1, part/whole))
	}
	var mean float64
	for _, w := range work {
		mean += w / float64(len(work))
	}
	most := slices.Max(work)
	return Efficiency{ratio(mean, most), ratio(most, ideal), ratio(ideal, measured), ratio(mean, measured)}
}

// traffic adds up point-to-point messages.
type traffic struct {
	messages, bytes, wildcards int64
	// sizes is by the number of bits in the size less 1.
	sizes [65]SizeClass
	pairs []map[int]int64
}

func newTraffic(ranks int) traffic { return traffic{pairs: make([]map[int]int64, ranks)} }

func (t *traffic) add(from, to int, bytes int64) {
	class := &t.sizes[bits.Len64(uint64(max(0, bytes-1)))]
	class.Messages, class.Bytes = class.Messages+1, class.Bytes+bytes
	t.messages, t.bytes = t.messages+1, t.bytes+bytes
	if t.pairs[from] == nil {
		t.pairs[from] = map[int]int64{}
	}
	t.pairs[from][to] += bytes
}

func (t *traffic) summary() Summary {
	s := Summary{
		Ranks: len(t.pairs), Messages: t.messages, Bytes: t.bytes,
		Calls: map[string]int64{}, NotModelled: []string{}, Sizes: []SizeClass{},
	}
	for length, class := range t.sizes {
		if class.To = 1 << length; length > 0 {
			class.From = class.To/2 + 1
		}
		if class.Messages > 0 {
			s.Sizes = append(s.Sizes, class)
		}
	}
	if s.Ranks <= MaxMatrixRanks {
		for _, sent := range t.pairs {
			row := make([]int64, s.Ranks)
			for to, bytes := range sent {
				row[to] = bytes
			}
			s.Matrix = append(s.Matrix, row)
		}
	}
	return s
}

// Summarise describes the recording. It replays it once, on an ideal network, for the efficiencies.
func (r *Recording) Summarise(ctx context.Context) (Summary, error) {
	s, ideal, measured := r.totals(), 0.0, r.Seconds
	if r.Complete {
		result, err := r.Replay(ctx, engine.Config{Machine: &models.Machine{Link: &models.Link{}}})
		if ideal = result.Time; err != nil {
			s.Warnings = append(s.Warnings, err.Error())
		}
	}
	if r.sharedCores() {
		measured = 0
	}
	s.Efficiency = newEfficiency(s.Work, ideal, measured)
	return s, ctx.Err()
}

// totals returns the part of the summary that needs no replay.
func (r *Recording) totals() Summary {
	s := r.traffic.summary()
	s.Seconds, s.Complete, s.Command, s.Library = &r.Seconds, r.Complete, r.Command, r.Library
	s.Functions, s.WorkUnit, s.Warnings = r.functions(), InSeconds, slices.Clone(r.Warnings)
	for _, f := range s.Functions {
		s.Calls[f.Name] = f.Count
		if f.NotModelled > 0 {
			s.NotModelled = append(s.NotModelled, f.Name)
		}
	}
	slices.Sort(s.NotModelled)
	// A line that the compiler has inlined in several places is one site.
	s.Sites = r.totalsBy(func(at *site) string { return r.siteNames()[at.label] })
	for i := range r.ranks {
		s.Work = append(s.Work, seconds(r.ranks[i].work))
	}
	return s
}
