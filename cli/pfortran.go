package cli

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/pfortran"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/results/table"
)

func (a *app) pfortranCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "pfortran",
		Short: "Run or check a PFortran program, or translate it to Fortran with MPI",
		// Without a RunE, cobra would take a mistyped subcommand for a request for help.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(pfortranRunCommand(), pfortranCheckCommand(), pfortranTranslateCommand())
	return command
}

// pfortranFlags are those of every command that compiles a program.
type pfortranFlags struct {
	sourceFlags
	form string
}

var pfortranForms = []pfortran.Form{pfortran.Auto, pfortran.Fixed, pfortran.Free}

// command returns one that compiles its argument, and then does something with the program.
func (f *pfortranFlags) command(
	use, short string, do func(*cobra.Command, languages.Source, *pfortran.Program) error,
) *cobra.Command {
	command := &cobra.Command{
		Use: use + " FILE", Short: short,
		RunE: func(command *cobra.Command, args []string) error {
			if f.form = strings.ToLower(f.form); !slices.Contains(pfortranForms, pfortran.Form(f.form)) {
				return usage.Errorf("--form %s is none of %s", excerpt.Of(f.form), joinNames(pfortranForms))
			}
			source, err := f.source(command, args)
			if err != nil {
				return err
			}
			program, err := pfortran.Compile(source, pfortran.Form(f.form))
			if err != nil {
				return err
			}
			return do(command, source, program)
		},
	}
	command.Flags().StringVar(&f.form, "form", string(pfortran.Auto), "source `form`: "+joinNames(pfortranForms))
	completeFlag(command, "form", strings.Split(joinNames(pfortranForms), ", ")...)
	return command
}

func pfortranCheckCommand() *cobra.Command {
	var format *formatFlag
	f := new(pfortranFlags)
	command := f.command("check", "Check a program, and say which of its routines communicate",
		func(command *cobra.Command, source languages.Source, program *pfortran.Program) error {
			summary := struct {
				Units []pfortran.Unit `json:"units"`
			}{program.Units()}
			t := table.Table{
				Title:   source.Name + " has no errors",
				Columns: slices.Concat(table.Left("unit"), table.Right("line"), table.Left("communicates")),
			}
			for _, unit := range summary.Units {
				communicates := map[bool]string{false: "no", true: "yes"}[unit.Communicates]
				t.Add(table.Text(cmp.Or(unit.Name, "main program")), table.Count(unit.Line), table.Text(communicates))
			}
			return printAs(command, format, summary, t)
		})
	f.registerSet(command)
	format = addFormatFlag(command)
	return command
}

func pfortranTranslateCommand() *cobra.Command {
	f := new(pfortranFlags)
	command := f.command("translate", "Print a program as one file of Fortran with MPI, for mpif90",
		func(command *cobra.Command, _ languages.Source, program *pfortran.Program) error {
			_, err := io.WriteString(command.OutOrStdout(), program.Translate())
			return err
		})
	f.registerSet(command)
	return command
}
