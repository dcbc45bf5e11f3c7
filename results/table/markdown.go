package table

import (
	"bufio"
	"fmt"
	"regexp"
	"strings"

	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

var (
	markdownEscaper = strings.NewReplacer(
		`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`, "#", `\#`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;")
	// markdownOpener matches what would make a paragraph a list or a rule.
	markdownOpener = regexp.MustCompile(`^(\d*)([-+=.)])(\D|$)`)
)

func markdownText(text string) string {
	return markdownEscaper.Replace(strings.TrimSpace(OneLine(text)))
}

func (t *Table) markdown(w *bufio.Writer) {
	var blocks []string
	if t.Title != "" {
		blocks = append(blocks, "**"+markdownText(t.Title)+"**")
	}
	if len(t.Columns) > 0 {
		blocks = append(blocks, t.markdownRows())
	}
	for _, note := range t.Notes {
		blocks = append(blocks, markdownOpener.ReplaceAllString(markdownText(note), `$1\$2$3`))
	}
	fmt.Fprintln(w, strings.Join(blocks, "\n\n"))
}

func (t *Table) markdownRows() string {
	headings, rows := t.lines(markdownText, func(c Cell) string {
		if c.Strong {
			return "**" + markdownText(c.Text) + "**"
		}
		return markdownText(c.Text)
	})
	return strings.TrimSuffix(t.render(renderer.NewMarkdown(), tw.PaddingDefault, nil, headings, rows), "\n")
}
