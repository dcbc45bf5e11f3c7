package formats

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/gongbench/gong/models"
)

// hplVariant matches the code that starts a result of HPL, such as WR11C2R4.
var hplVariant = regexp.MustCompile(`(?i)^W[RC]\d+[LCR]\d+[LCR]\d+$`)

// parseHPL reads the results of HPL, alone or within an hpccoutf.txt. It returns nil if the text has none.
func parseHPL(lines []string, columns Columns) ([]*Timings, error) {
	timings := &Timings{Columns: Columns{P: "P×Q", N: "N", Time: "Time", Unit: "s"}}
	recognised, unchecked, variants := false, false, map[string]bool{}
	for i, line := range lines {
		cells := fields(line)
		if unchecked && strings.Contains(line, "||") && strings.Contains(strings.ToUpper(line), "FAILED") {
			timings.Rows, unchecked = timings.Rows[:len(timings.Rows)-1], false
			timings.skip(i+1, "says that the run before it failed its residual check")
		}
		if len(cells) == 0 || !hplVariant.MatchString(cells[0]) {
			continue
		}
		recognised = true
		var row Timing
		if row, unchecked = hplRow(cells[1:]); !unchecked {
			timings.skip(i+1, "is cut short, or is no result of HPL")
			continue
		}
		timings.Rows, variants[strings.ToUpper(cells[0])] = append(timings.Rows, row), true
	}
	scale, _ := timeUnit(columns.Unit)
	switch {
	case !recognised:
		return nil, nil
	case len(timings.Rows) == 0:
		return nil, models.InputErrorf("this HPL output has no whole result that passed its check")
	case len(timings.Rows) > maxTimings:
		return nil, errTooManyTimings
	case scale != 1:
		return nil, models.InputErrorf("HPL's times are in seconds: leave out --unit %s", columns.Unit)
	case len(variants) > 1:
		timings.Warnings = append(timings.Warnings,
			fmt.Sprintf("the runs use %d of HPL's variants (T/V), which count as repeats", len(variants)))
	}
	return []*Timings{timings}, nil
}

// hplRow reads N, NB, P, Q, the time and the Gflop/s.
func hplRow(cells []string) (row Timing, ok bool) {
	const printedTo = 0.005
	values := numbers(cells)
	if len(values) < 6 {
		return row, false
	}
	for _, value := range values[:4] {
		if value < 1 || value > 1e9 || value != math.Trunc(value) {
			return row, false
		}
	}
	n, rows, columns, seconds := values[0], int(values[2]), int(values[3]), values[4]
	// The time has two decimals, so a short run's is known better from its rate.
	fromRate := (2*n*n*n/3 + 1.5*n*n) / (values[5] * 1e9)
	if seconds < 1 && math.Abs(fromRate-seconds) <= printedTo {
		seconds = fromRate
	}
	grid := fmt.Sprintf("%dx%d", rows, columns)
	return Timing{P: rows * columns, N: int(n), Grid: grid, Block: int(values[1]), Time: seconds}, believable(seconds)
}
