package launch

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/gongbench/gong/models"
)

// listedRanks is the most ranks that a report shows one by one.
const listedRanks = 64

// reportSimulation prints the time, the speed-up and each rank's utilisation.
func reportSimulation(w io.Writer, statement []string, machine *models.Machine, s *models.Simulation) {
	show := func(t float64) string {
		if machine.Abstract {
			return fmt.Sprintf("%.10g", t)
		}
		return time.Duration(t * float64(time.Second)).String()
	}
	for _, line := range statement {
		fmt.Fprintln(w, line)
	}
	fmt.Fprintf(w, "Parallel time    %s\nSequential time  %s\n", show(s.Time), show(s.Sequential))
	if s.Sequential == 0 || s.Time == 0 {
		fmt.Fprintln(w, "No speed-up: computation takes time only if the program charges its work and the machine "+
			"has a rate.")
		return
	}
	fmt.Fprintf(w, "Speed-up         %.2f on %d ranks\n", s.Sequential/s.Time, len(s.Ranks))
	percent := func(t float64) string { return fmt.Sprintf("%.1f%%", 100*t/s.Time) }
	cells := tw.CellConfig{
		Alignment:  tw.CellAlignment{Global: tw.AlignRight},
		Formatting: tw.CellFormatting{AutoFormat: tw.Off},
	}
	plain := tw.Rendition{Borders: tw.BorderNone,
		Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone}}
	table := tablewriter.NewTable(w, tablewriter.WithConfig(tablewriter.Config{Header: cells, Row: cells}),
		tablewriter.WithRendition(plain))
	table.Header("rank", "utilisation", "communication", "synchronisation")
	var rows [][]string
	for rank, a := range s.Ranks[:min(listedRanks, len(s.Ranks))] {
		rows = append(rows,
			[]string{strconv.Itoa(rank), percent(a.Computation), percent(a.Communication), percent(a.Synchronisation)})
	}
	_ = errors.Join(table.Bulk(rows), table.Render()) // as unchecked as the other lines
	if len(s.Ranks) > listedRanks {
		var busy []float64
		for _, a := range s.Ranks[listedRanks:] {
			busy = append(busy, a.Computation)
		}
		fmt.Fprintf(w, "The other %d ranks have utilisations from %s to %s.\n", len(busy), percent(slices.Min(busy)),
			percent(slices.Max(busy)))
	}
}
