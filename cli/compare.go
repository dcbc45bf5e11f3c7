package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/report"
)

type compareOptions struct {
	format    *formatFlag
	filter    cellFilter
	threshold string
	alpha     float64
}

func (a *app) compareCommand() *cobra.Command {
	var o compareOptions
	command := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Say which cells changed between two runs or two machines",
		Long: "Test each cell of two result files for a change in its time. The exit status is 3 if one is significantly\n" +
			"slower by more than the threshold, or has begun to fail. The cell flags filter.",
		Example:           "  gong compare before.jsonl after.jsonl --threshold 15%",
		Args:              resultFiles(2, 2, "name two result files: the old one, then the new one"),
		ValidArgsFunction: cobra.FixedCompletions([]string{"jsonl"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              o.run,
	}
	o.format = addFormatFlag(command)
	o.filter.register(command)
	command.Flags().StringVar(&o.threshold, "threshold", "10%", "the largest `slowdown` that is no regression")
	command.Flags().Float64Var(&o.alpha, "alpha", results.Alpha, "the `level` of each cell's significance test")
	return command
}

func (o *compareOptions) run(command *cobra.Command, paths []string) error {
	threshold, err := parseThreshold(o.threshold)
	if err != nil {
		return err
	}
	if !(o.alpha > 0 && o.alpha < 1) {
		return usage.Errorf("--alpha is %g: it must lie between 0 and 1", o.alpha)
	}
	var sides []results.Summary
	for _, path := range paths {
		summaries, err := readResults(path)
		if err != nil {
			return err
		}
		warn(command, summaries[0].Warnings...)
		sides = append(sides, summaries[0])
	}
	if err := o.filter.apply(sides); err != nil {
		return err
	}
	c := report.Comparison{Old: sides[0], New: sides[1], Alpha: o.alpha, Threshold: threshold,
		Cells: results.Compare(sides[0], sides[1], o.alpha, threshold)}
	if err := checkShared(c, paths); err != nil {
		return err
	}
	if o.format.name == "csv" {
		err = printTables(command, o.format, c.Flat())
	} else {
		err = printAs(command, o.format, c, c.Tables()...)
	}
	if err != nil {
		return err
	}
	return judge(command, c.Cells)
}

// checkShared refuses runs of which nothing can be said, so that a gate does not pass on them.
func checkShared(c report.Comparison, paths []string) error {
	compared := func(d results.Difference) bool { return d.Old != nil && d.New != nil || d.Regression }
	if slices.ContainsFunc(c.Cells, compared) {
		return nil
	}
	holds := func(s results.Summary) string {
		if i := slices.IndexFunc(s.Cells, func(r results.Result) bool { return r.Median != nil }); i >= 0 {
			return fmt.Sprintf("has cells such as (%v)", s.Cells[i].Cell)
		}
		return "has no samples"
	}
	return usage.Errorf("the files share no cell with a time: %s %s, and %s %s; run gong bench with the same "+
		"cell flags "+
		"each time", paths[0], holds(c.Old), paths[1], holds(c.New))
}

// judge returns the error for any regression, and warns where the comparison could not have found one.
func judge(command *cobra.Command, cells []results.Difference) error {
	var needs []int
	for _, d := range cells {
		if d.SamplesNeeded > 0 {
			needs = append(needs, d.SamplesNeeded)
		}
	}
	if needs != nil {
		warn(command,
			fmt.Sprintf("cannot tell whether %d of %d cells changed: their samples are too few for their noise; "+
				"about --samples %d in each run would tell", len(needs), len(cells), slices.Max(needs)))
	}
	regressions := slices.DeleteFunc(slices.Clone(cells), func(d results.Difference) bool { return !d.Regression })
	if len(regressions) == 0 {
		return nil
	}
	return fmt.Errorf("%w in %d of %d cells, first in %v", errRegression, len(regressions), len(cells),
		regressions[0].Cell)
}

// parseThreshold reads a percentage as a fraction.
func parseThreshold(text string) (float64, error) {
	number, marked := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	switch {
	case err != nil || math.IsNaN(percent) || percent < 0 || math.IsInf(percent, 0):
		return 0, usage.Errorf("--threshold %q is not a percentage from 0 up, such as 10%%", text)
	case !marked && percent > 0 && percent < 1:
		return 0, usage.Errorf("--threshold %s could mean %.4g%% or %s%%: write it with the %% sign", text, 100*percent, text)
	}
	return percent / 100, nil
}
