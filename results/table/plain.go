package table

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	lineWidth = 100
	gap       = "  "
)

// Fits reports whether the table, as plain text, fits a terminal of 100 columns.
func (t *Table) Fits() bool {
	widths := widthsOf(t.plainLines())
	t.groupLine(widths)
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
		groups := t.groupLine(widths)
		grid := t.render(plainRenderer(), tw.PaddingNone, widths, names, rows)
		for line := range strings.Lines(groups + grid) {
			fmt.Fprintln(w, strings.TrimRight(line, " \n"))
		}
	}
	for _, note := range t.Notes {
		wrap(w, note)
	}
}

// plainRenderer draws no borders, and one rule under the headings.
func plainRenderer() tw.Renderer {
	return renderer.NewBlueprint(tw.Rendition{
		Borders: tw.BorderNone,
		Symbols: tw.NewSymbolCustom("plain").WithRow("-").WithColumn(gap).WithCenter(gap),
	})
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

// groupLine returns the line of group headings, if any, and widens the columns under a heading that would not fit.
func (t *Table) groupLine(widths []int) string {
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
	if headings == nil {
		return ""
	}
	return strings.Join(headings, gap) + "\n"
}

func widthsOf(names []string, rows [][]string) []int {
	widths := make([]int, len(names))
	for _, row := range slices.Concat([][]string{names}, rows) {
		for i, text := range row {
			widths[i] = max(widths[i], width(text), 1)
		}
	}
	return widths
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
