package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

const (
	// smallRun is the most cells that a digest shows in full.
	smallRun = 48
	// digestFailures and digestNetworked bound the digest's lists.
	digestFailures  = 5
	digestNetworked = 16
)

// Digest returns what a newcomer can take in within a minute. For a small run that is every cell.
func Digest(s results.Summary) []table.Table {
	if len(listed(s.Cells)) <= smallRun {
		return Full(s)
	}
	return slices.Concat([]table.Table{heading(s)}, runnerTables(s.Cells), theoryTables(s.Cells), networkTables(s.Cells, digestNetworked), closing(s, digestFailures))
}

// theoryTables sets each kernel's measured time beside its predictions, on one runner, in a table for each transport.
func theoryTables(all []results.Result) (tables []table.Table) {
	cells := pick.Direct(all)
	if len(cells) == 0 {
		return nil
	}
	runner := cells[0].Runner
	if slices.ContainsFunc(cells, func(r results.Result) bool { return r.Runner == "bsp" }) {
		runner = "bsp"
	}
	cells = withLargest(pick.AtMainP(pick.Headline(cells)), cells)
	cells = pick.Where(cells, func(r results.Result) bool { return r.Runner == runner })
	for _, group := range pick.By(cells, "transport") {
		tables = append(tables, theoryTable(group))
	}
	if len(tables) > 0 {
		if runner == "bsp" {
			cells = withoutLink(cells)
		}
		tables[len(tables)-1].Notes = legend(cells)
	}
	return tables
}

// withLargest follows each of the headline's cells by its kernel's largest problem, if that is a larger one.
func withLargest(headline, all []results.Result) (cells []results.Result) {
	key := func(r results.Result) results.Cell { return r.Only("kernel", "runner", "transport", "p") }
	largest := map[results.Cell]results.Result{}
	for _, r := range all {
		if r.N > largest[key(r)].N {
			largest[key(r)] = r
		}
	}
	for _, r := range headline {
		if cells = append(cells, r); largest[key(r)].N > r.N {
			cells = append(cells, largest[key(r)])
		}
	}
	return cells
}

// withoutLink leaves the bsp runner's cells with the predictions that they are judged by.
func withoutLink(cells []results.Result) []results.Result {
	cells = slices.Clone(cells)
	for i := range cells {
		if cells[i].Runner == "bsp" {
			cells[i].Predicted.Link, cells[i].Errors.Link = nil, nil
		}
	}
	return cells
}

func theoryTable(cells []results.Result) (t table.Table) {
	labels, shared := []string{"kernel", "n"}, []string{"p"}
	if len(pick.By(cells, "p")) > 1 {
		labels, shared = []string{"kernel", "p", "n"}, nil
	}
	title := fmt.Sprintf("Measured against predicted: %s runner, %s transport", cells[0].Runner, cells[0].Transport)
	if shared != nil {
		title += ", " + describe(cells[0], shared)
	}
	for _, timed := range [][]string{results.Predictions(), {"classic", "bsp", "link"}, {"bsp"}, nil} {
		fields := slices.Concat(settingFields(cells, labels), measuredFields(), speedUpFields(), predictionFields(timed...))
		if t = tabulate(title, withoutLink(cells), fields); t.Fits() {
			break
		}
	}
	return t
}

// runnerTables sets the runners side by side, on all transports in one table if that fits.
func runnerTables(all []results.Result) []table.Table {
	cells := pick.AtMainP(pick.Headline(all))
	if len(pick.By(cells, "runner")) < 2 {
		return nil
	}
	tables := []table.Table{runnerTable(cells)}
	if !tables[0].Fits() {
		tables = nil
		for _, group := range pick.By(cells, "transport") {
			tables = append(tables, runnerTable(group))
		}
	}
	key := "No runner is significantly faster than each of the others."
	if len(winners(cells)) > 0 {
		key = "A marked time is significantly faster than each of the others on its transport."
	}
	tables[len(tables)-1].Notes = paragraph(slices.Concat([]string{key}, exceptions(cells), marks(cells)))
	return tables
}

func runnerTable(cells []results.Result) table.Table {
	labels, title := []string{"kernel", "p"}, "The runners side by side: median time"
	if len(pick.By(cells, "p")) == 1 {
		labels, title = labels[:1], title+" at "+describe(cells[0], labels[1:])
	}
	won := winners(cells)
	return crossTable(title, cells, labels, []string{"transport", "runner"}, func(r results.Result) table.Cell {
		cell := measured(r)
		cell.Strong = won[r.Cell]
		return cell
	})
}

// winners returns the cells that are significantly the fastest of their kernel and transport.
func winners(cells []results.Result) map[results.Cell]bool {
	won := map[results.Cell]bool{}
	for _, rivals := range pick.By(cells, "kernel", "transport") {
		if best, significant := fastest(rivals); significant {
			won[best.Cell] = true
		}
	}
	return won
}

// fastest returns the verified cell with the least median, and whether it beat each of the others significantly.
func fastest(rivals []results.Result) (best results.Result, significant bool) {
	verified := pick.Where(rivals, func(r results.Result) bool { return r.Verified })
	if len(verified) < 2 {
		return best, false
	}
	best = verified[0]
	for _, r := range verified {
		if *r.Median < *best.Median {
			best = r
		}
	}
	return best, !slices.ContainsFunc(verified, func(r results.Result) bool { return r.Cell != best.Cell && !best.Faster(r) })
}

// exceptions names the runners whose variant or settings are not those of their row's first runner.
func exceptions(cells []results.Result) (sentences []string) {
	for _, kernel := range pick.By(cells, "kernel") {
		for _, r := range pick.Firsts(pick.By(kernel, "runner")) {
			varying, _ := pick.Settings([]results.Result{kernel[0], r})
			if differences := r.Describe(without(varying, "runner", "transport")...); differences != "" {
				sentences = append(sentences, fmt.Sprintf("On %s, %s is %s.", r.Runner, r.Kernel, differences))
			}
		}
	}
	return sentences
}

// networkTables shows no more than so many of the cells that ran over an emulated network.
func networkTables(all []results.Result, most int) []table.Table {
	cells := pick.Where(all, pick.Networked)
	if len(cells) == 0 {
		return nil
	}
	const heading = "Over an emulated network"
	var t table.Table
	for _, timed := range [][]string{results.Predictions(), {"link"}, nil} {
		shown := cells[:min(most, len(cells))]
		varying, constant := pick.Settings(shown)
		t = tabulate(titled(heading, describe(shown[0], constant)), shown,
			slices.Concat(settingFields(shown, varying), measuredFields(), predictionFields(timed...)))
		if t.Fits() {
			break
		}
	}
	sentences := []string{"Messages go hop by hop, and each link adds the delay."}
	if slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Group == "link" }) {
		sentences = append(sentences, "link: "+predictionMeanings["link"]+".")
	}
	if len(cells) > most {
		sentences = append(sentences, fmt.Sprintf("These are the first %d of %d such cells.", most, len(cells)))
	}
	t.Notes = []string{strings.Join(append(sentences, marks(cells)...), " ")}
	return []table.Table{t}
}
