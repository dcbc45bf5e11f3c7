package formats

import (
	"regexp"
	"strings"

	"github.com/gongbench/gong/models/excerpt"
)

var (
	osuTitle  = regexp.MustCompile(`(?i)\bOSU[\s,;]+(\S+?)[\s,;]+(.+?)[\s,;]+(Test|Benchmark)\b`)
	osuHeader = regexp.MustCompile(`(?i)^\W*(Size|Datatype)\b`)
	// osuLibrary leaves out OpenSHMEM, UPC, NCCL and one-sided tests, such as "OSU MPI_Put Latency Test".
	osuLibrary = regexp.MustCompile(`(?i)^MPI(-\w+)?$`)
)

func osuOperation(library, test string) Operation {
	words := fields(strings.ToLower(test))
	if !osuLibrary.MatchString(library) || len(words) == 0 || words[len(words)-1] != "latency" {
		return ""
	}
	if len(words) == 1 {
		return PingPong
	}
	return operationNamed(strings.Join(words[:len(words)-1], ""))
}

// parseOSU goes by each table's title, since the newer versions give a link and a collective the same column header.
func parseOSU(lines []string) (*Measurements, error) {
	found := &Measurements{Format: "OSU"}
	var previous []string
	for i, line := range lines {
		if match := osuTitle.FindStringSubmatch(line); match != nil {
			table := Table{Title: excerpt.Of(match[0]), Operation: osuOperation(match[1], match[2])}
			found.Tables, previous = append(found.Tables, table), nil
			continue
		}
		if osuHeader.MatchString(line) {
			previous = nil
		}
		cells := fields(line)
		row := numbers(cells)
		switch {
		case len(found.Tables) == 0 || len(row) == 0 || len(row) == 1 && len(cells) > 2:
		case found.last().Operation == Barrier:
			if len(row) == len(cells) && len(found.last().Points) == 0 {
				found.add(i, 0, row[0]/1e6)
			}
		case len(row) == 1:
			found.skip(i, "has no time")
		case previous != nil && len(cells) != len(previous):
			found.skip(i, "has other columns than the table")
		case previous != nil && i == len(lines)-1 && decimals(cells[1]) < decimals(previous[1]):
			found.skip(i, "is cut short")
		default:
			found.add(i, row[0], row[1]/1e6)
			previous = cells
		}
	}
	if len(found.Tables) == 0 {
		return nil, nil
	}
	return found.withLink()
}
