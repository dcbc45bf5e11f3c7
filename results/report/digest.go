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
	return slices.Concat([]table.Table{heading(s)}, runnerTables(s.Cells), forecastErrorTables(s.Cells),
		theoryTables(s.Cells), networkTables(s.Cells, digestNetworked), simulatedNetworkTables(s.Cells),
		closing(s, digestFailures))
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
	title := fmt.Sprintf("%s against predicted: %s runner, %s transport",
		capitalised(origin(cells)), cells[0].Runner, cells[0].Transport)
	if shared != nil {
		title += ", " + describe(cells[0], shared)
	}
	title += sharedNetwork(cells)
	return firstToFit(title, withoutLink(cells), labels, speedUpFields(), interleaved,
		[]string{"classic", "bsp", "link"},
		[]string{"bsp"})
}

// firstToFit shows the times of the first of the choices of predictions for which there is room. If there is none, it
// shows only their errors, and then leaves out the interval and the sequential time.
func firstToFit(title string, cells []results.Result, labels []string, speedUps []field,
	choices ...[]string) table.Table {
	settings := settingFields(cells, labels)
	for _, timed := range append(choices, nil) {
		fields := slices.Concat(settings, measuredFields(cells), speedUps, forecastFields(),
			interleavedFields(timed...))
		if t := tabulate(title, cells, fields); t.Fits() {
			return t
		}
	}
	return tabulate(title, cells, slices.Concat(settings, []field{timeField(cells)}, speedUps[:min(1, len(speedUps))],
		forecastFields(), interleavedFields()))
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// forecastErrorTables has the same rows and columns as runnerTables.
func forecastErrorTables(all []results.Result) []table.Table {
	return forecastTables(all, "The error of each forecast",
		"A mark means that the measured time fell outside the forecast's 90% band.",
		func(r results.Result) table.Cell {
			cell := predictionError(r, "forecast")
			cell.Strong = r.Verified && r.Interval != nil && !r.InsideBand()
			return cell
		})
}

func forecastTables(all []results.Result, title, key string, show func(results.Result) table.Cell) []table.Table {
	cells := pick.Where(pick.AtMainP(pick.Headline(all)), hasForecast)
	if len(pick.By(cells, "runner")) < 2 {
		return nil
	}
	t := runnerTable(title, cells, show)
	t.Notes = []string{key}
	return []table.Table{t}
}

// runnerTables sets the runners side by side, on all transports in one table if that fits.
func runnerTables(all []results.Result) []table.Table {
	cells := pick.AtMainP(pick.Headline(all))
	if len(pick.By(cells, "runner")) < 2 {
		return nil
	}
	tables := []table.Table{timeTable(cells)}
	if !tables[0].Fits() || len(results.GroupBy(cells, simulated)) > 1 {
		tables = nil
		for _, group := range pick.By(cells, "transport") {
			tables = append(tables, timeTable(group))
		}
	}
	key := "No runner is significantly faster than each of the others."
	switch {
	case !slices.ContainsFunc(cells, realTime):
		key = "A marked time is less than each of the others."
	case len(winners(cells)) > 0:
		key = "A marked time is significantly faster than each of the others on its transport."
	}
	tables[len(tables)-1].Notes = paragraph(slices.Concat([]string{key}, exceptions(cells), marks(cells)))
	return tables
}

func timeTable(cells []results.Result) table.Table {
	title, won := "The runners side by side: median time", winners(cells)
	if cells[0].Simulated() {
		title = "The runners side by side: simulated time"
	}
	return runnerTable(title, cells, func(r results.Result) table.Cell {
		cell := measured(r)
		cell.Strong = won[r.Cell]
		return cell
	})
}

func runnerTable(title string, cells []results.Result, show func(results.Result) table.Cell) table.Table {
	labels := []string{"kernel", "p"}
	if len(pick.By(cells, "p")) == 1 {
		labels, title = labels[:1], title+" at "+describe(cells[0], labels[1:])
	}
	return crossTable(title+sharedNetwork(cells), cells, labels, []string{"transport", "runner"}, show)
}

// sharedNetwork continues a title with the simulated network that the cells have in common, if any.
func sharedNetwork(cells []results.Result) string {
	varying, _ := pick.Settings(cells)
	if network := cells[0].Describe(without([]string{"topology", "delay", "congestion"},
		varying...)...); network != "" {
		return ", " + network
	}
	return ""
}

// simulatedNetworkTables has a column for each delay, if the cells on sim differ in their network.
func simulatedNetworkTables(all []results.Result) []table.Table {
	cells := pick.AtMainP(pick.UsualSize(pick.Where(all, simulated)))
	cells = pick.Firsts(pick.By(cells, "kernel", "runner", "topology", "delay"))
	if len(pick.By(cells, "topology", "delay")) < 2 {
		return nil
	}
	rows := []string{"kernel", "runner", "p", "topology"}
	return []table.Table{crossTable("Simulated time on each network", cells, rows, []string{"delay"}, measured)}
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
	unbeaten := func(r results.Result) bool { return r.Cell != best.Cell && !best.Faster(r) }
	return best, !slices.ContainsFunc(verified, unbeaten)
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
	shown := cells[:min(most, len(cells))]
	varying, constant := pick.Settings(shown)
	title := titled("Over an emulated network", describe(shown[0], constant))
	t := firstToFit(title, shown, varying, nil, interleaved, []string{"link"})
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
