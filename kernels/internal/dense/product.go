package dense

const (
	// A packed block of b fills half of a small second-level cache, and is at most maxDepth deep.
	blockWords = 32 << 10
	maxDepth   = 256
	// maxHeight bounds the packed copy of a, to 8 MiB.
	maxHeight = 682 * tileRows
	// Below these sizes packing costs more than it saves.
	minDepth, minHeight = 4, 2 * tileRows
	maxTileCols         = 32
)

// Multiplier computes matrix products by Goto's method: it packs the operands into strips that a
// micro-kernel reads in order while it keeps a tile of the result in registers. The zero value is
// ready to use. It allocates only when it meets larger operands than before.
type Multiplier struct {
	a, b []float64
	edge [tileRows * maxTileCols]float64
}

// SubtractProduct takes aᵀ·b from c. Neither a nor b may overlap c.
func (m *Multiplier) SubtractProduct(c, a, b Matrix) { m.subtractProduct(best, c, a, b) }

func (m *Multiplier) subtractProduct(l *loops, c, a, b Matrix) {
	a.mustBe(b.Rows, c.Rows)
	b.mustBe(a.Rows, c.Cols)
	c.mustBe(a.Cols, b.Cols)
	if a.Rows == 0 || c.Cols == 0 {
		return
	}
	tiled := c.Rows - c.Rows%tileRows
	if a.Rows < minDepth || c.Rows < minHeight {
		tiled = 0
	}
	for d := 0; d < a.Rows; d += maxDepth {
		depth := min(maxDepth, a.Rows-d)
		for i := 0; i < tiled; i += maxHeight {
			height := min(maxHeight, tiled-i)
			m.subtractPacked(l, c.View(i, 0, height, c.Cols), a.View(d, i, depth, height), b.View(d, 0, depth, b.Cols))
		}
	}
	for i := tiled; i < c.Rows; i++ {
		l.combine(c.Row(i), a.Data[i:], b.Data, a.Rows, a.Stride, b.Stride)
	}
}

// subtractPacked needs c to be a whole number of tiles high.
func (m *Multiplier) subtractPacked(l *loops, c, a, b Matrix) {
	depth := a.Rows
	m.a = sized(m.a, depth*a.Cols)
	packA(m.a, a)
	blockCols := blockWords / depth / maxTileCols * maxTileCols
	for j := 0; j < c.Cols; j += blockCols {
		width := min(blockCols, c.Cols-j)
		whole, rest := width/l.tileCols, width%l.tileCols
		m.b = sized(m.b, depth*(width+l.tileCols))
		packB(m.b, b.View(0, j, depth, width), l.tileCols)
		for i := 0; i < c.Rows; i += tileRows {
			strip := m.a[i*depth:]
			if whole > 0 {
				l.tiles(c.Data[i*c.Stride+j:], strip, m.b, depth, whole, c.Stride)
			}
			if rest > 0 {
				m.subtractEdge(l, c.View(i, j+width-rest, tileRows, rest), strip, m.b[(width-rest)*depth:], depth)
			}
		}
	}
}

// subtractEdge updates a tile that is narrower than the micro-kernel's, through a whole one.
func (m *Multiplier) subtractEdge(l *loops, c Matrix, a, b []float64, depth int) {
	tile := m.edge[:tileRows*l.tileCols]
	clear(tile)
	l.tiles(tile, a, b, depth, 1, l.tileCols)
	for i := range tileRows {
		addGo(c.Data[i*c.Stride:][:c.Cols], tile[i*l.tileCols:])
	}
}

// sized returns n words, reusing buf if it can.
func sized(buf []float64, n int) []float64 {
	if cap(buf) < n {
		return make([]float64, n)
	}
	return buf[:n]
}

// packRows is how many rows are packed together: few enough streams for the prefetchers, yet writes of whole lines.
const packRows = 8

// packA cuts a into strips of tileRows columns, and stores one after another.
func packA(dst []float64, a Matrix) {
	for first := 0; first < a.Rows; first += packRows {
		rows := min(packRows, a.Rows-first)
		for j := 0; j < a.Cols; j += tileRows {
			gatherA(dst[j*a.Rows+first*tileRows:][:rows*tileRows], a.Data[first*a.Stride+j:], a.Stride)
		}
	}
}

func gatherA(dst, src []float64, stride int) {
	for at := 0; len(dst) >= tileRows; dst, at = dst[tileRows:], at+stride {
		s := src[at : at+tileRows]
		dst[0], dst[1], dst[2], dst[3], dst[4], dst[5] = s[0], s[1], s[2], s[3], s[4], s[5]
	}
}

// packB cuts b into strips of width columns, a multiple of eight, and pads the last with zeros.
func packB(dst []float64, b Matrix, width int) {
	whole := b.Cols - b.Cols%width
	for first := 0; first < b.Rows; first += packRows {
		rows := min(packRows, b.Rows-first)
		for j := 0; j < whole; j += width {
			strip := dst[j*b.Rows+first*width:][:rows*width]
			for c := 0; c < width; c += 8 {
				gatherB(strip[c:], b.Data[first*b.Stride+j+c:], width, b.Stride)
			}
		}
	}
	for d := 0; d < b.Rows && whole < b.Cols; d++ {
		last := dst[whole*b.Rows+d*width:][:width]
		clear(last[copy(last, b.Row(d)[whole:]):])
	}
}

func gatherB(dst, src []float64, width, stride int) {
	for to, from := 0, 0; to < len(dst); to, from = to+width, from+stride {
		d, s := dst[to:to+8], src[from:from+8]
		d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7] = s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
	}
}
