package cli

import (
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/figure"
	"github.com/gongbench/gong/results/report"
	"github.com/gongbench/gong/results/table"
)

// A view is how results are to be shown.
type view struct {
	format *formatFlag
	pivot  report.Pivot
	digest bool
}

type reportOptions struct {
	view
	filter        cellFilter
	out, figures  string
	figureFormats []string
}

func (a *app) reportCommand() *cobra.Command {
	var o reportOptions
	command := &cobra.Command{
		Use:   "report FILE...",
		Short: "Show saved results as tables, figures or a web page",
		Long: "Show the results that gong bench saved. Files from one machine are pooled, and different\n" +
			"machines stay apart. The cell flags filter.\n" +
			"--rows, --columns and --metric shape a table with one figure for each cell.",
		Example: "  gong report run.jsonl --kernel lu --transport tcp\n" +
			"  gong report run.jsonl --rows kernel,variant --columns runner --p 2 --format latex\n" +
			"  gong report run.jsonl --out run.html --figures figures",
		Args:              resultFiles(1, -1, "name at least one result file, as gong bench saved it"),
		ValidArgsFunction: cobra.FixedCompletions([]string{"jsonl"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              o.run,
	}
	o.format = addFormatFlag(command, "html", "gobench")
	o.filter.register(command)
	flags := command.Flags()
	flags.Var(listOf(&o.pivot.Rows, parseName), "rows", "`settings` that head the rows, such as kernel,variant")
	flags.Var(listOf(&o.pivot.Columns, parseName), "columns", "`settings` that head the columns, such as transport,runner")
	flags.StringVar(&o.pivot.Metric, "metric", "",
		"the `figure` in such a table: "+strings.Join(report.Metrics(), ", ")+" (default time)")
	flags.StringVar(&o.pivot.Prediction, "prediction", "",
		"the `prediction` for --metric predicted or error (default forecast, or replay without one)")
	flags.BoolVar(&o.digest, "digest", false, "show the digest that gong bench prints, instead of every cell")
	flags.StringVar(&o.out, "out", "", "write to this `file`, whose extension sets the default format")
	flags.StringVar(&o.figures, "figures", "", "write the figures into this `folder`")
	flags.Var(listOf(&o.figureFormats, parseName), "figure-format", "`formats` of the figures (default svg,pdf,png)")
	completeFlag(command, "rows", results.Settings()...)
	completeFlag(command, "columns", results.Settings()...)
	completeFlag(command, "metric", report.Metrics()...)
	completeFlag(command, "prediction", results.Predictions()...)
	completeFlag(command, "figure-format", figure.Formats()...)
	return command
}

// resultFiles accepts from least to most arguments; a negative most means any number.
func resultFiles(least, most int, remedy string) cobra.PositionalArgs {
	return func(_ *cobra.Command, paths []string) error {
		if len(paths) < least || most >= 0 && len(paths) > most {
			return usage.Errorf("%s", remedy)
		}
		return nil
	}
}

func (o *reportOptions) run(command *cobra.Command, paths []string) error {
	if !command.Flags().Changed("format") {
		o.format.name = formatOfFile(o.out)
	}
	if err := o.check(); err != nil {
		return err
	}
	summaries, err := readResults(paths...)
	if err != nil {
		return err
	}
	if err := o.filter.apply(summaries); err != nil {
		return err
	}
	warnAbout(command, summaries...)
	summaries = slices.DeleteFunc(summaries, func(s results.Summary) bool { return len(s.Cells) == 0 && s.LeftOut > 0 })
	if o.figures != "" {
		if err := writeFigures(command, o.figures, o.figureFormats, summaries); err != nil {
			return err
		}
	}
	if o.out == "" {
		return o.print(command, summaries...)
	}
	return outfile.Write(o.out, func(w io.Writer) error {
		command.SetOut(w)
		return o.print(command, summaries...)
	})
}

func (o *reportOptions) check() error {
	o.pivot.Metric = strings.Replace(strings.ToLower(o.pivot.Metric), "speedup", "speed-up", 1)
	o.pivot.Prediction = strings.ToLower(o.pivot.Prediction)
	tabular := !slices.Contains([]string{"json", "html", "gobench"}, o.format.name)
	switch {
	case o.pivots() && o.digest:
		return usage.Errorf("--digest has a shape of its own: leave out --rows, --columns and --metric")
	case o.pivots() && !tabular:
		return usage.Errorf("--rows, --columns and --metric do not apply to %s: they shape text, csv, markdown "+
			"and latex",
			o.format)
	case o.digest && (!tabular || o.format.name == "csv"):
		return usage.Errorf("--digest does not apply to %s, which has every cell", o.format)
	case o.figureFormats != nil && o.figures == "":
		return usage.Errorf("--figure-format applies only with --figures")
	}
	for _, format := range o.figureFormats {
		if !slices.Contains(figure.Formats(), format) {
			return usage.Errorf("figures have no format %q: choose from %s", format, strings.Join(figure.Formats(), ", "))
		}
	}
	return o.pivot.Check()
}

func (v view) pivots() bool {
	return v.pivot.Rows != nil || v.pivot.Columns != nil || v.pivot.Metric != ""
}

func (v view) print(command *cobra.Command, summaries ...results.Summary) error {
	var tables []table.Table
	switch {
	case v.format.name == "html":
		return report.WriteHTML(command.OutOrStdout(), summaries...)
	case v.format.name == "gobench":
		return report.WriteGoBench(command.OutOrStdout(), summaries...)
	case v.format.name == "json":
		return report.WriteJSON(command.OutOrStdout(), summaries...)
	case v.format.name == "csv" && !v.pivots():
		return table.Write(command.OutOrStdout(), table.CSV, report.Flat(summaries...))
	}
	for _, s := range summaries {
		switch {
		case v.pivots():
			tables = append(tables, v.pivot.Table(s))
		case v.digest:
			tables = append(tables, report.Digest(s)...)
		default:
			tables = append(tables, report.Full(s)...)
		}
	}
	return printTables(command, v.format, tables...)
}

// readResults spends some time to save memory if the files are large.
func readResults(paths ...string) ([]results.Summary, error) {
	const large, gcPercent = 16 << 20, 20
	var size int64
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil { // The reader reports any error.
			size += info.Size()
		}
	}
	if size > large {
		debug.SetGCPercent(gcPercent)
	}
	return results.SummariseFiles(paths...)
}

func warnAbout(command *cobra.Command, summaries ...results.Summary) {
	for _, s := range summaries {
		warn(command, s.Warnings...)
		for _, weakness := range s.Weaknesses() {
			if len(summaries) > 1 {
				weakness = s.Name + ": " + weakness
			}
			warn(command, weakness)
		}
	}
}
