package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/figure"
	"github.com/gongbench/gong/results/report"
	"github.com/gongbench/gong/results/table"
)

// printRun ends a benchmark: it prints the run, saves the page and the full tables beside its file, and says where.
func printRun(command *cobra.Command, format *formatFlag, run *results.Run) error {
	summary := results.Summarise(run)[0]
	if err := (view{format: format, digest: true}).print(command, summary); err != nil {
		return err
	}
	warnAbout(command, summary)
	stem := stemBeside(run, ".html", ".txt", ".csv")
	saved := table.Table{Title: "Saved:"}
	var failures []error
	for _, file := range []struct {
		path, holds string
		write       func(io.Writer) error
	}{
		{stem + ".html", "findings, figures and every cell, for a browser", func(w io.Writer) error { return report.WriteHTML(w, summary) }},
		{stem + ".txt", "every cell, as tables", func(w io.Writer) error { return table.Write(w, table.Plain, report.Full(summary)...) }},
		{stem + ".csv", "every cell, for a spreadsheet", func(w io.Writer) error { return table.Write(w, table.CSV, report.Flat(summary)) }},
	} {
		if err := outfile.Write(file.path, file.write); err != nil {
			failures = append(failures, err)
			continue
		}
		saved.Notes = append(saved.Notes, file.path+": "+file.holds)
	}
	saved.Notes = append(saved.Notes, run.Path+": the raw samples, for gong report and gong compare")
	fmt.Fprintln(command.ErrOrStderr())
	return errors.Join(append(failures, table.Write(command.ErrOrStderr(), table.Plain, saved))...)
}

// stemBeside names the files that go with a run: as its own file, or with its start added if that would replace an older one.
func stemBeside(run *results.Run, extensions ...string) string {
	stem := strings.TrimSuffix(run.Path, ".jsonl")
	for _, extension := range extensions {
		// A file's time comes from a coarser clock.
		if info, err := os.Stat(stem + extension); err == nil && info.ModTime().Add(time.Second).Before(run.Header.Started) {
			return stem + run.Header.Started.Format("-20060102-150405")
		}
	}
	return stem
}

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
