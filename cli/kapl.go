package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results/table"
	"github.com/gongbench/gong/runners/ng"
)

func (a *app) kaplCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "kapl",
		Short: "Run, analyse or disassemble a Kap²l program",
		// Without a RunE, cobra would take a mistyped subcommand for a request for help.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(kaplRunCommand(), kaplCheckCommand(), kaplGCodeCommand())
	return command
}

// A kaplSource is all that is needed to compile a program. It travels to every rank.
type kaplSource struct {
	Name                      string
	Text                      []byte
	Inputs                    []kaplInput
	Sequential, ForceParallel bool

	inputFiles []string
}

// newKaplCommand returns a command that compiles its one argument, shows the warnings, and then runs.
func newKaplCommand(use, short string, run func(*cobra.Command, kaplSource, *ng.Program) error) *cobra.Command {
	var source kaplSource
	var inputs []string
	command := &cobra.Command{
		Use: use + " FILE", Short: short, Long: short +
			". A FILE of - is the standard input.", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if source.Sequential && source.ForceParallel {
				return usage.Errorf("--sequential and --force-parallel contradict each other: give one")
			}
			if err := source.read(args[0], command.InOrStdin()); err != nil {
				return usage.Errorf("%w", err)
			}
			if err := source.readInputs(inputs, command.InOrStdin(), args[0] == "-"); err != nil {
				return err
			}
			program, err := source.compile()
			if err != nil {
				return err
			}
			if unused := program.UnusedInputs(); len(unused) > 0 {
				return usage.Errorf("--input %s applies to nothing: the program does not use it, "+
					"or defines the name anew", unused[0])
			}
			// Unlike other warnings, these keep their lines: they show the source.
			for _, warning := range program.Warnings() {
				fmt.Fprintf(command.ErrOrStderr(), "warning: %s\n", warning)
			}
			return run(command, source, program)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&inputs, "input", nil, "a named input, as `NAME=VALUES`: n=10 is a constant stream; "+
		"xs=3,1,2 and x=3, are finite ones; xs=@FILE reads a finite one from a file, and xs=@- from standard input")
	flags.BoolVar(&source.Sequential, "sequential", false, "ignore every ||")
	flags.BoolVar(&source.ForceParallel, "force-parallel", false,
		"obey every ||, even where that may change the result")
	return command
}

func (s *kaplSource) read(name string, in io.Reader) (err error) {
	if s.Name = "standard input"; name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // It is only read.
		s.Name, in = name, file
	}
	s.Text, err = io.ReadAll(io.LimitReader(in, ng.MaxSourceBytes+1))
	return err
}

func (s kaplSource) compile() (*ng.Program, error) {
	var options ng.Options
	switch {
	case s.Sequential:
		options.Mode = ng.Sequential
	case s.ForceParallel:
		options.Mode = ng.ForceParallel
	}
	for _, given := range s.Inputs {
		input, err := given.parse()
		if err != nil {
			return nil, err
		}
		options.Inputs = append(options.Inputs, input)
	}
	return ng.Compile(s.Name, s.Text, options)
}

func kaplGCodeCommand() *cobra.Command {
	return newKaplCommand("gcode", "Print a program's G-code",
		func(command *cobra.Command, _ kaplSource, program *ng.Program) error {
			_, err := io.WriteString(command.OutOrStdout(), program.GCode())
			return err
		})
}

func kaplCheckCommand() *cobra.Command {
	var format *formatFlag
	command := newKaplCommand("check", "Check a program's types, and say which of its || are safe",
		func(command *cobra.Command, source kaplSource, program *ng.Program) error {
			analysis := struct {
				Type        string          `json:"type"`
				Annotations []ng.Annotation `json:"annotations"`
			}{program.Type().String(), program.Annotations()}
			t := table.Table{Title: fmt.Sprintf("%s: a stream of %s", source.Name, analysis.Type)}
			if len(analysis.Annotations) > 0 {
				t.Columns = append(table.Left("place", "annotation", "read", "evaluated by"),
					table.Right("consumers")...)
			}
			for _, a := range analysis.Annotations {
				read, by := "in order", "its own process"
				if !a.Safe {
					read = "with gaps"
				} else if a.Consumers == 0 {
					read = "never"
				}
				if !a.Spawned {
					by = "the caller"
				}
				t.Add(table.Text(fmt.Sprintf("%d:%d", a.Line, a.Column)), table.Text(a.Name), table.Text(read),
					table.Text(by), table.Count(a.Consumers))
			}
			return printAs(command, format, analysis, t)
		})
	format = addFormatFlag(command)
	return command
}
