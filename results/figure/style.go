package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A style differs from the others in shape and dashes as well as colour, so that grey print loses nothing.
type style struct {
	colour color.Color
	// corners makes the mark a regular polygon, turned by so many degrees; 0 makes it a circle.
	corners int
	turn    float64
	dashes  []vg.Length
}

// The colours are Okabe and Ito's, which most colour-blind readers can tell apart.
var (
	styles = []style{
		{color.RGBA{0x00, 0x72, 0xb2, 0xff}, 0, 0, nil},
		{color.RGBA{0xd5, 0x5e, 0x00, 0xff}, 4, 45, []vg.Length{4, 1.5}},
		{color.RGBA{0x00, 0x9e, 0x73, 0xff}, 3, 90, []vg.Length{1, 1.2}},
		{color.RGBA{0x00, 0x00, 0x00, 0xff}, 4, 0, []vg.Length{4, 1.2, 1, 1.2}},
		{color.RGBA{0xcc, 0x79, 0xa7, 0xff}, 3, 270, []vg.Length{7, 2}},
		{color.RGBA{0xe6, 0x9f, 0x00, 0xff}, 5, 90, []vg.Length{2, 2}},
		{color.RGBA{0x56, 0xb4, 0xe9, 0xff}, 3, 0, []vg.Length{6, 1, 1, 1, 1, 1}},
		{color.RGBA{0x66, 0x66, 0x66, 0xff}, 3, 180, []vg.Length{3, 3}},
	}
	// guide and faintGuide are for lines that are not data.
	guide      = style{colour: color.Gray{Y: 120}}
	faintGuide = style{colour: color.Gray{Y: 150}, dashes: []vg.Length{2, 2}}
)

// styleOf gives each runner the same style in every figure. Any other name gets that of its place in the key.
func styleOf(name string, place int) style {
	if i := slices.Index([]string{"bsp", "mpascal", "pfortran", "ng"}, name); i >= 0 {
		place = i
	}
	return styles[place%len(styles)]
}

func (s style) stroke() draw.LineStyle {
	return draw.LineStyle{Color: s.colour, Width: 0.8, Dashes: s.dashes}
}

// veiled returns a colour through which the lines and the other bands show.
func (s style) veiled() style {
	veil, _ := color.NRGBAModel.Convert(s.colour).(color.NRGBA)
	veil.A = 0x38
	return style{colour: veil}
}

// pale returns the colour halfway to white.
func (s style) pale() color.Color {
	r, g, b, _ := s.colour.RGBA()
	half := func(value uint32) uint16 { return uint16((value + 0xffff) / 2) }
	return color.RGBA64{half(r), half(g), half(b), 0xffff}
}

func (s style) mark(canvas draw.Canvas, at vg.Point, hollow bool) {
	var outline vg.Path
	if s.corners == 0 {
		const radius = 1.8
		outline.Move(at.Add(vg.Point{X: radius}))
		outline.Arc(at, radius, 0, 2*math.Pi)
	}
	for corner := range s.corners {
		const radius = 2.3
		sin, cos := math.Sincos(math.Pi * (s.turn/180 + 2*float64(corner)/float64(s.corners)))
		to := at.Add(vg.Point{X: vg.Length(radius * cos), Y: vg.Length(radius * sin)})
		if corner == 0 {
			outline.Move(to)
		} else {
			outline.Line(to)
		}
	}
	outline.Close()
	if hollow {
		canvas.SetLineStyle(draw.LineStyle{Color: s.colour, Width: 0.55})
		canvas.Stroke(outline)
		return
	}
	canvas.SetColor(s.colour)
	canvas.Fill(outline)
}
