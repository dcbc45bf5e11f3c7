package table

import (
	"bufio"
	"encoding/csv"
	"math"
	"strconv"
	"strings"
)

func (t *Table) csv(w *bufio.Writer) {
	if len(t.Columns) == 0 {
		return
	}
	headings, rows := t.lines(csvText, func(c Cell) string {
		switch {
		case !c.Numeric:
			return csvText(c.Text)
		case math.IsNaN(c.Value):
			return ""
		case c.Value == math.Trunc(c.Value) && math.Abs(c.Value) < 1e18:
			return strconv.FormatInt(int64(c.Value), 10)
		}
		// A spreadsheet keeps 15 digits, and further ones are the noise of binary fractions.
		return strconv.FormatFloat(c.Value, 'g', 15, 64)
	})
	// Only w can fail, and it keeps its error.
	_ = csv.NewWriter(w).WriteAll(append([][]string{headings}, rows...))
}

// csvText puts an apostrophe before text that a spreadsheet would run as a formula.
func csvText(text string) string {
	text = OneLine(text)
	if trimmed := strings.TrimSpace(text); len(trimmed) > 1 && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + text
	}
	return text
}
