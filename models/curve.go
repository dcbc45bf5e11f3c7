package models

import "sort"

// A Curve is a piecewise linear cost, with its pieces in order. The empty curve is 0 everywhere.
type Curve []Piece

// A Piece is the line Fixed + Slope·x, from x = From up to the next piece. The first piece also serves below its From.
type Piece struct {
	From  float64 `json:"from"`
	Fixed float64 `json:"fixed"`
	Slope float64 `json:"slope"`
}

// A Point is one measurement: Y at size X.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Constant returns the curve that is y everywhere.
func Constant(y float64) Curve { return Curve{{Fixed: y}} }

// At returns the cost at x.
func (c Curve) At(x float64) float64 {
	if len(c) == 0 {
		return 0
	}
	piece := c[max(0, sort.Search(len(c), func(i int) bool { return c[i].From > x })-1)]
	return max(0, piece.Fixed+piece.Slope*x)
}

// Scaled returns the curve with its cost multiplied by the factor.
func (c Curve) Scaled(factor float64) Curve {
	var scaled Curve
	for _, piece := range c {
		scaled = append(scaled, Piece{piece.From, piece.Fixed * factor, piece.Slope * factor})
	}
	return scaled
}
