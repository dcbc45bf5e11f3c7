package figure

import (
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// A pdfCanvas recodes text for vgpdf, which embeds its fonts in Windows-1252 and would print µ as two letters.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	// It replaces, and so cannot fail.
	recoded, _ := encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(text)
	c.Canvas.FillString(face, at, recoded)
}
