package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/listflag"
	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models/collective"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict"
)

// predictFlags are the values of predict's flags.
type predictFlags struct {
	cells           cellFlags
	replay, classic bool
	formulas, sets  []string
	words           []float64
	from, to        int
	traces, goals   []string
	validate        []string
	library         string
	algorithms      []string

	fits    []string
	series  string
	timings formats.Columns
	fitUpTo int

	machines *machineflags.Lists

	whatIfs              []string
	best, crossover      []string
	isoefficiency        float64
	sensitivity, explain bool

	terms           bool
	rows, columns   []string
	metric, figures string
	format          *formatFlag
}

func (f *predictFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	f.registerSubjects(flags)
	f.registerFit(flags)
	f.machines = machineflags.RegisterLists(flags)
	flags.Lookup("machine-transport").Hidden = true
	f.registerQuestions(flags)
	flags.BoolVar(&f.terms, "terms", false, "show every formula term by term")
	flags.Var(listOf(&f.rows, parseAxis), "rows", "`axes` of one table's rows, such as p or machine,g")
	flags.Var(listOf(&f.columns, parseAxis), "columns", "`axes` of its columns (default: the others that were swept)")
	flags.StringVar(&f.metric, "metric", "", "`value` in its cells: "+strings.Join(predictMetrics, ", "))
	flags.StringVar(&f.figures, "figures", "", "save figures of whatever was swept in this `folder`")
	f.format = addFormatFlag(command, "html")

	completeMachineFlags(command)
	completeFlag(command, "runner", runners.Names()...)
	completeFlag(command, "best", "p", "grid")
	completeFlag(command, "crossover", "n", "p")
	completeFlag(command, "metric", predictMetrics...)
	completeFlag(command, "mpi-library", collective.Libraries()...)
}

func (f *predictFlags) registerSubjects(flags *pflag.FlagSet) {
	f.cells.register(flags, "kernel", "variant", "runner", "p", "n", "grid", "block", "batch", "seed", "transport")
	flags.Lookup("runner").Usage = "whose formulas: `runners` (default: bsp for the bsp model, else mpascal)"
	flags.Lookup("transport").Usage = "whose parameters to take from a probe's file: a `transport`"
	flags.BoolVar(&f.replay, "replay", false, "run the programs in virtual time instead of using their formulas")
	flags.BoolVar(&f.classic, "classic", false, "use only a probed machine's textbook r, g and l")
	flags.StringArrayVar(&f.formulas, "formula", nil,
		"price a `formula` such as 'dot=2*n/p + (p-1)*g + l'; may be repeated")
	flags.StringArrayVar(&f.sets, "set", nil, "give a formula's variable its values, as `NAME=LIST`")
	flags.Var(listOf(&f.words, parseWords), "words", "price one message of so many 8-byte `words` (default 1)")
	flags.IntVar(&f.from, "from", 0, "the message's source, a `rank`")
	flags.IntVar(&f.to, "to", 1, "the message's destination, a `rank`")
	flags.StringArrayVar(&f.traces, "trace", nil, "price a `trace` saved by gong record or by --trace; may be repeated")
	flags.StringArrayVar(&f.goals, "goal", nil, "price a GOAL schedule's `file`; may be repeated")
	flags.StringArrayVar(&f.validate, "validate", nil,
		"set predictions beside the times in an OSU, IMB or NetPIPE `file`")
	flags.StringVar(&f.library, "mpi-library", "",
		"the `library` whose rules choose collectives' algorithms: "+strings.Join(collective.Libraries(), ", "))
	flags.Var(listOf(&f.algorithms, parseName), "algorithm",
		"`algorithms` in place of its choice, as in allreduce=ring")
}

func (f *predictFlags) registerFit(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.fits, "fit", nil,
		"fit a `file` of timings or of latencies, or extrapolate recordings at several p")
	flags.Var(positiveCount{&f.fitUpTo}, "fit-up-to", "fit the rows up to this `p`, and test on the larger ones")
	flags.StringVar(&f.series, "series", "", "the `name` of the timings to fit, where a file has several, "+
		"as in threads=2")
	flags.StringVar(&f.timings.P, "p-column", "", "`heading` of the timings' ranks")
	flags.StringVar(&f.timings.N, "n-column", "", "`heading` of the timings' sizes")
	flags.StringVar(&f.timings.Time, "time-column", "", "`heading` of the timings' times")
	flags.StringVar(&f.timings.Unit, "unit", "", "`unit` of the timings: ns, us, ms, s, min or h")
}

func (f *predictFlags) registerQuestions(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.whatIfs, "what-if", nil,
		"also price a changed machine: `factors` such as latency=0.5,bandwidth=2,compute=2; may be repeated")
	flags.BoolVar(&f.sensitivity, "sensitivity", false, "rank the machine's parameters, and find the latency tolerated")
	flags.BoolVar(&f.explain, "explain", false,
		"show a formula's terms with their numbers, or a replay's critical path")
	flags.Var(listOf(&f.best, parseName), "best", "find the fastest `p,grid` or either; one --p is the largest to try")
	flags.Var(listOf(&f.crossover, parseName), "crossover", "find where variants or formulas cross, in `n,p` or either")
	flags.Float64Var(&f.isoefficiency, "isoefficiency", 0, "find the n at which each p reaches this `efficiency`")
}

// A positiveCount is a flag with one count, which is 0 if it is absent.
type positiveCount struct{ value *int }

func (c positiveCount) Type() string   { return "count" }
func (c positiveCount) String() string { return strconv.Itoa(*c.value) }

func (c positiveCount) Set(text string) (err error) {
	*c.value, err = parseCount(text)
	return err
}

func parseWords(text string) (float64, error) {
	if text == "0" {
		return 0, nil
	}
	words, err := parseCount(text)
	return float64(words), err
}

// parseAxis keeps the letter case, since a variable's matters.
func parseAxis(text string) (string, error) {
	_, err := parseName(text)
	return text, err
}

// parseVariables reads the values of --set, in which an item with no name belongs to the name before it.
func parseVariables(sets []string) (variables []predict.Variable, err error) {
	for _, set := range sets {
		at := -1
		for item := range strings.SplitSeq(set, ",") {
			if name, values, named := strings.Cut(item, "="); named {
				name, item = strings.TrimSpace(name), values
				if at = slices.IndexFunc(variables, func(v predict.Variable) bool { return v.Name == name }); at < 0 {
					at, variables = len(variables), append(variables, predict.Variable{Name: name})
				}
			}
			if at < 0 {
				return nil, usage.Errorf("--set %s is not NAME=LIST, such as k=1,2,4", excerpt.Quote(set))
			}
			if err := listflag.Of(&variables[at].Values, listflag.Number).Set(item); err != nil {
				return nil, usage.Errorf("--set %s: %w", excerpt.Of(variables[at].Name), err)
			}
		}
	}
	return variables, nil
}
