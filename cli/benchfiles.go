package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/report"
	"github.com/gongbench/gong/results/table"
)

// A sibling is a report that is saved beside a result file.
type sibling struct {
	extension, holds string
	write            func(io.Writer) error
	content          bytes.Buffer
}

// survivePipes turns a write to a closed pipe into an error, which would otherwise end the process and lose its files.
func survivePipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// printRun ends a benchmark: it saves the page and the full tables beside the run's file, prints the run, and says
// where they are. The files come first, so that a closed standard output cannot lose them.
func printRun(command *cobra.Command, format *formatFlag, run *results.Run) error {
	summary := results.Summarise(run)[0]
	notes, saveErr := saveSiblings(run, []*sibling{
		{extension: ".html", holds: "findings, figures and every cell, for a browser",
			write: func(w io.Writer) error { return report.WriteHTML(w, summary) }},
		{extension: ".txt", holds: "every cell, as tables",
			write: func(w io.Writer) error { return table.Write(w, table.Plain, report.Full(summary)...) }},
		{extension: ".csv", holds: "every cell, for a spreadsheet",
			write: func(w io.Writer) error { return table.Write(w, table.CSV, report.Flat(summary)) }},
	})
	printErr := view{format: format, digest: true}.print(command, summary)
	warnAbout(command, summary)
	notes = append(notes, run.Path+": the raw samples, for gong report and gong compare")
	fmt.Fprintln(command.ErrOrStderr())
	saved := table.Table{Title: "Saved:", Notes: notes}
	return errors.Join(saveErr, printErr, table.Write(command.ErrOrStderr(), table.Plain, saved))
}

// saveSiblings returns a line about each file that it has saved.
func saveSiblings(run *results.Run, siblings []*sibling) (notes []string, err error) {
	failures := make([]error, len(siblings))
	for i, s := range siblings {
		failures[i] = s.write(&s.content)
	}
	stem := stemBeside(run, siblings)
	for i, s := range siblings {
		if failures[i] == nil {
			failures[i] = outfile.WriteBytes(stem+s.extension, s.content.Bytes())
		}
		if failures[i] == nil {
			notes = append(notes, stem+s.extension+": "+s.holds)
		}
	}
	return notes, errors.Join(failures...)
}

// stemBeside names the siblings as the run's own file or, if that would change any file, with the run's start added.
func stemBeside(run *results.Run, siblings []*sibling) string {
	plain := strings.TrimSuffix(run.Path, ".jsonl")
	dated := plain + run.Header.Started.Format("-20060102-150405")
	stem := plain
	for try := 1; slices.ContainsFunc(siblings, func(s *sibling) bool { return s.wouldChange(stem) }); try++ {
		if stem = dated; try > 1 {
			stem = fmt.Sprintf("%s-%d", dated, try)
		}
	}
	return stem
}

func (s *sibling) wouldChange(stem string) bool {
	info, err := os.Lstat(stem + s.extension)
	if err != nil {
		return false
	}
	if info.Mode()&fs.ModeType != 0 || info.Size() != int64(s.content.Len()) {
		return true
	}
	existing, err := os.ReadFile(stem + s.extension)
	return err != nil || !bytes.Equal(existing, s.content.Bytes())
}
