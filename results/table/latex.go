package table

import (
	"bufio"
	"fmt"
	"strings"
	"unicode"

	"github.com/gongbench/gong/results/internal/latex"
)

const (
	// floatRows is the most rows that fit a page; more make a longtable.
	floatRows = 40
	// latexLine is the width of an article's line, in digits of its normal type.
	latexLine = 66
	// latexPage is the widest table, in characters, that stays clear of the paper's edges in small type.
	latexPage = 110
)

func latexText(text string) string {
	var out strings.Builder
	previous := ' '
	for _, r := range OneLine(text) {
		switch symbol, special := latex.Symbols[r]; {
		case special:
			out.WriteString(symbol)
		case r == '-' && previous == '-':
			out.WriteString("{}-") // not a dash: this is how flags begin
		case r <= unicode.MaxASCII || strings.ContainsRune(latex.Letters, r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "{[}%U{]}", r) // pdflatex would stop at the character itself
		}
		previous = r
	}
	return strings.ReplaceAll(out.String(), " = ", "~=~")
}

func latexCell(c Cell) string {
	text := latexText(c.Text)
	switch {
	case c.Numeric && text == "-":
		text = "--"
	case c.Numeric && (strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+")):
		text = "$" + text[:1] + "$" + text[1:]
	}
	if c.Strong {
		return `\textbf{\boldmath ` + text + `}`
	}
	return text
}

func (t *Table) latex(w *bufio.Writer) {
	if len(t.Columns) == 0 {
		for _, paragraph := range append([]string{t.Title}, t.Notes...) {
			fmt.Fprintf(w, "\\noindent %s\\par\n", latexText(paragraph))
		}
		return
	}
	alignment := ""
	for _, column := range t.Columns {
		alignment += map[bool]string{false: "l", true: "r"}[column.Right]
	}
	caption := ""
	if t.Title != "" {
		caption = `\caption{` + latexText(t.Title) + `}`
	}
	if len(t.Rows) > floatRows {
		fmt.Fprintf(w, "%% Needs \\usepackage{booktabs,longtable}\n\\begingroup%s\n", t.latexSize())
		fmt.Fprintf(w, "\\setlength{\\LTleft}{0pt plus 1fill minus 1fill}\\setlength{\\LTright}{\\LTleft}\n")
		fmt.Fprintf(w, "\\begin{longtable}{@{}%s@{}}\n%s\\\\\n", alignment, strings.Replace(caption, "{", `{\normalsize `, 1))
		fmt.Fprintf(w, "%s\\endfirsthead\n%[1]s\\endhead\n\\bottomrule\n\\endfoot\n", t.latexHead())
		fmt.Fprintf(w, "%s\\end{longtable}\n%s\\endgroup\n", t.latexBody(), t.latexNotes())
		return
	}
	packages, box := "booktabs", `\centerline`
	if t.characters() > latexPage {
		packages, box = "booktabs,graphicx", `\resizebox{\linewidth}{!}`
	}
	fmt.Fprintf(w, "%% Needs \\usepackage{%s}\n\\begin{table}[!htbp]\n\\centering\n%s\\smallskip\n%s\n", packages,
		caption, t.latexSize())
	fmt.Fprintf(w, "%s{\\begin{tabular}{@{}%s@{}}\n%s%s\\bottomrule\n\\end{tabular}}\n", box, alignment, t.latexHead(),
		t.latexBody())
	fmt.Fprintf(w, "%s\\end{table}\n", t.latexNotes())
}

func (t *Table) characters() (count int) {
	for _, n := range widthsOf(t.plainLines()) {
		count += n + 1
	}
	return count
}

// latexSize returns the commands for the largest type in which the table should fit the line.
func (t *Table) latexSize() string {
	switch characters := t.characters(); {
	case characters+len(t.Columns) <= latexLine:
		return `\normalsize`
	case characters <= latexLine*6/5:
		return `\footnotesize\setlength{\tabcolsep}{3pt}`
	case characters <= latexLine*4/3:
		return `\scriptsize\setlength{\tabcolsep}{3pt}`
	case characters > latexPage && len(t.Rows) > floatRows: // a longtable cannot be scaled
		return `\tiny\setlength{\tabcolsep}{2pt}`
	}
	return `\scriptsize\setlength{\tabcolsep}{2pt}`
}

func (t *Table) latexHead() string {
	var groups, names []string
	rules := ""
	for _, span := range t.Spans() {
		groups = append(groups, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, span.Count, latexText(span.Group)))
		if span.Group != "" {
			rules += fmt.Sprintf(`\cmidrule(l){%d-%d}`, span.First+1, span.First+span.Count)
		}
	}
	for _, column := range t.Columns {
		names = append(names, latexText(column.Name))
	}
	head := "\\toprule\n"
	if groups != nil {
		head += latexRow(groups) + rules + "\n{}"
	}
	return head + latexRow(names) + "\\midrule\n"
}

func (t *Table) latexBody() string {
	var body strings.Builder
	_, rows := t.lines(latexText, latexCell)
	for _, row := range rows {
		body.WriteString(latexRow(row))
	}
	return body.String()
}

func (t *Table) latexNotes() string {
	notes := ""
	for _, note := range t.Notes {
		notes += "\\par\\smallskip\\noindent\\parbox{\\linewidth}{\\footnotesize " + latexText(note) + "}\n"
	}
	return notes
}

func latexRow(cells []string) string { return strings.Join(cells, " & ") + " \\\\\n" }
