package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/figure"
)

// formatOfFile returns the format that a file's extension suggests.
func formatOfFile(path string) string {
	formats := map[string]string{".html": "html", ".htm": "html", ".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}
	return cmp.Or(formats[strings.ToLower(filepath.Ext(path))], "text")
}

// writeFigures gives each machine a folder of its own, if there are several.
func writeFigures(command *cobra.Command, folder string, formats []string, summaries []results.Summary) error {
	if formats == nil {
		formats = figure.Formats()
	}
	count := 0
	for i, s := range summaries {
		place := folder
		if len(summaries) > 1 {
			place = filepath.Join(folder, figure.Slug(fmt.Sprintf("%d-%s", i+1, s.Name)))
		}
		for _, f := range figure.All(s) {
			for _, format := range formats {
				err := cmp.Or(command.Context().Err(), outfile.Write(filepath.Join(place, f.Name+"."+format), func(w io.Writer) error { return f.Write(w, format) }))
				if err != nil {
					return err
				}
			}
			count++
		}
	}
	if count == 0 {
		warn(command, "these cells make no figure: one needs predictions, or several runners, values of p or sizes")
		return nil
	}
	fmt.Fprintf(command.ErrOrStderr(), "Figures in %s: %d, as %s\n", folder, count, strings.Join(formats, ", "))
	return nil
}
