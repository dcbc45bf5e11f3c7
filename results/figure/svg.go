package figure

import (
	"fmt"
	"io"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// An svgCanvas keeps the layout for readers who lack vgsvg's font: it names others, and fixes each text's width.
type svgCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.widths = append(c.widths, face.Width(text))
	c.Canvas.FillString(face, at, text)
}

func (c *svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var svg strings.Builder
	if _, err := c.Canvas.WriteTo(&svg); err != nil {
		return 0, err
	}
	// The texts themselves are escaped, so each tag is one call of FillString.
	parts := strings.Split(svg.String(), "<text ")
	for i, width := range c.widths {
		parts[i+1] = fmt.Sprintf(`textLength="%.4g" lengthAdjust="spacingAndGlyphs" `, width) +
			strings.Replace(parts[i+1], "font-family:Liberation Sans",
				"font-family:Liberation Sans,Arial,Helvetica,sans-serif", 1)
	}
	n, err := io.WriteString(w, strings.Join(parts, "<text "))
	return int64(n), err
}
