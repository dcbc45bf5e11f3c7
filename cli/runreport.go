package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/table"
	"github.com/gongbench/gong/transport/launch"
)

// briefRows is the most supersteps or ranks that run lists unasked.
const briefRows = 16

// A runReport is the output of run.
type runReport struct {
	results.Cell
	Verified bool           `json:"verified"`
	Answer   kernels.Answer `json:"answer"`
	// Seconds is nil on a simulated machine that has only abstract units.
	Seconds     *float64       `json:"seconds"`
	Repetitions int            `json:"repetitions"`
	Rate        *float64       `json:"rate"`
	Counts      results.Counts `json:"counts"`
	Supersteps  []superstep    `json:"supersteps,omitempty"`

	Oversubscribed bool          `json:"oversubscribed"`
	Hosts          []string      `json:"hosts,omitempty"`
	Split          *launch.Split `json:"split,omitempty"`
	*simulated
}

type superstep struct {
	Name string  `json:"name,omitempty"`
	W    float64 `json:"w"`
	H    float64 `json:"h"`
	S    float64 `json:"s"`
}

// simulated has the times of a run on sim, in the machine's unit.
type simulated struct {
	VirtualTime float64 `json:"virtual_time"`
	// SequentialTime is the sequential program's. A collective has none, and so no Speedup.
	SequentialTime *float64  `json:"sequential_time"`
	Speedup        *float64  `json:"speedup"`
	Utilisation    []float64 `json:"utilisation"`
	abstract       bool
	ranks          []models.Activity
}

func newRunReport(e bench.Experiment, outcome bench.Outcome) (runReport, error) {
	r := runReport{
		Cell: e.Cell, Verified: true, Answer: outcome.Answer, Seconds: &outcome.Time, Repetitions: outcome.Repetitions,
		Counts: outcome.Check.Counts, Oversubscribed: outcome.Oversubscribed, Hosts: outcome.Hosts,
	}
	if runners.Named(e.Runner).Supersteps {
		for _, s := range outcome.Observations.Counts.Supersteps {
			r.Supersteps = append(r.Supersteps, superstep{s.Name, s.W(), s.H, s.Syncs})
		}
	}
	if outcome.Simulation != nil {
		r.simulated, r.Seconds = newSimulated(outcome.Simulation, outcome.Sequential, e.Options.Machine), nil
		if seconds, known := e.Options.Machine.Seconds(r.VirtualTime); known {
			r.Seconds = &seconds
		}
	}
	if r.Seconds != nil && *r.Seconds > 0 && outcome.Operations > 0 {
		r.Rate = new(outcome.Operations / *r.Seconds)
	}
	if outcome.Profile == nil {
		return r, nil
	}
	split, err := launch.SplitProfile(outcome.Profile)
	r.Split = &split
	return r, err
}

func newSimulated(run *models.Simulation, sequential *float64, machine *models.Machine) *simulated {
	s := &simulated{VirtualTime: run.Time, SequentialTime: sequential, abstract: machine.Abstract, ranks: run.Ranks}
	s.Utilisation = make([]float64, len(run.Ranks))
	if run.Time > 0 {
		if sequential != nil {
			s.Speedup = new(*sequential / run.Time)
		}
		for i, rank := range run.Ranks {
			s.Utilisation[i] = rank.Computation / run.Time
		}
	}
	return s
}

func (s *simulated) time(value float64) table.Cell {
	if s.abstract {
		return table.Number(value, table.Real(value).Text+" units")
	}
	return table.Seconds(value)
}

// A fact is one line of the report, or one column of it in CSV.
type fact struct {
	name  string
	value table.Cell
}

