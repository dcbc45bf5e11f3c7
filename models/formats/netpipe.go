package formats

import (
	"math"
	"regexp"
	"strings"
)

// netPIPEScreen matches what NetPIPE prints as it runs: "1 bytes 900 times --> 0.51 Mbps in 15.00 usec".
var netPIPEScreen = regexp.MustCompile(`(?i)([\d.,]+)\s*(bytes|[KMG]?B)\s+\d+\s+times\s+-->.*\sin\s+([\d.,]+)\s*(\w+)`)

var sizeUnits = map[string]float64{"bytes": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9}

// parseNetPIPE reads the screen output, or either layout of the file. Those have no header, so a row counts only if
// its rate agrees with its size and time.
func parseNetPIPE(lines []string) (*Measurements, error) {
	found := &Measurements{Format: "NetPIPE", Tables: []Table{{Title: "NetPIPE", Operation: PingPong, P: 2}}}
	others := 0
	for i, line := range lines {
		if match := netPIPEScreen.FindStringSubmatch(line); match != nil {
			size, _ := number(match[1])
			time, _ := number(match[3])
			if unit, known := timeUnit(match[4]); known {
				found.add(i, math.Round(size*sizeUnits[strings.ToLower(match[2])]), time*unit)
			} else {
				found.skip(i, "is cut short")
			}
			continue
		}
		cells := fields(line)
		row := numbers(cells)
		if len(row) == 0 || len(row) < len(cells) {
			continue
		}
		if seconds, ok := netPIPESeconds(row); ok {
			found.add(i, row[0], seconds)
		} else {
			found.skip(i, "is cut short or is no NetPIPE row")
			others++
		}
	}
	if len(found.LinkPoints()) <= others {
		return nil, nil
	}
	return found.withLink()
}

func netPIPESeconds(row []float64) (seconds float64, ok bool) {
	// The tolerance covers the printed digits, and a megabit of 10⁶ or 2²⁰ bits.
	agrees := func(printed, implied float64) bool { return math.Abs(printed-implied) <= 0.12*printed+0.001 }
	switch len(row) {
	case 3:
		return row[2], agrees(row[1], 8*row[0]/row[2]/(1<<20))
	case 5:
		return row[4] / 1e6, agrees(row[1], 8*row[0]/row[4]/1e3)
	}
	return 0, false
}
