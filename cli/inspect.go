package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/trace"
	"github.com/gongbench/gong/record"
	"github.com/gongbench/gong/results/figure"
)

const oneTrace = "name one trace: a folder from gong record, or a file from gong run --trace"

type inspectOptions struct {
	format        *formatFlag
	figures       string
	figureFormats []string
}

func (a *app) inspectCommand() *cobra.Command {
	var o inspectOptions
	command := &cobra.Command{
		Use:   "inspect TRACE",
		Short: "Summarise a recording or a trace: calls, messages, load balance and efficiencies",
		Long: "Summarise a recording from gong record, or a trace from --trace: its calls by function and by\n" +
			"call site, its messages by size and by pair of ranks, each rank's work, and POP's efficiencies.\n" +
			"Tables show the largest entries of long lists; JSON has them all.",
		Example: "  gong inspect run.trace\n" +
			"  gong inspect run.trace --format json --figures figures",
		Args: resultFiles(1, 1, oneTrace),
		RunE: o.run,
	}
	o.format = addFormatFlag(command)
	command.Flags().StringVar(&o.figures, "figures", "", "draw the matrix, the sizes and the work into this `folder`")
	command.Flags().Var(listOf(&o.figureFormats, parseName), "figure-format",
		"`formats` of the figures (default svg,pdf,png)")
	completeFlag(command, "figure-format", figure.Formats()...)
	return command
}

func (o *inspectOptions) run(command *cobra.Command, args []string) error {
	if o.figureFormats != nil && o.figures == "" {
		return usage.Errorf("--figure-format applies only with --figures")
	}
	summary, err := summariseTrace(command.Context(), args[0])
	if err != nil {
		return err
	}
	warn(command, summary.Warnings...)
	if o.figures != "" {
		if err := saveFigures(command, o.figures, o.figureFormats, figure.OfTrace(summary)); err != nil {
			return err
		}
	}
	return printAs(command, o.format, summary, inspection(summary).tables()...)
}

func summariseTrace(ctx context.Context, path string) (record.Summary, error) {
	if record.IsRecording(path) {
		recording, err := record.Open(ctx, path)
		if err != nil {
			return record.Summary{}, err
		}
		return recording.Summarise(ctx)
	}
	recorded, err := readInput(path, trace.Read)
	if err != nil {
		return record.Summary{}, err
	}
	return record.SummariseTrace(ctx, recorded)
}
