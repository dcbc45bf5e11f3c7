package formats

import "math"

// parseNetPIPE reads either layout. Neither has a header, so a row counts only if its rate agrees with its size and time.
func parseNetPIPE(lines []string) (*Measurements, error) {
	found := &Measurements{Format: "NetPIPE", Tables: []Table{{Title: "NetPIPE", Operation: PingPong, P: 2}}}
	others := 0
	for i, line := range lines {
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
	if len(found.Tables[0].Points) <= others {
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
