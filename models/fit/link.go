package fit

import (
	"math"
	"slices"

	"github.com/gongbench/gong/models"
)

// Link returns the machine whose link takes the measured one-way seconds (Y) for messages of so many words (X). It
// passes through the median at each size, and is straight between sizes.
//
// A ping-pong cannot tell software from wire, so the time that grows with the words, up to the link's final rate,
// keeps the source busy: a rank cannot send many long messages at once. The rest is the delay of each link crossed.
func Link(points []models.Point) models.Machine {
	rows := thin(slices.DeleteFunc(Medians(points), func(p models.Point) bool { return !(p.Y > 0) }))
	link := &models.Link{Lumped: true, Card: Tail(rows).Slope}
	fastest := math.Inf(1)
	for _, row := range rows {
		fastest = min(fastest, row.Y)
	}
	var send, wire []models.Point
	for _, row := range rows {
		streaming := min(link.Card*row.X, row.Y-fastest)
		send = append(send, models.Point{X: row.X, Y: streaming})
		wire = append(wire, models.Point{X: row.X, Y: row.Y - streaming})
	}
	link.Send, link.Wire = Through(send, Flat), Through(wire, Flat)
	if n := len(rows); n > 1 {
		// A table that ends slower than its final rate goes on so, but never worse than in proportion to the size.
		last, before := rows[n-1], rows[n-2]
		slope := min((last.Y-before.Y)/(last.X-before.X), last.Y/last.X)
		tilt(link.Send, link.Card)
		tilt(link.Wire, max(0, slope-link.Card))
	}
	return models.Machine{
		Link:   link,
		Ranges: models.Ranges{Words: Span(points)},
		Spread: models.Spread{Link: Quantile(Errors(Pieces(points), points), 0.9)},
	}
}

// tilt gives a slope to the curve's flat last piece.
func tilt(curve models.Curve, slope float64) {
	last := &curve[len(curve)-1]
	last.Fixed, last.Slope = last.Fixed-slope*last.From, slope
}

// Tail returns the line that the largest sizes follow, whose slope is a link's final rate. Its From is the first size
// used: a sixteenth of the largest, or the last but one if that is smaller. The slope is Siegel's repeated median,
// which a few noisy rows do not move, and is never negative.
func Tail(points []models.Point) models.Piece {
	const span = 16
	points = Medians(points)
	n := len(points)
	if n < 2 {
		return Line(points)
	}
	first := slices.IndexFunc(points, func(p models.Point) bool { return p.X >= points[n-1].X/span })
	points = thin(points[min(max(first, 0), n-2):])
	var slopes, intercepts []float64
	for i, a := range points {
		var toOthers []float64
		for j, b := range points {
			if j != i {
				toOthers = append(toOthers, (b.Y-a.Y)/(b.X-a.X))
			}
		}
		slopes = append(slopes, Quantile(toOthers, 0.5))
	}
	slope := max(0, Quantile(slopes, 0.5))
	for _, point := range points {
		intercepts = append(intercepts, point.Y-slope*point.X)
	}
	return models.Piece{From: points[0].X, Fixed: Quantile(intercepts, 0.5), Slope: slope}
}
