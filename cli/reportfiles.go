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
	formats := map[string]string{
		".html": "html", ".htm": "html", ".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex",
	}
	return cmp.Or(formats[strings.ToLower(filepath.Ext(path))], "text")
}

// writeFigures gives each machine a folder of its own, if there are several.
func writeFigures(command *cobra.Command, folder string, formats []string, summaries []results.Summary) error {
	for i, s := range summaries {
		place, figures := folder, figure.All(s)
		if len(summaries) > 1 {
			place = filepath.Join(folder, figure.Slug(fmt.Sprintf("%d-%s", i+1, s.Name)))
		}
		if len(figures) == 0 {
			warn(command, "the cells of "+s.Name+" make no figure: one needs predictions, or several runners, "+
				"values of p, sizes, delays or topologies")
		}
		if err := saveFigures(command, place, formats, figures); err != nil {
			return err
		}
	}
	return nil
}

// saveFigures writes each figure in each of the formats, or in all formats if none is named, and says so.
func saveFigures(command *cobra.Command, folder string, formats []string, figures []figure.Figure) error {
	if formats == nil {
		formats = figure.Formats()
	}
	for _, f := range figures {
		for _, format := range formats {
			write := func(w io.Writer) error { return f.Write(w, format) }
			err := outfile.Write(filepath.Join(folder, f.Name+"."+format), write)
			if err = cmp.Or(command.Context().Err(), err); err != nil {
				return err
			}
		}
	}
	if len(figures) > 0 {
		fmt.Fprintf(command.ErrOrStderr(), "Figures in %s: %d, as %s\n", folder, len(figures),
			strings.Join(formats, ", "))
	}
	return nil
}
