package formats

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

var (
	extraPStart = regexp.MustCompile(`(?ims)^[ \t]*PARAMETERS?[ \t].*^[ \t]*POINTS[ \t]`)
	parentheses = strings.NewReplacer("(", " ", ")", " ")
)

// An extraPFile is Extra-P's text input: parameters, points, and for each region and metric a line of data a point.
type extraPFile struct {
	parameters  []string
	coordinates []string
	blocks      []extraPBlock
}

type extraPBlock struct {
	region, metric string
	data           []row
}

// parseExtraP returns a series for each region and metric, or nil if the text is not Extra-P's.
func parseExtraP(text string, columns Columns) ([]*Timings, error) {
	if !extraPStart.MatchString(text) {
		return nil, nil
	}
	file, err := scanExtraP(splitLines(text))
	if err != nil {
		return nil, err
	}
	if err := file.keepTimes(columns.Time); err != nil {
		return nil, err
	}
	l, err := file.layout(columns)
	if err != nil {
		return nil, err
	}
	rows, zeros, err := file.rows()
	if err != nil {
		return nil, err
	}
	series, err := l.series(rows, ".")
	for _, timings := range series {
		if zeros > 0 {
			timings.Warnings = append(timings.Warnings, fmt.Sprintf("values of 0 in the file are left out: %d", zeros))
		}
	}
	return series, err
}

func scanExtraP(lines []string) (*extraPFile, error) {
	file := &extraPFile{}
	var current extraPBlock
	for i, line := range lines {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		rest := strings.Join(words[1:], " ")
		switch strings.ToUpper(words[0]) {
		case "PARAMETER", "PARAMETERS":
			file.parameters = append(file.parameters, words[1:]...)
		case "POINTS":
			file.coordinates = append(file.coordinates, strings.Fields(parentheses.Replace(rest))...)
		case "REGION":
			current = extraPBlock{region: rest, metric: current.metric}
		case "METRIC":
			current = extraPBlock{region: current.region, metric: rest}
		case "DATA":
			if current.data == nil {
				file.blocks = append(file.blocks, current)
			}
			current.data = append(current.data, row{i + 1, words[1:]})
			file.blocks[len(file.blocks)-1] = current
		default:
			if file.parameters != nil {
				return nil, models.InputErrorf("line %d: %s is none of Extra-P's PARAMETER, POINTS, REGION, "+
					"METRIC and DATA",
					i+1, excerpt.Quote(words[0]))
			}
		}
	}
	switch width := len(file.parameters); {
	case width == 0 || len(file.coordinates) == 0 || len(file.coordinates)%width != 0:
		return nil, models.InputErrorf("POINTS has %d coordinates, which do not make points of %d parameters",
			len(file.coordinates), width)
	case len(file.blocks) == 0:
		return nil, models.InputErrorf("this Extra-P input has no DATA")
	}
	return file, nil
}

// keepTimes keeps the metric that is named, or else those that are times, if there are any.
func (f *extraPFile) keepTimes(named string) error {
	var metrics []string
	for _, block := range f.blocks {
		metrics = append(metrics, block.metric)
	}
	var kept []extraPBlock
	for _, i := range matching(metrics, named, timeHeadings) {
		kept = append(kept, f.blocks[i])
	}
	switch {
	case kept != nil:
		f.blocks = kept
	case named != "":
		slices.Sort(metrics)
		return models.InputErrorf("--time-column %s is not among the metrics %s",
			excerpt.Quote(named), excerpt.List(slices.Compact(metrics)))
	}
	return nil
}

// layout describes the rows: the parameters, and then the region, the metric and the value.
func (f *extraPFile) layout(named Columns) (layout, error) {
	width := len(f.parameters)
	l := newLayout(width+3, named)
	l.p = l.find(f.parameters, &l.names.P, "--p-column", pHeadings)
	l.n = l.find(f.parameters, &l.names.N, "--n-column", nHeadings)
	// A parameter that is left over is p if that is missing, and otherwise n.
	switch {
	case l.problem != nil:
		return l, l.problem
	case l.p < 0 && l.n < 0 && width == 1:
		l.p, l.names.P = 0, f.parameters[0]
	case l.p < 0 && l.n >= 0 && width == 2:
		l.p, l.names.P = 1-l.n, f.parameters[1-l.n]
	case l.p >= 0 && l.n < 0 && width == 2 && !splitHeadings.has(key(f.parameters[1-l.p])):
		l.n, l.names.N = 1-l.p, f.parameters[1-l.p]
	case l.p < 0 && width > 1:
		return l, models.InputErrorf("name one of the parameters %s with --p-column", excerpt.List(f.parameters))
	}
	for i, name := range append(slices.Clone(f.parameters), "region", "metric") {
		if i != l.p && i != l.n {
			l.settings = append(l.settings, setting{index: i, heading: name, always: true})
		}
	}
	_, unit := headingKey(f.blocks[0].metric)
	l.time, l.names.Time, l.names.Unit = width+2, cmp.Or(f.blocks[0].metric, "DATA"), cmp.Or(named.Unit, unit)
	return l, nil
}

// rows returns a row for each value but the zeros, which Extra-P's users write for a region that did not run.
func (f *extraPFile) rows() (rows []row, zeros int, err error) {
	points := slices.Collect(slices.Chunk(f.coordinates, len(f.parameters)))
	for _, block := range f.blocks {
		if len(block.data) != len(points) {
			return nil, 0, models.InputErrorf("line %d: the region %s has %d lines of DATA for %d points",
				block.data[0].line, excerpt.Quote(block.region), len(block.data), len(points))
		}
		for i, data := range block.data {
			for _, cell := range data.cells {
				if value, ok := number(cell); ok && value == 0 {
					zeros++
					continue
				}
				if len(rows)*len(f.parameters) >= 4*maxTimings || len(rows) == maxTimings {
					return nil, 0, errTooManyTimings
				}
				cell = strings.Replace(cell, ",", ".", 1)
				rows = append(rows, row{data.line,
					slices.Concat(points[i], []string{block.region, block.metric, cell})})
			}
		}
	}
	return rows, zeros, nil
}
