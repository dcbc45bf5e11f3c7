package predict

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict/law"
)

// minTraces is the fewest different p from which traces are extrapolated.
const minTraces = 3

// A TraceTime divides the time of a trace. Work is its time on a network that costs nothing, and so includes the
// waiting that uneven work causes. Communication is the rest.
type TraceTime struct {
	Trace         string  `json:"trace"`
	P             int     `json:"p"`
	Work          float64 `json:"work"`
	Communication float64 `json:"communication"`
}

// A scaling extrapolates traces of one program.
type scaling struct {
	traces     []Subject
	asRecorded bool
	// known has the traces' times on each machine so far, since most machines are the same at every p.
	known map[traceOnMachine]TraceTime
}

type traceOnMachine struct {
	trace   int
	machine string
}

// ScalingSubject returns the subject that extrapolates traces of one program to any p. It prices each on the machine,
// and fits one law to their work and another to their communication. With asRecorded, it takes the time that each
// recording measured in place of its price.
func ScalingSubject(traces []Subject, asRecorded bool) (Subject, error) {
	traces = slices.Clone(traces)
	slices.SortStableFunc(traces, func(a, b Subject) int { return cmp.Compare(a.Ranks[0], b.Ranks[0]) })
	counts := slices.CompactFunc(slices.Clone(traces), func(a, b Subject) bool { return a.Ranks[0] == b.Ranks[0] })
	if len(counts) < minTraces {
		return Subject{}, usage.Errorf("extrapolating needs traces at %d or more different p, and there are %d: "+
			"give each with --fit, or price one with --trace", minTraces, len(counts))
	}
	if i := slices.IndexFunc(traces, func(s Subject) bool { return s.recorded == 0 }); asRecorded && i >= 0 {
		return Subject{}, usage.Errorf("%s is priced on a machine: give one with --machine", traces[i].Name)
	}
	s := scaling{traces, asRecorded, map[traceOnMachine]TraceTime{}}
	largest := traces[len(traces)-1]
	name := fmt.Sprintf("%s and %d others", largest.Name, len(traces)-1)
	return Subject{Name: name, Price: s.price, Check: largest.Check, Needs: largest.Needs, Sizes: []int{0},
		Ranks: []int{2 * largest.Ranks[0], 4 * largest.Ranks[0]}, recorded: largest.recorded}, nil
}

// AsRecorded is the machine for a ScalingSubject that takes the recorded times.
func AsRecorded() MachineSource {
	return Target{&models.Machine{Name: "as recorded", Link: &models.Link{}}, "link"}.Source()
}

func (s scaling) price(ctx context.Context, t Target, size Size) (Prediction, error) {
	var times []TraceTime
	var works, communications []formats.Timing
	for i := range s.traces {
		time, err := s.timeOf(ctx, i, t)
		if err != nil {
			return Prediction{}, err
		}
		times = append(times, time)
		works = append(works, formats.Timing{P: time.P, Time: time.Work})
		if time.P > 1 {
			communications = append(communications, formats.Timing{P: time.P, Time: time.Communication})
		}
	}
	work, err := trendAt(medianByP(works), size.P)
	if err != nil {
		return Prediction{}, err
	}
	communication, err := trendAt(medianByP(communications), size.P)
	if err != nil {
		return Prediction{}, err
	}
	sharing := t.Machine.Sharing(size.P)
	split := Split{Computation: sharing * work.Time, Communication: communication.Time}
	p := t.newPrediction(ByLaw, split.Total(), split)
	p.setBand(sharing*work.Low+communication.Low, sharing*work.High+communication.High)
	p.Terms = []Term{{Name: "work", Numbers: work.formula, Time: split.Computation},
		{Name: "communication", Numbers: communication.formula, Time: split.Communication}}
	if p.Traces, p.Warnings = times, s.warnings(len(medianByP(communications))); times[0].P == 1 {
		p.compareWith(times[0].Work, size.P)
	}
	return p, nil
}

func (s scaling) warnings(communicating int) (warnings []string) {
	for _, trace := range s.traces {
		warnings = append(warnings, trace.warnings...)
	}
	if communicating < law.MinPoints {
		warnings = append(warnings, fmt.Sprintf("%d values of p above 1 are too few to choose a law, so a power of p "+
			"stands in and the band is rough: add traces at other p", communicating))
	}
	if s.asRecorded {
		warnings = append(warnings, "with no machine, the recorded times are extrapolated: if ranks shared cores, "+
			"give a --machine from gong probe --mpi")
	}
	return warnings
}

// timeOf prices a trace on a smaller copy of the target.
func (s scaling) timeOf(ctx context.Context, i int, t Target) (TraceTime, error) {
	trace := s.traces[i]
	time, size := TraceTime{Trace: trace.Name, P: trace.Ranks[0]}, Size{P: trace.Ranks[0]}
	m := shrunk(t.Machine, time.P)
	identity, err := json.Marshal(m)
	if err != nil {
		return time, err
	}
	key := traceOnMachine{i, t.Model + string(identity)}
	if known, seen := s.known[key]; seen {
		return known, nil
	}
	ideal, err := trace.Price(ctx, Target{m.WithNetworkCosts(0, 0), t.Model}, size)
	if err != nil {
		return time, err
	}
	whole := Prediction{Time: trace.recorded}
	if !s.asRecorded {
		if whole, err = trace.Price(ctx, Target{m, t.Model}, size); err != nil {
			return time, err
		}
	}
	time.Work, time.Communication = ideal.Time, max(0, whole.Time-ideal.Time)
	s.known[key] = time
	return time, nil
}

// shrunk returns the machine for fewer ranks, each with a core. A cluster keeps its number of nodes where it can:
// traces that fitted in one node would otherwise show nothing of the network.
func shrunk(machine *models.Machine, ranks int) *models.Machine {
	m := machine.Clone()
	spread := func(ranksPerNode *int) {
		if *ranksPerNode > 0 {
			nodes := (m.P + *ranksPerNode - 1) / *ranksPerNode
			*ranksPerNode = min(*ranksPerNode, (ranks+nodes-1)/nodes)
		}
	}
	if m.BSP != nil {
		spread(&m.BSP.RanksPerNode)
	}
	if m.Link != nil {
		spread(&m.Link.RanksPerNode)
	}
	if m.LogGP != nil {
		spread(&m.LogGP.RanksPerNode)
	}
	m.P, m.Cores = ranks, 0
	return m
}

// medianByP gives repeated traces at one p a single time.
func medianByP(rows []formats.Timing) (medians []formats.Timing) {
	var times []models.Point
	for _, row := range rows {
		times = append(times, models.Point{X: float64(row.P), Y: row.Time})
	}
	for _, median := range fit.Medians(times) {
		medians = append(medians, formats.Timing{P: int(median.X), Time: median.Y})
	}
	return medians
}
