package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/models/trace"
	"github.com/gongbench/gong/record"
)

const oneTrace = "name one trace: a folder from gong record, or a file from gong run --trace"

type inspectOptions struct {
	format *formatFlag
}

func (a *app) inspectCommand() *cobra.Command {
	var o inspectOptions
	command := &cobra.Command{
		Use:   "inspect TRACE",
		Short: "Summarise a recording or a trace: calls, messages, load balance and efficiencies",
		Long: "Summarise a recording from gong record, or a trace from --trace: its calls by function and by call site, its\n" +
			"messages by size and by pair of ranks, each rank's work, and the efficiencies of the POP methodology.\n" +
			"Tables show the largest entries of long lists; JSON has them all.",
		Example: "  gong inspect run.trace\n" +
			"  gong inspect run.trace --format json",
		Args: resultFiles(1, 1, oneTrace),
		RunE: o.run,
	}
	o.format = addFormatFlag(command)
	return command
}

func (o *inspectOptions) run(command *cobra.Command, args []string) error {
	summary, err := summariseTrace(command.Context(), args[0])
	if err != nil {
		return err
	}
	warn(command, summary.Warnings...)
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
