package dense

// Matrix is a view of numbers stored row by row: element (i, j) is Data[i·Stride+j].
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// Shape views the start of data as a matrix with no gaps between its rows.
func Shape(data []float64, rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: data[:rows*cols]}
}

// NewMatrix returns a matrix of zeros whose rows are padded to suit the caches.
func NewMatrix(rows, cols int) Matrix {
	stride := paddedStride(cols)
	data := make([]float64, rows*stride)
	preferHugePages(data)
	return Matrix{Rows: rows, Cols: cols, Stride: stride, Data: data}
}

// paddedStride rounds long rows up to an odd number of cache lines, so that the elements of a
// column spread over all of a cache's sets.
func paddedStride(cols int) int {
	const line = 8
	if cols < 8*line {
		return cols
	}
	return ((cols+line-1)/line | 1) * line
}

// Row returns row i.
func (m Matrix) Row(i int) []float64 {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// View returns the rows×cols part of m whose first element is (i, j).
func (m Matrix) View(i, j, rows, cols int) Matrix {
	if min(i, j, rows, cols) < 0 || i+rows > m.Rows || j+cols > m.Cols {
		panic("dense: view outside the matrix")
	}
	if rows == 0 || cols == 0 {
		return Matrix{Rows: rows, Cols: cols}
	}
	return Matrix{Rows: rows, Cols: cols, Stride: m.Stride, Data: m.Data[i*m.Stride+j:]}
}

// mustBe guards the assembly, which checks no bounds.
func (m Matrix) mustBe(rows, cols int) {
	if m.Rows != rows || m.Cols != cols {
		panic("dense: the matrices' shapes do not match")
	}
	if rows > 0 && cols > 0 && (m.Stride < cols || len(m.Data) < (rows-1)*m.Stride+cols) {
		panic("dense: a matrix is larger than its data")
	}
}

// Copy copies src to dst, which has the same shape.
func Copy(dst, src Matrix) {
	dst.mustBe(src.Rows, src.Cols)
	for i := range src.Rows {
		copy(dst.Row(i), src.Row(i))
	}
}

// Transpose sets dst to the transpose of src. They must not overlap.
func Transpose(dst, src Matrix) { best.transpose(dst, src) }

func (l *loops) transpose(dst, src Matrix) {
	// Working on a band of columns keeps the lines being written in the first-level cache.
	const band = 128
	src.mustBe(dst.Cols, dst.Rows)
	dst.mustBe(src.Cols, src.Rows)
	rows, cols := src.Rows&^3, src.Cols&^3
	for j := 0; j < cols; j += band {
		for i := 0; i < rows; i += 4 {
			l.transpose4(dst.Data[j*dst.Stride+i:], src.Data[i*src.Stride+j:], min(band, cols-j), dst.Stride, src.Stride)
		}
	}
	for j := cols; j < src.Cols; j++ {
		for i := range rows {
			dst.Data[j*dst.Stride+i] = src.Data[i*src.Stride+j]
		}
	}
	for i := rows; i < src.Rows; i++ {
		for j, v := range src.Row(i) {
			dst.Data[j*dst.Stride+i] = v
		}
	}
}

// SubtractRows takes from y the combination of x's rows whose coefficients are the column c.
func SubtractRows(y []float64, c, x Matrix) {
	c.mustBe(x.Rows, 1)
	x.mustBe(c.Rows, len(y))
	if x.Rows > 0 {
		best.combine(y, c.Data, x.Data, x.Rows, c.Stride, x.Stride)
	}
}

// SolveUnitLower overwrites b with the solution x of L·x = b, where L is the part of lower below
// its diagonal, with ones on the diagonal.
func SolveUnitLower(lower, b Matrix) { best.solveUnitLower(lower, b) }

func (l *loops) solveUnitLower(lower, b Matrix) {
	// A strip of b stays in cache during its whole substitution.
	const strip = 32
	lower.mustBe(b.Rows, b.Rows)
	b.mustBe(lower.Rows, b.Cols)
	if b.Rows < 2 {
		return
	}
	for j := 0; j < b.Cols; j += strip {
		x, width := b.Data[j:], min(strip, b.Cols-j)
		for i := 1; i < b.Rows; i++ {
			l.combine(x[i*b.Stride:][:width], lower.Data[i*lower.Stride:], x, i, 1, b.Stride)
		}
	}
}
