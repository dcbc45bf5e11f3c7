package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/languages/mpascal"
)

func (a *app) mpascalCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "mpascal",
		Short: "Run or check a Multi-Pascal program",
		// Without a RunE, cobra would take a mistyped subcommand for a request for help.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(mpascalRunCommand(), mpascalCheckCommand())
	return command
}

func mpascalCheckCommand() *cobra.Command {
	var f sourceFlags
	command := &cobra.Command{
		Use: "check FILE", Short: "List a program's compile errors, without running it", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			source, err := f.source(command, args)
			if err != nil {
				return err
			}
			program, err := mpascal.Compile(source)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "%s: no errors (%s, %s)\n",
				source.Name, strings.ToUpper(string(program.Topology)), processorCount(program.Processors))
			return err
		},
	}
	f.registerSet(command)
	return command
}

func processorCount(p int) string {
	if p == 1 {
		return "1 processor"
	}
	return fmt.Sprintf("%d processors", p)
}
