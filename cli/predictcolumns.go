package cli

import (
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

// machineTime shows a time in the unit of a point's machine.
func machineTime(r *predict.Point, time float64) table.Cell {
	if r.Setup.Machine.Abstract || r.Setup.Unitless {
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
func partColumns(model string, pick func(*predict.Point) predict.Term) []predictColumn {
	count := func(name string, of func(*predict.Counts) float64) predictColumn {
		return predictColumn{name, func(r *predict.Point) table.Cell {
			if counts := pick(r).Counts; counts != nil {
				return shortFigure(of(counts))
			}
			return table.Unknown()
		}}
	}
	delay := func(name string, of func(*predict.Delays) float64) predictColumn {
		return predictColumn{name, func(r *predict.Point) table.Cell {
			if delays := pick(r).Delays; delays != nil && (name != "compute" || r.Setup.Machine.Computes()) {
				return machineTime(r, of(delays))
			}
			return table.Unknown()
		}}
	}
	columns := []predictColumn{
		count("W", func(c *predict.Counts) float64 { return c.W }),
		count("H", func(c *predict.Counts) float64 { return c.H }),
		count("S", func(c *predict.Counts) float64 { return c.S }),
	}
	if model != "link" {
		return columns
	}
	return append(columns,
		delay("compute", func(d *predict.Delays) float64 { return d.Compute }),
		delay("delay", func(d *predict.Delays) float64 { return d.Delay }),
		delay("overhead", func(d *predict.Delays) float64 { return d.Overhead }))
}

// priceColumns has, for people, a cost only where it is not the time itself.
func priceColumns(complete bool) []predictColumn {
	if complete {
		return []predictColumn{{"cost", costCell}, {"seconds", secondsCell}, {"band", bandCell}}
	}
	return []predictColumn{
		{"cost", func(r *predict.Point) table.Cell {
			if r.Setup.Model != "bsp" && !r.Setup.Machine.Abstract || r.Setup.Unitless || r.Forecast {
				return table.Unknown()
			}
			return costCell(r)
		}},
		{"time", func(r *predict.Point) table.Cell {
			if r.Setup.Unitless {
				return shortFigure(r.Time)
			}
			return secondsCell(r)
		}},
		{"band", bandCell},
	}
}

func costCell(r *predict.Point) table.Cell       { return table.Optional(r.Cost, shortFigure) }
func secondsCell(r *predict.Point) table.Cell    { return table.Optional(r.Seconds, shortSeconds) }
func speedupCell(r *predict.Point) table.Cell    { return table.Optional(r.Speedup, shortFigure) }
func efficiencyCell(r *predict.Point) table.Cell { return table.Optional(r.Efficiency, table.Percent) }
func gainCell(r *predict.Point) table.Cell       { return table.Optional(r.Gain, table.Real) }

// bandCell shows both ends of a lopsided band.
func bandCell(r *predict.Point) table.Cell {
	if r.Band == nil {
		return table.Unknown()
	}
	above, below := r.Band.High/r.Time-1, r.Band.Low/r.Time-1
	cell := table.Percent(above)
	if cell.Text != table.Percent(-below).Text {
		return table.Number(above, table.SignedPercent(below).Text+" to "+table.SignedPercent(above).Text)
	}
	cell.Text = "±" + cell.Text
	return cell
}

func shareCell(fraction float64) table.Cell {
	return table.Number(fraction, strconv.FormatFloat(100*fraction, 'f', 0, 64)+"%")
}

func splitColumns(model string) []predictColumn {
	share := func(name string, of func(predict.Split) float64) predictColumn {
		return predictColumn{name, func(r *predict.Point) table.Cell {
			if r.Split.Total() == 0 || name == "sync" && r.Method == predict.ByLaw ||
				name == "sync" && r.Method == predict.ByFormula && model != "bsp" ||
				name == "compute" && !r.Setup.Machine.Computes() && r.Split.Computation == 0 {
				return table.Unknown()
			}
			return shareCell(of(r.Split) / r.Split.Total())
		}}
	}
	inWords := map[string]string{"computation": "compute", "communication": "comm", "synchronisation": "sync"}
	inTerms := map[string]string{"computation": "W", "communication": "H·g", "synchronisation": "S·l"}
	return []predictColumn{
		share("compute", func(s predict.Split) float64 { return s.Computation }),
		share("comm", func(s predict.Split) float64 { return s.Communication }),
		share("sync", func(s predict.Split) float64 { return s.Synchronisation }),
		{"dominant", func(r *predict.Point) table.Cell {
			if model == "bsp" && !r.Forecast {
				return table.Text(inTerms[r.Dominant])
			}
			return table.Text(inWords[r.Dominant])
		}},
		{"speed-up", speedupCell},
		{"efficiency", efficiencyCell},
	}
}

func coordinateCell(at predict.Coordinate) table.Cell {
	switch {
	case at.Value == nil:
		return table.Text(at.Text)
	case at.Unit == "" && *at.Value >= 1 && *at.Value <= maxCount && *at.Value == math.Trunc(*at.Value):
		return shortCount(int(*at.Value))
	}
	return table.Number(*at.Value, at.Text)
}

func axisColumn(axis string) predictColumn {
	return predictColumn{axis, func(r *predict.Point) table.Cell { return coordinateCell(r.At(axis)) }}
}

// messageColumns describes one message.
func messageColumns() []predictColumn {
	return []predictColumn{
		{"from", func(r *predict.Point) table.Cell { return table.Count(r.From) }},
		{"to", func(r *predict.Point) table.Cell { return table.Count(r.To) }},
		{"words", func(r *predict.Point) table.Cell { return table.Count(r.Words) }},
		{"hops", func(r *predict.Point) table.Cell {
			if r.Hops == nil {
				return table.Unknown()
			}
			return table.Count(*r.Hops)
		}},
		{"packets", func(r *predict.Point) table.Cell {
			if link := r.Setup.Machine.Link; link != nil && link.Transmit+link.Process == 0 {
				return table.Unknown()
			}
			return table.Optional(r.Packets, table.Count)
		}},
	}
}
