package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results/table"
)

// A formatFlag is --format.
type formatFlag struct {
	name    string
	choices []string
}

// addFormatFlag gives the command --format, with any formats of its own after the five that all commands have.
func addFormatFlag(command *cobra.Command, extra ...string) *formatFlag {
	f := &formatFlag{name: "text", choices: append([]string{"text", "json", "csv", "markdown", "latex"}, extra...)}
	command.Flags().Var(f, "format", "`format` of the output: "+strings.Join(f.choices, ", "))
	completeFlag(command, "format", f.choices...)
	return f
}

// completeFlag has the shell offer the choices for one of the command's flags.
func completeFlag(command *cobra.Command, flag string, choices ...string) {
	// It fails only for a flag that the command lacks, or that has its choices already.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func (f *formatFlag) Type() string   { return "format" }
func (f *formatFlag) String() string { return f.name }

func (f *formatFlag) Set(name string) error {
	if !slices.Contains(f.choices, strings.ToLower(name)) {
		return usage.Errorf("choose from %s", strings.Join(f.choices, ", "))
	}
	f.name = strings.ToLower(name)
	return nil
}

// printAs writes the command's output: the value if the format is JSON, and otherwise the tables.
func printAs[T any](command *cobra.Command, format *formatFlag, value T, tables ...table.Table) error {
	if format.name == "json" {
		return writeJSON(command.OutOrStdout(), value)
	}
	return printTables(command, format, tables...)
}

// printTables sends the notes to standard error in CSV, which has no place for them.
func printTables(command *cobra.Command, format *formatFlag, tables ...table.Table) error {
	if format.name == "csv" {
		for _, t := range tables {
			for _, note := range t.Notes {
				fmt.Fprintln(command.ErrOrStderr(), table.OneLine(note))
			}
		}
		tables = slices.DeleteFunc(slices.Clone(tables), func(t table.Table) bool { return len(t.Columns) == 0 })
	}
	return table.Write(command.OutOrStdout(), table.Format(format.name), tables...)
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// warn writes each warning as a line on standard error.
func warn(command *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintf(command.ErrOrStderr(), "warning: %s\n", table.OneLine(warning))
	}
}