func (r runReport) facts() []fact {
	facts := []fact{{"verified", table.Text("yes")}}
	for _, name := range slices.Sorted(maps.Keys(r.Answer)) {
		value, _ := r.Answer[name].Float64() // Every part of an answer is a number.
		facts = append(facts, fact{name, table.Number(value, r.Answer[name].String())})
	}
	if r.simulated != nil {
		facts = append(facts, fact{"virtual time", r.time(r.VirtualTime)})
	}
	if r.simulated != nil && r.SequentialTime != nil {
		facts = append(facts, fact{"sequential time", r.time(*r.SequentialTime)},
			fact{"speed-up", table.Optional(r.Speedup, table.Real)})
	}
	if r.Seconds != nil {
		facts = append(facts, fact{"time", table.Seconds(*r.Seconds)})
	}
	if r.Rate != nil {
		facts = append(facts, fact{"rate", table.Rate(*r.Rate, "op/s")})
	}
	facts = append(facts, fact{"messages", table.Count(r.Counts.Messages)},
		fact{"words", table.Count(r.Counts.Words)}, fact{"hops", table.Count(r.Counts.Hops)})
	if r.Counts.W != nil {
		facts = append(facts, fact{"w", table.Count(*r.Counts.W)}, fact{"h", table.Count(*r.Counts.H)},
			fact{"s", table.Count(*r.Counts.S)})
	}
	if split := r.Split; split != nil {
		whole := split.Computation + split.Communication + split.Waiting
		facts = append(facts, fact{"computation", table.Percent(split.Computation / whole)},
			fact{"communication", table.Percent(split.Communication / whole)},
			fact{"waiting", table.Percent(split.Waiting / whole)})
	}
	return facts
}

func (r runReport) tables(machine []string, detail, oneRow bool) []table.Table {
	if oneRow {
		return []table.Table{r.row()}
	}
	main := table.Table{
		Title: r.String(), Columns: slices.Concat(table.Left("result"), table.Right("value")), Notes: machine,
	}
	for _, f := range r.facts() {
		main.Add(table.Text(f.name), f.value)
	}
	if r.simulated == nil {
		main.Notes = append(main.Notes,
			fmt.Sprintf("The time is one execution's, from a sample of %d. gong bench gives an interval.",
				r.Repetitions))
	}
	if r.Oversubscribed {
		main.Notes = append(main.Notes, "There are more ranks than cores, so this measures time-sharing too.")
	}
	tables := []table.Table{main}
	for _, t := range []table.Table{r.superstepTable(), r.rankTable()} {
		if rows := len(t.Rows); rows > briefRows && !detail {
			t = table.Table{
				Notes: append(t.Notes, fmt.Sprintf("--detail lists the %d %s.", rows, strings.ToLower(t.Title))),
			}
		} else if rows == 0 {
			continue
		}
		tables = append(tables, t)
	}
	return tables
}

func (r runReport) row() table.Table {
	var t table.Table
	var cells []table.Cell
	for _, setting := range results.Settings() {
		t.Columns, cells = append(t.Columns, table.Left(setting)...), append(cells, r.Show(setting))
	}
	for _, f := range r.facts() {
		t.Columns, cells = append(t.Columns, table.Right(f.name)...), append(cells, f.value)
	}
	t.Add(cells...)
	return t
}

func (r runReport) superstepTable() table.Table {
	t := table.Table{Title: "Supersteps",
		Columns: slices.Concat(table.Right("superstep"), table.Left("name"), table.Right("w", "h", "s"))}
	for i, s := range r.Supersteps {
		t.Add(table.Count(i), table.Text(s.Name), table.Count(s.W), table.Count(s.H), table.Count(s.S))
	}
	return t
}

func (r runReport) rankTable() table.Table {
	t := table.Table{
		Title: "Ranks", Columns: table.Right("rank", "computing", "communicating", "waiting", "utilisation"),
	}
	if r.simulated == nil {
		return t
	}
	for i, a := range r.ranks {
		t.Add(table.Count(i), r.time(a.Computation), r.time(a.Communication), r.time(a.Synchronisation),
			table.Percent(r.Utilisation[i]))
	}
	t.Notes = []string{fmt.Sprintf("The ranks' utilisation is from %s to %s.",
		table.Percent(slices.Min(r.Utilisation)).Text, table.Percent(slices.Max(r.Utilisation)).Text)}
	return t
}
