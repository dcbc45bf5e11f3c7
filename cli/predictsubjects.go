package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models/collective"
	"github.com/gongbench/gong/models/goal"
	"github.com/gongbench/gong/models/trace"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/record"
)

// newSweep returns the sweep that the flags ask for, without its subjects and machines.
func (p *predictor) newSweep() (predict.Sweep, error) {
	sweep := predict.Sweep{
		Ranks: p.cells.ps, Sizes: p.cells.sizesOf(""), Best: p.best, Crossover: p.crossover,
		Isoefficiency: p.isoefficiency, Sensitivity: p.sensitivity, Explain: p.explain,
		Symbolic: p.format.name == "html",
	}
	sweep.Replaying = func(c kernels.Params) {
		fmt.Fprintf(p.command.ErrOrStderr(), "replaying %s %s on %s, p = %d, n = %d\n",
			c.Kernel, c.Variant, c.Runner, c.P, c.N)
	}
	if p.isoefficiency > 0 && p.given("n") && !p.given("fit") {
		return sweep, usage.Errorf("--n fixes what --isoefficiency would find: leave it out")
	}
	for _, text := range p.whatIfs {
		scenario, err := predict.ParseScenario(text)
		if err != nil {
			return sweep, usage.Errorf("--what-if: %w", err)
		}
		if !slices.Contains(sweep.Scenarios, scenario) {
			sweep.Scenarios = append(sweep.Scenarios, scenario)
		}
	}
	return sweep, p.checkMetric()
}

// sweepMachines prices the subjects that the function adds, on each machine of the flags.
func (p *predictor) sweepMachines(
	preferred string, only []string, add func(s *predict.Sweep, model string) error,
) error {
	sweep, err := p.newSweep()
	if err != nil {
		return err
	}
	model, err := p.machines.ChooseModel(preferred)
	if err != nil {
		return err
	}
	if sweep.Machines, err = p.machineSources(only); err != nil {
		return err
	}
	if err := add(&sweep, model); err != nil {
		return err
	}
	p.sweep = sweep
	if p.grid, err = sweep.Run(p.command.Context()); err != nil {
		return err
	}
	p.say(statementsOf(p.grid)...)
	return p.tabulate()
}

func (p *predictor) parseFormulas() (formulas []predict.Formula, subjects []predict.Subject, err error) {
	variables, err := parseVariables(p.sets)
	if err != nil {
		return nil, nil, err
	}
	for _, text := range p.formulas {
		formula, err := predict.ParseFormula(text, variables)
		if err != nil {
			return nil, nil, err
		}
		formulas = append(formulas, formula)
	}
	subjects, err = predict.FormulaSubjects(formulas, variables)
	return formulas, subjects, err
}

// priceKernels prices kernels, formulas or both.
func (p *predictor) priceKernels() error {
	formulas, ofFormulas, err := p.parseFormulas()
	if err != nil {
		return err
	}
	preferred, parameters, err := predict.FormulaModel(formulas)
	switch runner := firstOf(p.cells.runners); {
	case err != nil:
		return err
	case preferred != "":
		if err := p.machines.Require(preferred, "a formula with "+parameters[0]); err != nil {
			return err
		}
	case len(formulas) > 0:
		preferred = machineflags.BSP
	case runner != "" && !runners.Named(runner).Supersteps:
		preferred = machineflags.Link
	}
	modelIsOpen := !p.machines.NamesModel()
	add := func(sweep *predict.Sweep, model string) error {
		if p.classic && (model != machineflags.BSP || !p.given("machine")) {
			return usage.Errorf("--classic applies to the bsp model on a probed --machine")
		}
		if len(formulas) == 0 || p.given("kernel") {
			if err := p.addKernels(sweep, model, modelIsOpen); err != nil {
				return err
			}
		}
		sweep.Subjects = append(sweep.Subjects, ofFormulas...)
		return p.refuseIdleSizes(sweep.Subjects)
	}
	return p.sweepMachines(preferred, append([]string{}, parameters...), add)
}

