package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/gongbench/gong/results/table"
)

// A row is one piece of work, done by Gong and by a peer.
type row struct {
	name, peerName string
	gong, peer     side
	// flops, if set, is the work's operations. The row then shows rates, and Gong's must be at least target times
	// the peer's. Otherwise Gong's time must be at most target times the peer's. A row with no target only informs.
	flops, target float64
	// tolerance, in place of a target, makes Gong's time a prediction of the peer's, right to within this share.
	tolerance float64
}

// A side does the work, checks the answer, and returns the seconds that the work took once.
type side func(ctx context.Context, w *workshop) (float64, error)

type outcome struct {
	row
	gongTimes, peerTimes []float64
	err                  error
}

// measure runs each row's two sides next to each other, so that a pair shares the machine's state of the moment.
// Which side goes first alternates, and the rows take turns.
func measure(ctx context.Context, w *workshop, rows []row, pairs int, progress io.Writer) []outcome {
	outcomes := make([]outcome, len(rows))
	for pair := range pairs {
		fmt.Fprintf(progress, "pair %d of %d\n", pair+1, pairs)
		for i, r := range rows {
			if o := &outcomes[i]; o.err == nil {
				o.row = r
				o.err = o.addPair(ctx, w, pair%2 == 0)
			}
		}
		if ctx.Err() != nil {
			break
		}
	}
	return outcomes
}

func (o *outcome) addPair(ctx context.Context, w *workshop, peerFirst bool) error {
	sides, first := [2]side{o.gong, o.peer}, 0
	if peerFirst {
		first = 1
	}
	var seconds [2]float64
	for _, i := range []int{first, 1 - first} {
		var err error
		if seconds[i], err = sides[i](ctx, w); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return err
		}
		if !(seconds[i] > 0) || math.IsInf(seconds[i], 0) {
			return fmt.Errorf("a time of %v s was measured: the machine is too busy", seconds[i])
		}
	}
	o.gongTimes, o.peerTimes = append(o.gongTimes, seconds[0]), append(o.peerTimes, seconds[1])
	return nil
}

func summarise(values []float64) benchmath.Summary {
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds), 0.95)
}

func (o *outcome) ratio() benchmath.Summary {
	ratios := make([]float64, len(o.gongTimes))
	for i := range ratios {
		if ratios[i] = o.gongTimes[i] / o.peerTimes[i]; o.flops > 0 {
			ratios[i] = 1 / ratios[i]
		}
	}
	return summarise(ratios)
}

// verdict follows the median, and is marked as doubtful if the interval holds the target.
func (o *outcome) verdict(ratio benchmath.Summary) string {
	if o.tolerance > 0 {
		return o.accuracy(ratio)
	}
	if o.target == 0 {
		return ""
	}
	meets := func(ratio float64) bool { return ratio == o.target || ratio > o.target == (o.flops > 0) }
	verdict := "missed"
	if meets(ratio.Center) {
		verdict = "met"
	}
	if meets(ratio.Lo) != meets(ratio.Hi) {
		verdict += "?"
	}
	return verdict
}

func (o *outcome) accuracy(ratio benchmath.Summary) string {
	low, high := 1-o.tolerance, 1+o.tolerance
	switch {
	case ratio.Lo >= low && ratio.Hi <= high:
		return "met"
	case ratio.Center >= low && ratio.Center <= high:
		return "met?"
	case ratio.Hi >= low && ratio.Lo <= high:
		return "missed?"
	}
	return "missed"
}

func (o *outcome) cells() []table.Cell {
	show := func(times []float64) table.Cell {
		if o.flops > 0 {
			return table.Rate(o.flops/summarise(times).Center, "flop/s")
		}
		return table.Seconds(summarise(times).Center)
	}
	showRatio := func(ratio float64) table.Cell {
		if ratio < 0.1 {
			return table.Number(ratio, fmt.Sprintf("%.3f", ratio))
		}
		return table.Number(ratio, fmt.Sprintf("%.2f", ratio))
	}
	target := ""
	if o.target > 0 && o.flops > 0 {
		target = fmt.Sprint("≥ ", o.target)
	} else if o.target > 0 {
		target = fmt.Sprint("≤ ", o.target)
	} else if o.tolerance > 0 {
		target = fmt.Sprint("1 ± ", o.tolerance)
	}
	cells := []table.Cell{table.Text(o.name), table.Text(o.peerName)}
	if len(o.gongTimes) == 0 {
		return append(append(cells, slices.Repeat([]table.Cell{table.Unknown()}, 5)...), table.Text(target), table.Text("not run"))
	}
	ratio := o.ratio()
	verdict := o.verdict(ratio)
	if o.failed() {
		verdict = "failed"
	}
	return append(cells, show(o.gongTimes), show(o.peerTimes),
		showRatio(ratio.Center), showRatio(ratio.Lo), showRatio(ratio.Hi), table.Text(target), table.Text(verdict))
}

func (o *outcome) failed() bool {
	return o.err != nil && !errors.As(o.err, new(missing)) && !errors.Is(o.err, context.Canceled)
}

func tabulate(outcomes []outcome) table.Table {
	t := table.Table{
		Title: "Gong beside its peers",
		Columns: slices.Concat(table.Left("work", "beside"), table.Right("Gong", "peer"),
			table.Grouped("Gong ÷ peer", table.Right("ratio", "low", "high")), table.Left("target", "verdict")),
		Notes: []string{"Medians, on 2 ranks unless stated. Low to high is the 95% interval of the ratio, and ? marks a verdict that it leaves open."},
	}
	for _, o := range outcomes {
		t.Add(o.cells()...)
		if absent, ok := errors.AsType[missing](o.err); ok && !slices.Contains(t.Notes, absent.Error()) {
			t.Notes = append(t.Notes, absent.Error())
		}
	}
	return t
}

// failures leaves out missing peers and missed targets, which the table shows.
func failures(outcomes []outcome) (err error) {
	for _, o := range outcomes {
		if errors.Is(o.err, context.Canceled) {
			return errors.New("interrupted")
		}
		if o.failed() {
			err = errors.Join(err, fmt.Errorf("%s: %w", o.name, o.err))
		}
	}
	return err
}
