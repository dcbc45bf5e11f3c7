package profile

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gongbench/gong/models/excerpt"
)

// What a terminal is shown. A file gets everything.
const (
	briefRows       = 40
	briefProcessors = 64
	briefLines      = 20
)

// WriteText writes the utilisations, the chart of the load and the table of lines. A brief one fits a terminal.
func (p *Profile) WriteText(w io.Writer, brief bool) error {
	out := bufio.NewWriter(w)
	if len(p.loads) > 0 && p.Time > 0 {
		p.writeLoads(out, brief)
	}
	lines := p.Lines()
	fmt.Fprintln(out, "Time by source line")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "line\toperations\tshare\troutine\t  source\n")
	for i, line := range lines {
		if brief && i == briefLines {
			fmt.Fprintf(table, "\t\t\t\t  and %d cheaper lines\n", len(lines)-i)
			break
		}
		fmt.Fprintf(table, "%d\t%d\t%.1f%%\t%s\t  %s\n",
			line.Number, line.Operations, 100*line.Share, line.Routine, excerpt.Of(line.Text))
	}
	_ = table.Flush() // out keeps the error
	return out.Flush()
}

func (p *Profile) writeLoads(out io.Writer, brief bool) {
	rows := mostIntervals
	if brief {
		rows = briefRows
	}
	loads, interval := p.aligned(rows)
	if brief && len(loads) > briefProcessors {
		fmt.Fprintf(out, "Of the %d processors used, the first %d are shown.\n", len(loads), briefProcessors)
		loads = loads[:briefProcessors]
	}
	fmt.Fprintln(out, "Utilisation")
	for some := range slices.Chunk(loads, 16) {
		numbers, shares := "  processor", "  busy, %  "
		for _, l := range some {
			const rounding = 1e-9
			numbers += fmt.Sprintf("%5d", l.processor)
			shares += fmt.Sprintf("%5d", min(100, int(100*l.total()/p.Time+rounding)))
		}
		fmt.Fprintf(out, "%s\n%s\n", numbers, shares)
	}
	fmt.Fprintf(out, "\nLoad in each %.10g %s (. below 25%% busy, - below 50%%, + below 75%%, * the rest)\n",
		interval, p.Unit)
	digits := len(fmt.Sprint(loads[len(loads)-1].processor))
	for digit := range digits {
		heading := ""
		if digit == digits-1 {
			heading = "from"
		}
		fmt.Fprintf(out, "%12s ", heading)
		for _, l := range loads {
			fmt.Fprintf(out, " %c", fmt.Sprintf("%*d", digits, l.processor)[digit])
		}
		fmt.Fprintln(out)
	}
	for i := 0; float64(i)*interval < p.Time; i++ {
		row := fmt.Appendf(nil, "%12.10g ", float64(i)*interval)
		for _, l := range loads {
			mark := ".-+**"[int(4*l.share(i, p.Time))]
			if l.First >= float64(i+1)*interval {
				mark = ' '
			}
			row = append(row, ' ', mark)
		}
		fmt.Fprintln(out, strings.TrimRight(string(row), " "))
	}
	fmt.Fprintln(out)
}
