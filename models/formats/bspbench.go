package formats

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

// defaultMaxH is the largest h-relation that bspbench 1 and mpibench time.
const defaultMaxH = 256

var (
	bottomLine = regexp.MustCompile(`(?i)\bp\s*=\s*(\d{1,9})[,;\s]+r\s*=\s*(\S+)\s*Mflop/s[,;\s]+` +
		`g\s*=\s*(\S+?)[,;\s]+l\s*=\s*([^\s;"]+)`)
	relation = regexp.MustCompile(`(?i)Time of\s+(\d+)-relation|Range h=p to (\d+)`)
)

// parseBSPBench reads the bottom line of each run of bspbench 1 or 2, or of mpibench. It uses their flops, since
// version 1 prints its seconds too coarsely.
func parseBSPBench(lines []string) (*Measurements, error) {
	found := &Measurements{Format: "bspbench"}
	largest, unfinished := 0.0, false
	for i, line := range lines {
		if match := relation.FindStringSubmatch(line); match != nil {
			largest, _ = number(match[1] + match[2])
			unfinished = true
		}
		match := bottomLine.FindStringSubmatch(line)
		if match == nil || i == len(lines)-1 && cutShort(match) {
			continue
		}
		p, _ := strconv.Atoi(match[1])
		if machine, reason := bspMachine(p, largest, match[2], match[3], match[4]); reason != "" {
			found.Refused = append(found.Refused, Refusal{p, fmt.Sprintf("line %d: %s", i+1, reason)})
		} else {
			machine.Ranges.H.High = largest
			found.Machines = append(found.Machines, machine)
		}
		largest, unfinished = 0, false
	}
	switch runs := len(found.Machines) + len(found.Refused); {
	case runs == 0 && unfinished:
		return nil, models.InputErrorf("this bspbench output is cut short: " +
			`it has no whole line "p= …, r= … Mflop/s, g= …, l= …"`)
	case runs == 0:
		return nil, nil
	case unfinished:
		found.Warnings = append(found.Warnings,
			"the last run is cut short before the end of its bottom line, and is left out")
	}
	return found, nil
}

// cutShort reports whether l lacks the decimal that g has.
func cutShort(match []string) bool {
	g, l := match[3], match[4]
	return decimals(l) < decimals(g) && !strings.ContainsAny(l, "nN")
}

func bspMachine(p int, largestH float64, rate, gap, latency string) (machine models.Machine, reason string) {
	r, _ := number(rate)
	g, gKnown := number(gap)
	l, lKnown := number(latency)
	rate, gap, latency = excerpt.Of(rate), excerpt.Of(gap), excerpt.Of(latency)
	remedy := ": the line did not fit the times, so run the benchmark again on an idle machine"
	if !gKnown && (largestH > 0 && largestH <= float64(p) || largestH == 0 && p >= defaultMaxH) {
		remedy = fmt.Sprintf(": the line is fitted from h = p to MAXH, "+
			"so raise MAXH above p = %d in the benchmark's source", p)
	}
	switch {
	case p < 1:
		return machine, "p is 0"
	case !(r > 0):
		return machine, fmt.Sprintf("r = %s is not a positive number", rate)
	case !gKnown:
		return machine, fmt.Sprintf("g = %s is not a number%s", gap, remedy)
	case !lKnown:
		return machine, fmt.Sprintf("l = %s is not a number%s", latency, remedy)
	case g < 0:
		return machine, fmt.Sprintf("g = %s is negative%s", gap, remedy)
	case l < 0:
		return machine, fmt.Sprintf("l = %s is negative%s", latency, remedy)
	}
	r *= 1e6
	machine = models.Machine{P: p, Rate: r, BSP: &models.BSP{G: math.Abs(g) / r, L: math.Abs(l) / r}}
	if err := machine.Check(); err != nil {
		return machine, err.Error()
	}
	return machine, ""
}
