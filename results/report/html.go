package report

import (
	"bufio"
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/figure"
	"github.com/gongbench/gong/results/internal/latex"
	"github.com/gongbench/gong/results/table"
)

//go:embed page
var pageFiles embed.FS

// writePage fills one of the templates. A page holds its own figures, style and script, and so works offline.
func writePage[T any](w io.Writer, name string, content T) error {
	page, err := template.New(name).Funcs(template.FuncMap{
		"join": strings.Join, "commandLine": results.CommandLine, "number": numberOf, "forPage": newPageTable,
		"svg":     svgOf,
		"meaning": meaningOf, "latexSpelling": latexSpelling,
	}).ParseFS(pageFiles, "page/*")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := page.Execute(printable{out}, content); err != nil {
		return err
	}
	return out.Flush()
}

// printable replaces control characters, which html/template lets through. A template writes whole characters.
type printable struct{ *bufio.Writer }

func (p printable) Write(text []byte) (int, error) {
	for i, line := range strings.Split(string(text), "\n") {
		if i > 0 {
			_ = p.WriteByte('\n') // The next write returns any error.
		}
		if _, err := p.WriteString(table.OneLine(line)); err != nil {
			return 0, err
		}
	}
	return len(text), nil
}

// A pageTable is a table whose first few columns label its rows. They stay in view as the rest scrolls.
type pageTable struct {
	table.Table
	Labels int
	Groups []table.Span
	// Cells, if set, has the cell in each row, and Anchor starts the rows' ids.
	Cells  []results.Result
	Anchor string
}

func newPageTable(t table.Table) pageTable {
	p := pageTable{Table: t, Labels: labelCount(t)}
	// A narrow screen hides single label columns, so no heading may span them.
	for _, span := range t.Spans() {
		for ; span.Count > 0 && span.First < p.Labels; span.First, span.Count = span.First+1, span.Count-1 {
			p.Groups = append(p.Groups, table.Span{First: span.First, Count: 1})
		}
		if span.Count > 0 {
			p.Groups = append(p.Groups, span)
		}
	}
	return p
}

// labelCount returns the fewest leading columns that tell the rows apart.
func labelCount(t table.Table) int {
	const most = 7
	keys := make([]string, len(t.Rows))
	for column := range min(most, len(t.Columns)-1) {
		distinct := map[string]bool{}
		for i, row := range t.Rows {
			if column < len(row) {
				keys[i] += row[column].Text + "\x00"
			}
			distinct[keys[i]] = true
		}
		if len(distinct) == len(t.Rows) {
			return column + 1
		}
	}
	return 1
}

// Rest is a row's labels after the first, which a narrow screen shows beneath that.
func (p pageTable) Rest(row []table.Cell) string {
	var parts []string
	for i := 1; i < min(p.Labels, len(row)); i++ {
		switch cell := row[i]; {
		case cell.Text == "":
		case cell.Numeric:
			parts = append(parts, p.Columns[i].Name+"\u00a0=\u00a0"+cell.Text)
		default:
			parts = append(parts, cell.Text)
		}
	}
	return strings.Join(parts, ", ")
}

// Class says whether a column is a label, and whether it is aligned on the right.
func (p pageTable) Class(column int) string {
	class := ""
	if column < p.Labels {
		class = fmt.Sprintf("label l%d", column)
	}
	if column < len(p.Columns) && p.Columns[column].Right {
		class += " r"
	}
	return strings.TrimSpace(class)
}

// Settings lists a row's cell as name=value, for the search.
func (p pageTable) Settings(row int) string {
	var pairs []string
	for _, setting := range results.Settings() {
		if value := p.Cells[row].Value(setting); value != "" {
			pairs = append(pairs, setting+"="+strings.ReplaceAll(value, " ", "_"))
		}
	}
	return strings.Join(pairs, " ")
}

// numberOf writes a cell's number as CSV does. It is NaN for an unknown number, and empty for text.
func numberOf(c table.Cell) string {
	switch {
	case !c.Numeric:
		return ""
	case c.Value == math.Trunc(c.Value) && math.Abs(c.Value) < 1e18:
		return strconv.FormatInt(int64(c.Value), 10)
	}
	return strconv.FormatFloat(c.Value, 'g', 15, 64)
}

func svgOf(f figure.Figure) (template.HTML, error) {
	var svg strings.Builder
	err := f.Write(&svg, "svg")
	// The SVG writer has escaped the figure's text. Its XML prologue has no place in HTML.
	_, element, _ := strings.Cut(svg.String(), "<svg")
	return template.HTML("<svg" + element), err
}

// latexSpelling maps each character that needs a spelling, or is safe although it is not ASCII.
func latexSpelling() map[string]string {
	spelling := map[string]string{}
	for _, letter := range latex.Letters {
		spelling[string(letter)] = string(letter)
	}
	for symbol, spelt := range latex.Symbols {
		spelling[string(symbol)] = spelt
	}
	return spelling
}
