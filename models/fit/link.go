package fit

import "github.com/gongbench/gong/models"

// Link returns the machine whose link takes the measured one-way seconds (Y) for messages of so many words (X).
// A ping-pong cannot tell software from wire, so the time that grows with the words, up to the link's final rate,
// keeps the source busy: a rank cannot send many long messages at once. The rest is the delay of each link crossed.
func Link(points []models.Point) models.Machine {
	curve := Pieces(points)
	link := &models.Link{Lumped: true}
	for _, piece := range curve {
		link.Card = curve[len(curve)-1].Slope
		streaming := min(piece.Slope, link.Card)
		link.Send = append(link.Send, models.Piece{From: piece.From, Slope: streaming})
		link.Wire = append(link.Wire, models.Piece{From: piece.From, Fixed: piece.Fixed, Slope: piece.Slope - streaming})
	}
	return models.Machine{
		Link:   link,
		Ranges: models.Ranges{Words: Span(points)},
		Spread: models.Spread{Link: Quantile(Errors(curve, points), 0.9)},
	}
}