// addKernels leaves a forecast to be made only if nothing asks for a model's formulas.
func (p *predictor) addKernels(sweep *predict.Sweep, model string, modelIsOpen bool) (err error) {
	c := p.cells
	searches := len(p.best)+len(p.crossover) > 0 || p.isoefficiency > 0
	choice := predict.KernelChoice{
		Variants: c.variants, Runners: c.runners, Sizes: map[string][]int{}, Ranks: c.ps, Grids: c.grids,
		Blocks: c.blocks, Batches: c.batches, Seeds: c.seeds,
		Replay: p.replay, Formulas: !modelIsOpen || searches || p.classic || p.terms, Explain: p.explain,
	}
	p.mayForecast = !choice.Formulas && !choice.Replay
	for _, name := range c.kernels {
		k, err := kernels.Find(p.kernels, name)
		if err != nil {
			return err
		}
		choice.Kernels = append(choice.Kernels, k)
	}
	if len(c.kernels) == 0 {
		choice.Kernels = p.kernels
	}
	for _, k := range choice.Kernels {
		choice.Sizes[k.Name] = c.sizesOf(k.Name)
	}
	if sweep.Ranks, err = choice.AllRanks(); err != nil {
		return err
	}
	if sweep.Subjects, err = choice.Subjects(model); err != nil {
		return err
	}
	replays := func(s predict.Subject) bool { return s.Estimate == nil || p.machines.Network.Congestion }
	switch {
	case len(c.seeds) > 0 && !slices.ContainsFunc(sweep.Subjects, replays):
		return usage.Errorf("--seed does not apply to a formula: add --replay")
	case p.terms && p.replay:
		return usage.Errorf("--terms does not apply to a replay, which has no formula: " +
			"--explain shows its critical path")
	}
	return nil
}

func (p *predictor) refuseIdleSizes(subjects []predict.Subject) error {
	for _, size := range p.cells.sizes {
		named := func(s predict.Subject) bool { return s.Family == size.kernel }
		if size.kernel != "" && !slices.ContainsFunc(subjects, named) {
			return usage.Errorf("--n %s=%d applies to nothing: no chosen kernel has that name", size.kernel, size.n)
		}
	}
	return nil
}

func (p *predictor) priceMessages() error {
	if len(p.words) == 0 {
		p.words = []float64{1}
	}
	return p.sweepMachines(machineflags.Link, nil, func(sweep *predict.Sweep, _ string) error {
		sweep.Subjects = predict.MessageSubjects(p.from, p.to, p.words)
		return p.useRunner(sweep.Subjects, "one message")
	})
}

// useRunner lets --runner pick the parameters for subjects that are no runner's programs.
func (p *predictor) useRunner(subjects []predict.Subject, what string) error {
	runner, err := only(p.cells.runners, "runner", what)
	for i := range subjects {
		subjects[i].Needs.Runner = cmp.Or(runner, subjects[i].Needs.Runner)
	}
	return err
}

func (p *predictor) replayer() (predict.Replayer, error) {
	algorithms, err := collective.ParseOverrides(p.algorithms)
	return predict.Replayer{Library: p.library, Algorithms: algorithms, Explain: p.explain}, err
}

func (p *predictor) priceSchedules() error {
	return p.priceFiles("--goal", p.goals, machineflags.LogGP, openSchedule)
}

func openSchedule(r predict.Replayer, path string) (predict.Subject, error) {
	schedule, err := readInput(path, goal.Read)
	if err != nil {
		return predict.Subject{}, err
	}
	return r.Schedule(path, schedule), nil
}

func (p *predictor) priceTraces() error {
	err := p.priceFiles("--trace", p.traces, machineflags.Link, p.openTrace)
	if err == nil && (p.library != "" || len(p.algorithms) > 0) &&
		!slices.ContainsFunc(p.grid.Points, func(point predict.Point) bool { return len(point.Collectives) > 0 }) {
		return usage.Errorf("--mpi-library and --algorithm apply to nothing: the trace has no MPI collectives")
	}
	return err
}

func (p *predictor) openTrace(r predict.Replayer, path string) (predict.Subject, error) {
	if record.IsRecording(path) {
		recording, err := record.Open(p.command.Context(), path)
		if err != nil {
			return predict.Subject{}, err
		}
		// The critical path is what a recording is usually priced for, and extrapolation has no use for it.
		// Finding it doubles the time of a replay, so a long one must ask for it.
		const longRecording = 2_000_000
		if r.Explain = !p.given("fit"); r.Explain && !p.explain && recording.Length() > longRecording {
			r.Explain = false
			recording.Warnings = append(recording.Warnings, "it is long, so only --explain finds its critical path")
		}
		return r.Recording(recording), nil
	}
	recorded, err := readInput(path, trace.Read)
	if err != nil {
		return predict.Subject{}, err
	}
	return r.Trace(path, recorded), nil
}

// priceFiles prices files that fix their number of ranks.
func (p *predictor) priceFiles(flag string, paths []string, preferred string,
	open func(predict.Replayer, string) (predict.Subject, error),
) error {
	replayer, err := p.replayer()
	if err != nil {
		return err
	}
	return p.sweepMachines(preferred, nil, func(sweep *predict.Sweep, _ string) error {
		for _, path := range paths {
			subject, err := open(replayer, path)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(p.cells.ps, func(ranks int) bool { return ranks != subject.Ranks[0] }); i >= 0 {
				return usage.Errorf("%s has %d ranks, which --p %d cannot change: leave it out, or extrapolate "+
					"recordings at several p with --fit", path, subject.Ranks[0], p.cells.ps[i])
			}
			sweep.Subjects = append(sweep.Subjects, subject)
		}
		return p.useRunner(sweep.Subjects, flag)
	})
}
