package formats

import (
	"regexp"
	"strings"
)

var (
	osuTitle  = regexp.MustCompile(`(?i)\bOSU (MPI\S*) +(.+?) +Test\b`)
	osuHeader = regexp.MustCompile(`(?i)^\W*(Size|Datatype)\b`)
)

func osuOperation(library, test string) Operation {
	if strings.HasPrefix(strings.ToUpper(library), "MPI_") {
		return "" // one-sided, as in "OSU MPI_Put Latency Test"
	}
	return map[string]Operation{
		"latency": PingPong, "allreduce latency": Allreduce, "allgather latency": Allgather, "broadcast latency": Broadcast,
	}[strings.ToLower(test)]
}

// parseOSU goes by each table's title, since the newer versions give a link and a collective the same column header.
func parseOSU(lines []string) (*Measurements, error) {
	found := &Measurements{Format: "OSU"}
	var previous []string
	for i, line := range lines {
		if match := osuTitle.FindStringSubmatch(line); match != nil {
			found.Tables, previous = append(found.Tables, Table{Title: match[0], Operation: osuOperation(match[1], match[2])}), nil
			continue
		}
		if osuHeader.MatchString(line) {
			previous = nil
		}
		cells := fields(line)
		row := numbers(cells)
		switch {
		case len(found.Tables) == 0 || len(row) == 0 || len(row) == 1 && len(cells) > 2:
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
