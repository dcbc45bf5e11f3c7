package formats

import (
	"fmt"
	"io"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

// maxTimings is the most rows that a table of timings may have.
const maxTimings = 100_000

var errTooManyTimings = models.InputErrorf("the table has more than the limit of %d rows", maxTimings)

// Timings is a table of a program's measured times.
type Timings struct {
	// Columns names those that were used. Its Unit is empty if neither the caller nor the file gave one.
	Columns Columns
	Rows    []Timing
	// Warnings names the rows that were left out.
	Warnings []string
	// Name tells the series of one file apart, as in "threads=2" or "region=main". It is empty if there is only one.
	Name string
}

// A Timing is one run. N, Grid and Block are zero where the table lacks them.
type Timing struct {
	P, N  int
	Grid  string
	Block int
	// Time is in seconds if the unit is known, and otherwise as the file has it.
	Time float64
}

// ReadTimings is ReadSeries for a file that has one series. It refuses a file that mixes programs or settings, whose
// rows would otherwise count as repeats.
func ReadTimings(r io.Reader, columns Columns) (*Timings, error) {
	series, err := ReadSeries(r, columns)
	if err != nil {
		return nil, err
	}
	if len(series) > 1 {
		return nil, models.InputErrorf("the rows are not of one program and setting, since there are both %s and %s: "+
			"keep the rows of one", excerpt.Quote(series[0].Name), excerpt.Quote(series[1].Name))
	}
	return series[0], nil
}

// ReadSeries reads the output of HPL, Extra-P's text input, or a table as people save it, with columns for p, the time
// and perhaps n. It finds by their headings the columns that the caller does not name. There is a series for each
// program, region or setting, such as a number of threads, in the file's order.
func ReadSeries(r io.Reader, columns Columns) ([]*Timings, error) {
	text, err := readText(r)
	if err != nil {
		return nil, err
	}
	series, err := parseSeries(text, columns)
	if err == nil {
		return series, nil
	}
	other, otherErr := Read(strings.NewReader(text))
	switch {
	case otherErr == nil:
		return nil, models.InputErrorf("this is %s output, not a table of timings: give it to --machine or --validate",
			other.Format)
	case isJSON(text):
		return nil, models.InputErrorf("this is JSON, not a table of timings: for a result file, " +
			"save one with gong report --format csv")
	case isGOAL(text) && strings.Contains(text, "{"): // without a block, num_ranks is a heading
		return nil, models.InputErrorf("this is a GOAL schedule, not a table of timings: give it to --goal")
	}
	return nil, err
}

func parseSeries(text string, columns Columns) ([]*Timings, error) {
	if _, known := timeUnit(columns.Unit); columns.Unit != "" && !known {
		return nil, models.InputErrorf("unknown unit %s: choose from ns, us, ms, s, min, h",
			excerpt.Quote(columns.Unit))
	}
	if series, err := parseExtraP(text, columns); series != nil || err != nil {
		return series, err
	}
	if series, err := parseHPL(unlabelledLines(text), columns); series != nil || err != nil {
		return series, err
	}
	return parseTable(text, columns)
}

func (t *Timings) skip(line int, why string) {
	t.Warnings = appendBounded(t.Warnings, fmt.Sprintf("line %d %s, so that run is left out", line, why))
}

func believable(seconds float64) bool { return seconds >= minSeconds && seconds <= 1/minSeconds }
