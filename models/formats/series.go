package formats

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/models/fit"
)

// A run is a row with its timing.
type run struct {
	row
	Timing
}

// experiment is what repeats have in common.
func (t Timing) experiment() Timing {
	t.Time = 0
	return t
}

// series turns the rows into timings, and separates those of different settings.
func (l layout) series(rows []row, mark string) ([]*Timings, error) {
	var runs []run
	names, withUnit := l.names, 0
	for _, r := range rows {
		if isBlank(r.cell(l.time)) {
			continue
		}
		timing, unit, err := l.timing(r, mark)
		if err != nil {
			return nil, models.InputErrorf("line %d: %w", r.line, err)
		}
		if unit != "" {
			names.Unit = unit
			withUnit++
		}
		runs = append(runs, run{r, timing})
	}
	switch {
	case len(runs) == 0:
		return nil, models.InputErrorf("the table has no row with a time in column %s", excerpt.Quote(l.names.Time))
	case withUnit > 0 && withUnit < len(runs):
		return nil, models.InputErrorf("only some of the times have a unit: give the others' with --unit")
	}
	series := split(runs, slices.DeleteFunc(l.settings, func(s setting) bool { return !s.varies(runs) }))
	for _, timings := range series {
		timings.Columns = names
		if blanks := len(rows) - len(runs); blanks > 0 {
			timings.Warnings = []string{fmt.Sprintf("rows with no time are left out: %d", blanks)}
		}
		timings.warnOfRepeats()
	}
	return series, nil
}

// varies reports whether the setting tells any of the runs apart.
func (s setting) varies(runs []run) bool {
	seen := map[Timing]string{}
	for _, r := range runs {
		var experiment Timing
		if !s.always {
			experiment = r.experiment()
		}
		switch value := r.cell(s.index); {
		case value == "":
		case seen[experiment] == "":
			seen[experiment] = value
		case !strings.EqualFold(seen[experiment], value):
			return true
		}
	}
	return false
}

// split groups the runs by their settings. An empty cell repeats the one above, as a spreadsheet's merged cells do.
func split(runs []run, settings []setting) []*Timings {
	var series []*Timings
	named, parts := map[string]*Timings{}, make([]string, len(settings))
	for _, r := range runs {
		for i, s := range settings {
			if value := r.cell(s.index); value != "" || parts[i] == "" {
				parts[i] = s.heading + "=" + value
			}
		}
		name := strings.Join(parts, ", ")
		timings := named[strings.ToLower(name)]
		if timings == nil {
			timings = &Timings{Name: name}
			series, named[strings.ToLower(name)] = append(series, timings), timings
		}
		timings.Rows = append(timings.Rows, r.Timing)
	}
	return series
}

// warnOfRepeats catches a setting whose heading is not among the usual ones.
func (t *Timings) warnOfRepeats() {
	times := map[Timing][]float64{}
	for _, row := range t.Rows {
		times[row.experiment()] = append(times[row.experiment()], row.Time)
	}
	for _, row := range t.Rows {
		repeats := times[row.experiment()]
		delete(times, row.experiment())
		if fit.Spread(repeats) > fit.Tolerance {
			t.Warnings = append(t.Warnings,
				fmt.Sprintf("rows that count as repeats at p = %d range from %.3g to %.3g: "+
					"if another column tells them apart, keep the rows of one setting",
					row.P, slices.Min(repeats), slices.Max(repeats)))
			return
		}
	}
}

func isBlank(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none":
		return true
	}
	return false
}

func (l layout) timing(r row, mark string) (timing Timing, unit string, err error) {
	if extra := strings.TrimSpace(strings.Join(r.cells[min(l.width, len(r.cells)):], "")); extra != "" {
		return timing, "", fmt.Errorf("there are more cells than headings (%s): "+
			"put quotes round a number that has a comma",
			excerpt.Quote(extra))
	}
	if timing.P, timing.Grid, err = l.ranks(r); err != nil {
		return timing, "", err
	}
	if l.n >= 0 {
		if timing.N, err = count(r.cell(l.n), l.names.N); err != nil {
			return timing, "", err
		}
	}
	if block := r.cell(l.block); !isBlank(block) {
		if timing.Block, err = count(block, "block"); err != nil {
			return timing, "", err
		}
	}
	timing.Time, unit, err = l.seconds(r, mark)
	return timing, unit, err
}

// ranks gives 1 where there is no column for p, as in an Extra-P file whose one parameter is the size.
func (l layout) ranks(r row) (p int, grid string, err error) {
	if l.p < 0 {
		return 1, "", nil
	}
	if p, err = count(r.cell(l.p), l.names.P); err != nil {
		return 0, "", err
	}
	if l.gridColumns >= 0 {
		q, err := count(r.cell(l.gridColumns), l.names.P)
		if err == nil && float64(p)*float64(q) > maxCount {
			err = fmt.Errorf("a grid of %d by %d is too large", p, q)
		}
		return p * q, fmt.Sprintf("%dx%d", p, q), err
	}
	if !isBlank(r.cell(l.grid)) {
		grid = r.cell(l.grid)
	}
	return p, grid, nil
}

var (
	timeCell = regexp.MustCompile(`^(.*[\d.,])\s*(\pL*)$`)
	// clockCell matches Slurm's [days-]hours:minutes:seconds, and minutesCell what the shell's time prints.
	clockCell   = regexp.MustCompile(`^(?:(\d+)-)?(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)$`)
	minutesCell = regexp.MustCompile(`^()()(\d+)m(\d+(?:[.,]\d+)?)s$`)
)

func (l layout) seconds(r row, mark string) (seconds float64, unit string, err error) {
	cell := r.cell(l.time)
	bad := fmt.Errorf("the time %s is not a positive number", excerpt.Quote(cell))
	for _, pattern := range []*regexp.Regexp{clockCell, minutesCell} {
		if match := pattern.FindStringSubmatch(cell); match != nil {
			for i, scale := range []float64{24 * 3600, 3600, 60, 1} {
				value, _ := number(match[i+1])
				seconds += scale * value
			}
			if !believable(seconds) {
				return 0, "", bad
			}
			return seconds, "s", nil
		}
	}
	match := timeCell.FindStringSubmatch(cell)
	if match == nil {
		return 0, "", bad
	}
	unit = l.names.Unit
	if _, known := timeUnit(r.cell(l.unit)); known && unit == "" {
		unit = r.cell(l.unit)
	}
	if match[2] != "" {
		unit = match[2]
	}
	scale, known := timeUnit(unit)
	value, ok := decimal(match[1], mark)
	if !ok || unit != "" && !known || !believable(value*scale) {
		return 0, "", bad
	}
	return value * scale, unit, nil
}
