package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

// shortCount shows a size exactly: 65,536, or 1e7.
func shortCount(count int) table.Cell {
	if short := shortExponent(float64(count), -1); count >= 1e6 && len(short) <= len("1.25e12") {
		return table.Number(float64(count), short)
	}
	if count >= 1e9 {
		return table.Number(float64(count), strconv.Itoa(count))
	}
	return table.Count(count)
}

// shortFigure shows a number in at most seven columns: 4.5, 39,600, 6.55e8.
func shortFigure(value float64) table.Cell {
	switch {
	case value >= 999_999.5:
		return table.Number(value, shortExponent(value, 2))
	case value == math.Trunc(value):
		return table.Count(value)
	}
	return table.Real(value)
}

func shortExponent(value float64, decimals int) string {
	return strings.NewReplacer("e+0", "e", "e+", "e").Replace(strconv.FormatFloat(value, 'e', decimals, 64))
}

// machineTime shows a time in the machine's unit.
func machineTime(target predict.Target, time float64) table.Cell {
	if target.Machine.Abstract {
		return shortFigure(time)
	}
	return shortSeconds(time)
}

func shortSeconds(seconds float64) table.Cell {
	if seconds >= 1e5 {
		return table.Number(seconds, shortExponent(seconds, 1)+" s")
	}
	return table.Seconds(seconds)
}

// partColumns shows the counts or the delays of whatever term the function picks.
func partColumns(target predict.Target, pick func(*predict.Prediction) predict.Term) []predictColumn {
	count := func(name string, of func(*predict.Counts) float64) predictColumn {
		return predictColumn{name, func(r *predict.Prediction) table.Cell {
			if counts := pick(r).Counts; counts != nil {
				return shortFigure(of(counts))
			}
			return table.Unknown()
		}}
	}
	delay := func(name string, of func(*predict.Delays) float64) predictColumn {
		return predictColumn{name, func(r *predict.Prediction) table.Cell {
			if delays := pick(r).Delays; delays != nil && (name != "compute" || target.Machine.Computes()) {
				return machineTime(target, of(delays))
			}
			return table.Unknown()
		}}
	}
	columns := []predictColumn{
		count("W", func(c *predict.Counts) float64 { return c.W }),
		count("H", func(c *predict.Counts) float64 { return c.H }),
		count("S", func(c *predict.Counts) float64 { return c.S }),
	}
	if target.Model != "link" {
		return columns
	}
	return append(columns,
		delay("compute", func(d *predict.Delays) float64 { return d.Compute }),
		delay("delay", func(d *predict.Delays) float64 { return d.Delay }),
		delay("overhead", func(d *predict.Delays) float64 { return d.Overhead }))
}

func priceColumns(target predict.Target, complete bool) []predictColumn {
	columns := partColumns(target, (*predict.Prediction).Sum)
	if complete || target.Model == "bsp" || target.Machine.Abstract {
		columns = append(columns, predictColumn{"cost", func(r *predict.Prediction) table.Cell { return table.Optional(r.Cost, shortFigure) }})
	}
	name := "time"
	if complete {
		name = "seconds"
	}
	return append(columns,
		predictColumn{name, func(r *predict.Prediction) table.Cell { return table.Optional(r.Seconds, shortSeconds) }},
		predictColumn{"band", bandCell})
}

func bandCell(r *predict.Prediction) table.Cell {
	if r.Band == nil {
		return table.Unknown()
	}
	cell := table.Percent(r.Band.High/r.Time - 1)
	cell.Text = "±" + cell.Text
	return cell
}

func splitColumns(target predict.Target) []predictColumn {
	share := func(name string, of func(predict.Split) float64) predictColumn {
		return predictColumn{name, func(r *predict.Prediction) table.Cell {
			if name == "sync" && r.Method == "formula" && target.Model != "bsp" || name == "compute" && !target.Machine.Computes() {
				return table.Unknown()
			}
			fraction := of(r.Split) / r.Split.Total()
			return table.Number(fraction, fmt.Sprintf("%.0f%%", 100*fraction))
		}}
	}
	dominant := map[string]string{"computation": "compute", "communication": "comm", "synchronisation": "sync"}
	if target.Model == "bsp" {
		dominant = map[string]string{"computation": "W", "communication": "H·g", "synchronisation": "S·l"}
	}
	return []predictColumn{
		share("compute", func(s predict.Split) float64 { return s.Computation }),
		share("comm", func(s predict.Split) float64 { return s.Communication }),
		share("sync", func(s predict.Split) float64 { return s.Synchronisation }),
		{"dominant", func(r *predict.Prediction) table.Cell { return table.Text(dominant[r.Dominant]) }},
		{"speed-up", func(r *predict.Prediction) table.Cell { return table.Optional(r.Speedup, shortFigure) }},
		{"efficiency", func(r *predict.Prediction) table.Cell { return table.Optional(r.Efficiency, table.Percent) }},
	}
}
