package figure

import (
	"fmt"
	"image/color"
	"math"

	"github.com/gongbench/gong/record"
)

// The kinds of figure of a trace.
const (
	Matrix   Kind = "matrix"
	Messages Kind = "messages"
	Balance  Kind = "balance"
)

// OfTrace returns the figures of a trace or a recording.
func OfTrace(s record.Summary) []Figure {
	return named([]Figure{
		{Kind: Matrix, Caption: "The bytes that each rank sent to each other, point to point.", chart: matrixChart(s)},
		{
			Kind: Messages, Caption: "The shares of point-to-point messages, and of their bytes, by size.",
			chart: sizesChart(s),
		},
		{Kind: Balance, Caption: "Each rank's work, and the rest of the run.", chart: balanceChart(s)},
	})
}

func rankAxis(label string, ranks int) axis {
	a := axis{label: label, show: plainNumber, reach: []float64{-0.5, float64(ranks) - 0.5}, tight: true}
	stride := 1
	for stride*mostTicks < ranks {
		stride *= 2
	}
	for rank := 0; rank < ranks; rank += stride {
		a.ticks = append(a.ticks, float64(rank))
	}
	return a
}

// matrixChart has a shade for each factor of 4 below the heaviest cell. With many ranks, a cell is a block of them.
func matrixChart(s record.Summary) chart {
	const mostCells, shades, factor = 128, 5, 4
	c := chart{title: "Bytes sent", x: rankAxis("to rank", s.Ranks), y: rankAxis("from rank", s.Ranks)}
	block := (s.Ranks + mostCells - 1) / mostCells
	if block > 1 {
		c.title = fmt.Sprintf("Bytes sent, by blocks of %d ranks", block)
	}
	var cells [mostCells][mostCells]float64
	var most float64
	for from, sent := range s.Matrix {
		for to, bytes := range sent {
			cells[from/block][to/block] += float64(bytes)
			most = max(most, cells[from/block][to/block])
		}
	}
	edge := func(cell int) float64 { return float64(min(cell*block, s.Ranks)) - 0.5 }
	var shaded [shades][][]point
	for from := range cells {
		for to, bytes := range &cells[from] {
			if bytes > 0 {
				shade := min(shades-1, int(math.Log2(most/bytes)/math.Log2(factor)))
				shaded[shade] = append(shaded[shade], box(edge(to), edge(from), edge(to+1), edge(from+1)))
			}
		}
	}
	for shade, patches := range shaded {
		light := uint8(44 * shade)
		c.add(series{
			name:  "≤ " + plainNumber(math.Ceil(most/math.Pow(factor, float64(shade)))),
			style: style{colour: color.RGBA{8 + light, 40 + light, 79 + light, 0xff}}, patches: patches,
		})
	}
	return c
}

func sizesChart(s record.Summary) chart {
	c := chart{
		title: "Messages by size",
		x:     axis{label: "bytes, up to (log scale)", log: true, show: plainNumber},
		y:     axis{label: "share", show: percentage, reach: []float64{0}},
	}
	messages := series{name: "of messages", style: styles[0]}
	bytes := series{name: "of bytes", style: style{colour: styles[1].pale()}}
	for i, class := range s.Sizes {
		const width = 1.35
		size := float64(class.To)
		messages.patches = append(messages.patches,
			box(size/width, 0, size, float64(class.Messages)/float64(s.Messages)))
		bytes.patches = append(bytes.patches, box(size, 0, size*width, float64(class.Bytes)/float64(max(1, s.Bytes))))
		span := float64(s.Sizes[len(s.Sizes)-1].To) / float64(s.Sizes[0].To)
		if i == 0 || size/c.x.ticks[len(c.x.ticks)-1] >= math.Pow(span, 1.0/(mostTicks-1)) {
			c.x.ticks = append(c.x.ticks, size)
		}
	}
	c.add(messages)
	c.add(bytes)
	return c
}

func balanceChart(s record.Summary) chart {
	c := chart{
		title: "Load balance", x: rankAxis("rank", s.Ranks),
		y: axis{label: "time", show: roundTime, reach: []float64{0}},
	}
	if s.WorkUnit != record.InSeconds {
		c.y.label, c.y.show = "time ("+s.WorkUnit+")", plainNumber
	}
	work := series{name: "work", style: styles[0]}
	rest := series{name: "communication and waiting", style: style{colour: styles[1].pale()}}
	for rank, time := range s.Work {
		left, right := float64(rank)-0.45, float64(rank)+0.45
		work.patches = append(work.patches, box(left, 0, right, time))
		if s.Efficiency.Parallel != nil && s.Seconds != nil {
			rest.patches = append(rest.patches, box(left, time, right, max(time, *s.Seconds)))
		}
	}
	c.add(work)
	c.add(rest)
	return c
}
