package formats

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	imbSection   = regexp.MustCompile(`(?i)#\s*Benchmarking\s+([\w-]+)`)
	imbProcesses = regexp.MustCompile(`(?i)#\s*#processes\s*=\s*(\d{1,9})`)
)

// parseIMB reads IMB-MPI1's sections. It ignores the bandwidth column, whose unit changed between versions.
func parseIMB(lines []string) (*Measurements, error) {
	found := &Measurements{Format: "IMB"}
	timeColumn, columns := 0, 0
	for i, line := range lines {
		if match := imbSection.FindStringSubmatch(line); match != nil {
			operation := map[string]Operation{
				"pingpong": PingPong, "allreduce": Allreduce, "allgather": Allgather, "bcast": Broadcast,
			}[strings.ToLower(match[1])]
			found.Tables, timeColumn = append(found.Tables, Table{Title: "IMB " + match[1], Operation: operation}), 0
		}
		if len(found.Tables) == 0 {
			continue
		}
		if match := imbProcesses.FindStringSubmatch(line); match != nil {
			found.Tables[len(found.Tables)-1].P, _ = strconv.Atoi(match[1])
		}
		cells := fields(strings.ToLower(line))
		row := numbers(cells)
		switch {
		case len(cells) > 0 && cells[0] == "#bytes":
			timeColumn, columns = max(slices.Index(cells, "t[usec]"), slices.Index(cells, "t_max[usec]")), len(cells)
		case timeColumn <= 0 || len(row) == 0:
		case len(row) <= timeColumn:
			found.skip(i, "has no time")
		case len(row) == timeColumn+1 && len(row) < columns:
			found.skip(i, "is cut short")
		default:
			found.add(i, row[0], row[timeColumn]/1e6)
		}
	}
	if len(found.Tables) == 0 {
		return nil, nil
	}
	return found.withLink()
}
