package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/internal/version"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
	"github.com/gongbench/gong/transport/launch"
)

// Predict runs the predict command alone on the kernels, and exits.
func Predict(list ...kernels.Kernel) {
	command := newApp(list).predictCommand()
	command.Version = version.String()
	launch.Exit(execute(command))
}

// A predictor is one use of predict: its flags, and the output that it gathers.
type predictor struct {
	command *cobra.Command
	kernels []kernels.Kernel
	cells   cellFlags
	machine *machineflags.Flags
	format  *formatFlag

	terms, replay, classic bool
	best, crossover        []string
	words                  []float64
	from, to               int
	trace, goal, fit       string
	validate               []string
	columns                formats.Columns
	fitUpTo                int

	output   predictOutput
	tables   []table.Table
	warnings []string
}

// predictOutput is predict's JSON.
type predictOutput struct {
	Predictions []predict.Prediction `json:"predictions"`
	// Machine is the first of Machines, which has one for each p and runner if there are several.
	Machine     *machineUsed      `json:"machine"`
	Machines    []*machineUsed    `json:"machines,omitempty"`
	Crossovers  []crossoverAnswer `json:"crossovers,omitempty"`
	Fit         *timingsFit       `json:"fit,omitempty"`
	Validations []validation      `json:"validations,omitempty"`
	Warnings    []string          `json:"warnings"`
}

const predictExamples = `  predict --model bsp --p 128 --g 123 --l 7861 --r 47
  predict --machine cray-t3e --kernel lu --n 5000 --grid 8x16 --block 1
  predict --machine cray-t3e --kernel broadcast --crossover n
  predict --model link --topology hypercube --p 64 --delay 10 --kernel aggregate --n 1
  predict --machine osu_latency.out --words 1024
  predict --fit timings.csv --kernel lu --p 2048`

func (a *app) predictCommand() *cobra.Command {
	p := &predictor{kernels: a.kernels}
	p.command = &cobra.Command{
		Use:   "predict",
		Short: "Price kernels, a message, a trace or a GOAL schedule on a machine",
		Long: "Price kernels, a message, a trace or a GOAL schedule on a machine, without timing anything.\n\n" +
			"A bare time is in units in which one operation costs 1; with a unit, as in 50us, it is real time.\n" +
			"The preset machines are cray-t3e and multi-pascal.",
		Example: predictExamples,
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return p.run() },
	}
	flags := p.command.Flags()
	flags.SortFlags = false
	p.cells.register(flags, "kernel", "variant", "runner", "p", "n", "grid", "block", "batch", "seed", "transport")
	flags.Lookup("runner").Usage = "whose formulas: `runners` (default: bsp for the bsp model, else mpascal)"
	flags.Lookup("transport").Usage = "whose parameters to take from a probe's file: a `transport`"
	flags.BoolVar(&p.terms, "terms", false, "show every formula term by term")
	flags.BoolVar(&p.replay, "replay", false, "run the programs in virtual time instead of using their formulas")
	flags.BoolVar(&p.classic, "classic", false, "use only a probed machine's textbook r, g and l")
	flags.Var(listOf(&p.best, parseName), "best", "find the fastest `p,grid` or either; one --p is the largest to try")
	flags.Var(listOf(&p.crossover, parseName), "crossover", "find where variants cross over, in `n,p` or either")
	p.machine = machineflags.Register(flags)
	p.machine.RegisterNetwork(flags)
	flags.Lookup("machine-transport").Hidden = true
	p.registerSubjects(flags)
	p.format = addFormatFlag(p.command)
	completeMachineFlags(p.command)
	completeFlag(p.command, "kernel", a.kernelNames()...)
	completeFlag(p.command, "runner", allRunners...)
	completeFlag(p.command, "best", "p", "grid")
	completeFlag(p.command, "crossover", "n", "p")
	return p.command
}

