package table

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	lineWidth = 100
	gap       = "  "
)

// width ignores the locale, under which µ and ± may count double, so that a table is the same everywhere.
var width = (&runewidth.Condition{}).StringWidth

// Fits reports whether the table, as plain text, fits a terminal of 100 columns.
func (t *Table) Fits() bool {
	widths := widthsOf(t.plainLines())
	t.plainGroups(bufio.NewWriter(io.Discard), widths)
	total := -len(gap)
	for _, n := range widths {
		total += n + len(gap)
	}
	return total <= lineWidth
}

func (t *Table) plain(w *bufio.Writer) {
	wrap(w, t.Title)
	if len(t.Columns) > 0 {
		names, rows := t.plainLines()
		widths := widthsOf(names, rows)
		t.plainGroups(w, widths)
		rule := make([]string, len(widths))
		for i, n := range widths {
			rule[i] = strings.Repeat("-", n)
		}
		for _, row := range slices.Concat([][]string{names, rule}, rows) {
			fmt.Fprintln(w, strings.TrimRight(strings.Join(t.pad(row, widths), gap), " "))
		}
	}
	for _, note := range t.Notes {
		wrap(w, note)
	}
}

func (t *Table) plainLines() (names []string, rows [][]string) {
	names, rows = t.lines(OneLine, func(c Cell) string {
		if c.Strong {
			return "*" + OneLine(c.Text)
		}
		return OneLine(c.Text)
	})
	for i, column := range t.Columns {
		names[i] = OneLine(column.Name)
	}
	return names, rows
}

// plainGroups writes the line of group headings, and widens the columns under a heading that would not fit.
func (t *Table) plainGroups(w *bufio.Writer, widths []int) {
	var headings []string
	for _, span := range t.Spans() {
		room := (span.Count - 1) * len(gap)
		for _, n := range widths[span.First : span.First+span.Count] {
			room += n
		}
		heading, fill := OneLine(span.Group), " "
		widths[span.First] += max(0, width(heading)-room)
		if heading != "" && room >= width(heading)+4 {
			heading, fill = " "+heading+" ", "-"
		}
		spare := max(0, room-width(heading))
		headings = append(headings, strings.Repeat(fill, spare/2)+heading+strings.Repeat(fill, spare-spare/2))
	}
	if headings != nil {
		fmt.Fprintln(w, strings.TrimRight(strings.Join(headings, gap), " "))
	}
}

func widthsOf(names []string, rows [][]string) []int {
	widths := make([]int, len(names))
	for _, row := range slices.Concat([][]string{names}, rows) {
		for i, text := range row {
			widths[i] = max(widths[i], width(text))
		}
	}
	return widths
}

func (t *Table) pad(row []string, widths []int) []string {
	padded := make([]string, len(row))
	for i, text := range row {
		spaces := strings.Repeat(" ", widths[i]-width(text))
		if t.Columns[i].Right {
			padded[i] = spaces + text
		} else {
			padded[i] = text + spaces
		}
	}
	return padded
}

// wrap writes text in lines of at most lineWidth columns, broken between words.
func wrap(w *bufio.Writer, text string) {
	used := 0
	for word := range strings.FieldsSeq(OneLine(text)) {
		switch {
		case used == 0:
		case used+1+width(word) > lineWidth:
			word, used = "\n"+word, 0
		default:
			word = " " + word
		}
		fmt.Fprint(w, word)
		used += width(word)
	}
	if used > 0 {
		fmt.Fprintln(w)
	}
}
