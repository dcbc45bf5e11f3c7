package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results/table"
)

// A listing is the output of list.
type listing struct {
	Kernels  []listedKernel   `json:"kernels"`
	Machines []models.Machine `json:"machines"`
	runners  []string
}

type listedKernel struct {
	Name     string          `json:"kernel"`
	Summary  string          `json:"summary"`
	N        int             `json:"n"`
	Settings []string        `json:"settings"`
	Variants []listedVariant `json:"variants"`
}

type listedVariant struct {
	Name    string   `json:"variant"`
	Runners []string `json:"runners"`
	// Gaps says why each other runner lacks the variant.
	Gaps map[string]string `json:"gaps"`
}

func (a *app) listCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "list", Short: "Show the kernels, variants and runners, and the preset machines", Args: cobra.NoArgs,
	}
	format := addFormatFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		l := listing{Machines: models.Presets(), runners: runners.Names(a.kernels...)}
		for _, kernel := range a.kernels {
			l.Kernels = append(l.Kernels, listKernel(kernel, l.runners))
		}
		return printAs(command, format, l, l.tables()...)
	}
	return command
}

func listKernel(kernel kernels.Kernel, allRunners []string) listedKernel {
	listed := listedKernel{Name: kernel.Name, Summary: kernel.Summary, N: kernel.Sizes.Default,
		Settings: append([]string{}, kernel.Settings...)}
	for _, variant := range kernel.NamedVariants() {
		v := listedVariant{Name: variant, Runners: []string{}, Gaps: map[string]string{}}
		for _, runner := range allRunners {
			if program, err := kernel.Program(runner); err == nil && program.Offers(variant) {
				v.Runners = append(v.Runners, runner)
			} else {
				v.Gaps[runner] = cmp.Or(program.Gap, "the kernel has no program for it")
			}
		}
		listed.Variants = append(listed.Variants, v)
	}
	return listed
}

func (l listing) tables() []table.Table {
	// Notes wrap to the terminal, as cells do not.
	problems := table.Table{Title: "Kernels"}
	variants := table.Table{Title: "Variants, each kernel's default first",
		Columns: slices.Concat(table.Left("kernel", "variant"), table.Left(l.runners...), table.Right("default n"))}
	for _, kernel := range l.Kernels {
		problems.Notes = append(problems.Notes, kernel.Name+": "+cmp.Or(kernel.Summary, "no summary"))
		for _, v := range kernel.Variants {
			row := []table.Cell{table.Text(kernel.Name), table.Text(v.Name)}
			for _, runner := range l.runners {
				offered := "yes"
				if gap, missing := v.Gaps[runner]; missing {
					offered, variants.Notes = "no", append(variants.Notes,
						fmt.Sprintf("No %s %s on %s: %s.", v.Name, kernel.Name, runner, gap))
				}
				row = append(row, table.Text(offered))
			}
			variants.Add(append(row, table.Count(kernel.N))...)
		}
	}
	presets := table.Table{Title: "Preset machines, for --machine"}
	for _, m := range l.Machines {
		presets.Notes = append(presets.Notes, m.Name+": "+machineflags.DescribePreset(m))
	}
	return []table.Table{problems, variants, presets}
}