// registerSubjects adds the flags that price something other than kernels.
func (p *predictor) registerSubjects(flags *pflag.FlagSet) {
	flags.Var(listOf(&p.words, parseWords), "words", "price one message of so many 8-byte `words` (default 1)")
	flags.IntVar(&p.from, "from", 0, "the message's source, a `rank`")
	flags.IntVar(&p.to, "to", 1, "the message's destination, a `rank`")
	flags.StringVar(&p.trace, "trace", "", "price a `file` saved by gong run --trace")
	flags.StringVar(&p.goal, "goal", "", "price a GOAL schedule's `file` under LogGP")
	flags.StringArrayVar(&p.validate, "validate", nil, "set predictions beside the times in an OSU, IMB or NetPIPE `file`")
	flags.StringVar(&p.fit, "fit", "", "fit a kernel's formula to a `file` of timings, or a link to its latencies")
	flags.Var(positiveCount{&p.fitUpTo}, "fit-up-to", "fit the rows up to this `p`, and test on the larger ones")
	flags.StringVar(&p.columns.P, "p-column", "", "`heading` of the timings' ranks")
	flags.StringVar(&p.columns.N, "n-column", "", "`heading` of the timings' sizes")
	flags.StringVar(&p.columns.Time, "time-column", "", "`heading` of the timings' times")
	flags.StringVar(&p.columns.Unit, "unit", "", "`unit` of the timings: ns, us, ms, s, min or h")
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

// A predictSubject is one thing that predict can price.
type predictSubject struct {
	name string
	// Any of triggers selects the subject. It takes those, its flags, and the machine's if it has a machine.
	triggers, flags string
	machine         bool
	price           func() error
}

func (p *predictor) subject() predictSubject {
	for _, s := range []predictSubject{
		{"--fit", "fit", "kernel variant p n grid block batch seed terms fit-up-to p-column n-column time-column unit model", false, p.fitFile},
		{"--validate", "validate", "variant runner p transport", true, p.validateFiles},
		{"--goal", "goal", "p runner transport", true, p.priceGoal},
		{"--trace", "trace", "p runner transport", true, p.priceTrace},
		{"one message", "words from to", "p runner transport", true, p.priceMessages},
	} {
		if slices.ContainsFunc(strings.Fields(s.triggers), p.command.Flags().Changed) {
			return s
		}
	}
	return predictSubject{"kernels", "", "kernel variant runner p n grid block batch seed transport terms replay classic best crossover",
		true, p.priceKernels}
}

func (p *predictor) run() error {
	s := p.subject()
	allowed := strings.Fields("format " + s.triggers + " " + s.flags)
	if s.machine {
		allowed = append(allowed, "topology", "delay", "congestion")
		for _, flag := range p.machine.Given() {
			allowed = append(allowed, strings.TrimPrefix(flag, "--"))
		}
	}
	if err := p.allowOnly(s.name, allowed...); err != nil {
		return err
	}
	if len(p.cells.transports) > 1 {
		return usage.Errorf("predict takes one --transport at a time")
	}
	p.output.Predictions = []predict.Prediction{}
	if err := s.price(); err != nil {
		return err
	}
	if len(p.output.Machines) == 1 {
		p.output.Machines = nil
	}
	p.output.Warnings = append([]string{}, p.warnings...)
	warn(p.command, p.warnings...)
	return printAs(p.command, p.format, p.output, p.tables...)
}

func (p *predictor) allowOnly(subject string, allowed ...string) (err error) {
	p.command.Flags().Visit(func(flag *pflag.Flag) {
		if err == nil && !slices.Contains(allowed, flag.Name) {
			err = usage.Errorf("--%s does not apply to %s", flag.Name, subject)
		}
	})
	return err
}

func (p *predictor) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}

// say adds paragraphs to the output. CSV has no place for them, so there they go to standard error.
func (p *predictor) say(lines ...string) {
	switch {
	case len(lines) == 0:
	case p.format.name == "csv":
		fmt.Fprintln(p.command.ErrOrStderr(), table.OneLine(strings.Join(lines, ". ")))
	default:
		p.tables = append(p.tables, table.Table{Notes: lines})
	}
}

// only returns a list flag's one value, or the zero value if it has none.
func only[T any](values []T, flag, subject string) (value T, err error) {
	if len(values) > 1 {
		return value, usage.Errorf("%s takes one --%s, not a list", subject, flag)
	}
	if len(values) == 1 {
		value = values[0]
	}
	return value, nil
}
