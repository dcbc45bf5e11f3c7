package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/models/excerpt"
)

var (
	imbSection   = regexp.MustCompile(`(?i)#[\s,;]*Benchmarking[\s,;]+((Multi-)?([\w-]+))`)
	imbProcesses = regexp.MustCompile(`(?i)#processes[\s,;]*=[\s,;]*(\d{1,9})|groups?\s+of\s+(\d{1,9})\s+processes`)
)

// parseIMB reads IMB-MPI1's sections. It ignores the bandwidth column, whose unit changed between versions.
func parseIMB(lines []string) (*Measurements, error) {
	found := &Measurements{Format: "IMB"}
	sizeColumn, timeColumn, columns := 0, 0, 0
	for i, line := range lines {
		if match := imbSection.FindStringSubmatch(line); match != nil {
			table := Table{Title: "IMB " + excerpt.Of(match[1]), Operation: operationNamed(match[3])}
			found.Tables, timeColumn = append(found.Tables, table), 0
			if match[2] != "" {
				found.warn("IMB ran in multiple mode: each table is taken as one group's, " +
					"though the groups shared the network")
			}
		}
		if len(found.Tables) == 0 {
			continue
		}
		if match := imbProcesses.FindStringSubmatch(line); match != nil {
			found.last().P, _ = strconv.Atoi(cmp.Or(match[1], match[2]))
		}
		cells := fields(strings.ToLower(line))
		row := numbers(cells)
		switch {
		case slices.Contains(cells, "#repetitions") || slices.Contains(cells, "#bytes"):
			sizeColumn, columns = slices.Index(cells, "#bytes"), len(cells)
			timeColumn = max(slices.Index(cells, "t[usec]"), slices.Index(cells, "t_max[usec]"))
		case timeColumn <= 0 || len(row) == 0:
		case len(row) <= max(sizeColumn, timeColumn):
			found.skip(i, "has no time")
		case len(row) == timeColumn+1 && len(row) < columns:
			found.skip(i, "is cut short")
		case sizeColumn < 0:
			found.add(i, 0, row[timeColumn]/1e6)
		default:
			found.add(i, row[sizeColumn], row[timeColumn]/1e6)
		}
	}
	if len(found.Tables) == 0 {
		return nil, nil
	}
	return found.withLink()
}
