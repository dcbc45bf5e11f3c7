package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/table"
	"github.com/gongbench/gong/transport/launch"
)

type probeOptions struct {
	*app
	runFlags
	format   *formatFlag
	out      string
	launches int
	host     hostFlags
}

// A probeReport is the output of probe. Its Summary is the first machine's.
type probeReport struct {
	Environment results.Environment `json:"environment"`
	Summary     bench.Summary       `json:"summary"`
	Probes      []bench.Probe       `json:"probes"`
}

func (a *app) probeCommand() *cobra.Command {
	o := &probeOptions{app: a}
	command := &cobra.Command{
		Use:   "probe",
		Short: "Measure this machine's parameters, for predict --machine",
		Long: "Measure this machine's parameters, for the forecasts of predict --machine and gong bench --machine:\n" +
			"bspbench's r, g and l, the links by message size and traffic, and the kernels' local steps by\n" +
			"shape and working set. --kernel, --runner, --transport and --p take lists. Unless flags say\n" +
			"otherwise it measures every runner with a rank for each core, on goroutines and, if there is an\n" +
			"--out, also over TCP.",
		Example: "  gong probe --out laptop.json\n" +
			"  predict --machine laptop.json --kernel lu --n 900\n" +
			"  gong probe --transport tcp --p 2,4 --runner bsp",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return o.run(command) },
	}
	o.format = addFormatFlag(command)
	command.Flags().StringVar(&o.out, "out", "", "save the machine in this `file`")
	command.Flags().IntVar(&o.launches, "launches", 0, fmt.Sprintf(
		"`number` of times to start the ranks (default: %d with --out, else %d)", bench.DefaultLaunches,
		bench.QuickLaunches))
	o.host.register(command)
	o.register(command, "kernel", "runner", "transport", "p")
	command.Flags().Lookup("kernel").Usage = "probe only these `kernels`' steps, and add them to what --out already has"
	completeFlag(command, "kernel", a.kernelNames()...)
	return command
}

func (o *probeOptions) run(command *cobra.Command) error {
	plan, err := o.plan(command)
	if err != nil {
		return err
	}
	older, err := o.older()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(older, func(m models.Machine) bool {
		return m.Probed != nil && m.Probed.CoreDistance > 0 && m.Probed.FullSpeed != plan.FullSpeed
	}) {
		return usage.Errorf("cannot add to %s: give --full-speed either to both probes or to neither", o.out)
	}
	warnOfShortDelays(command, plan.Experiments...)
	if slices.ContainsFunc(plan.Experiments, func(e bench.Experiment) bool { return e.P > 1 && e.Delay > 0 }) {
		warn(command, "under --delay the latency is measured, but the bandwidth has the delay added by formula")
	}
	report, err := probeInto(command, o.harness, plan, o.out, older)
	if err != nil {
		return err
	}
	if o.out != "" {
		defer fmt.Fprintln(command.ErrOrStderr(),
			"Saved, with the steps and the costs by size, for: predict --machine", o.out)
	}
	return printAs(command, o.format, report, report.tables()...)
}

// probeInto saves the machine in the file, if one is named, with what it lacks of the older ones. It does so even after
// a failure or an interruption, so that nothing measured is lost.
func probeInto(
	command *cobra.Command, harness *bench.Harness, plan bench.ProbePlan, out string, older []models.Machine,
) (probeReport, error) {
	report := probeReport{Environment: bench.Environment()}
	if err := outfile.Check(out); err != nil {
		return report, err
	}
	bar := newProgress("Probing", plan.Stages())
	probes, err := harness.ProbeAll(command.Context(), plan, func() { _ = bar.Add(1) })
	_ = bar.Clear()
	if len(probes) == 0 {
		return report, err
	}
	report.Probes, report.Summary = probes, probes[0].Summary
	file := formats.MachineFile{Environment: report.Environment.String()}
	for _, probe := range probes {
		file.Machines = append(file.Machines, probe.Machine)
	}
	file.Keep(older)
	if err != nil && out != "" {
		warn(command, fmt.Sprintf("the probe ended early: %s has only the launches that were finished", out))
	}
	if busy := probes[0].Machine.Probed.Busy; busy > predict.BusyShare {
		warn(command, fmt.Sprintf("the machine was busy: other programs took %.0f%% of its cores. "+
			"Stop them and probe again, or the forecasts will be too slow", 100*busy))
	}
	if plan.FullSpeed && !probes[0].Machine.Probed.FullSpeed {
		warn(command, "--full-speed had no effect: it needs Linux, two to eight idle cores, no quota and no launcher")
	}
	if slices.ContainsFunc(probes, func(p bench.Probe) bool { return p.Classic.BSP.G == 0 || p.Classic.BSP.L == 0 }) {
		warn(command, "noise has hidden g or l, which is given as 0: probe again on an idle machine")
	}
	return report, errors.Join(err, outfile.Write(out, file.Write))
}

// older returns the machines to which --kernel adds its steps.
func (o *probeOptions) older() ([]models.Machine, error) {
	if o.runFlags.kernels == nil {
		return nil, nil
	}
	return bench.ReadSaved(o.out)
}

func (o *probeOptions) plan(command *cobra.Command) (plan bench.ProbePlan, err error) {
	const mostLaunches = 1000
	plan = bench.ProbePlan{Runners: o.runners, Kernels: o.runFlags.kernels, Launches: o.launches}
	if plan.NoGather, plan.FullSpeed, err = o.host.values(); err != nil {
		return plan, err
	}
	switch given := command.Flags().Changed("launches"); {
	case given && (o.launches < 1 || o.launches > mostLaunches):
		return plan, usage.Errorf("--launches is %d: it must be from 1 to %d", o.launches, mostLaunches)
	case !given && o.out != "":
		plan.Launches, plan.Patience = bench.DefaultLaunches, bench.DefaultPatience
	case !given:
		plan.Launches, plan.Patience = bench.QuickLaunches, bench.DefaultPatience
	}
	known := runners.Names(o.kernels...)
	if plan.Runners == nil {
		plan.Runners = known
	}
	for _, runner := range plan.Runners {
		if !slices.Contains(known, runner) {
			return plan, usage.Errorf("unknown runner %s: choose from %s", excerpt.Quote(runner), joinNames(known))
		}
	}
	if plan.Experiments, err = o.experiments(command); err != nil {
		return plan, err
	}
	return plan, outfile.Check(o.out)
}

func (o *probeOptions) experiments(command *cobra.Command) (experiments []bench.Experiment, err error) {
	err = refuseLists(command, "a machine file has one network", "topology", "delay", "congestion", "placement")
	if err != nil {
		return nil, err
	}
	if o.transports == nil && o.out != "" {
		o.transports = bench.DefaultTransports()
	}
	selection, err := o.selection()
	if err != nil {
		return nil, err
	}
	for _, transport := range orZero(o.transports) {
		transport = cmp.Or(transport, launch.DefaultTransport())
		if transport == "sim" {
			return nil, usage.Errorf("sim has nothing to measure: its machine is what the flags of run and bench say")
		}
		for _, p := range orZero(o.ps) {
			e, err := selection.Connect(results.Cell{
				Params:    kernels.Params{P: cmp.Or(p, bench.DefaultRanks(transport))},
				Transport: transport, Topology: first(o.topologies), Congestion: first(o.congestion),
				Placement: first(o.placements),
			}, first(o.delays))
			if err = cmp.Or(err, bench.CheckProbe(e)); err != nil {
				return nil, err
			}
			experiments = append(experiments, e)
		}
	}
	return experiments, nil
}

func (r probeReport) tables() []table.Table {
	labels := slices.Concat(table.Left("transport"), table.Right("p"))
	classic := table.Table{
		Title: "BSP, by bspbench's method, on " + r.Environment.String(),
		Columns: slices.Concat(labels, table.Right("r"), table.Grouped("in flops", table.Right("g", "l")),
			table.Grouped("in time", table.Right("g", "l"))),
	}
	links := table.Table{
		Title: "Links, as each runner's programs find them",
		Columns: slices.Concat(labels, table.Left("runner"),
			table.Right("sync", "put", "latency", "bandwidth", "T", "P"),
			table.Grouped("overhead", table.Right("send", "receive"))),
		Notes: []string{"put: each further 8 bytes in a put or message of their own. " +
			"latency and overheads: 8 bytes, one way. bandwidth: at 1 MiB. " +
			"T: a packet at that bandwidth. P: the rest of the latency."},
	}
	within := table.Table{Title: "Links within a node; those above are between nodes", Columns: links.Columns}
	for i, probe := range r.Probes {
		m := probe.Machine
		where := []table.Cell{table.Text(m.Transport), table.Count(m.P)}
		if c := probe.Classic; i == 0 || r.Probes[i-1].Classic.BSP != c.BSP {
			classic.Add(append(where, table.Rate(c.Rate, "flop/s"), table.Real(c.BSP.G*c.Rate),
				table.Real(c.BSP.L*c.Rate), table.Seconds(c.BSP.G), table.Seconds(c.BSP.L))...)
		}
		where = append(where, table.Text(m.Runner))
		links.Add(slices.Concat(where, summaryCells(probe.Summary))...)
		if probe.WithinNode != nil {
			within.Add(slices.Concat(where, summaryCells(*probe.WithinNode))...)
		}
	}
	if within.Rows == nil {
		return []table.Table{classic, links, r.forecastTable()}
	}
	return []table.Table{classic, links, within, r.forecastTable()}
}

func (r probeReport) forecastTable() table.Table {
	t := table.Table{
		Title: "What a forecast also uses",
		Columns: slices.Concat(table.Left("runner", "transport"), table.Right("p", "exchange", "gate", "launches"),
			table.Grouped("scatter", table.Right("steps", "links"))),
		Notes: []string{"exchange: 8 bytes each way at once. gate: how far apart the ranks start. " +
			"scatter: the standard deviation of a probe's time between launches."},
	}
	for _, probe := range r.Probes {
		m := probe.Machine
		t.Add(table.Text(m.Runner), table.Text(m.Transport), table.Count(m.P),
			table.Optional(probe.Summary.Exchange, table.Seconds), table.Seconds(probe.Summary.Gate),
			table.Count(m.Probed.Launches), table.Percent(m.Probed.ComputeScatter), table.Percent(m.Probed.LinkScatter))
	}
	return t
}

func summaryCells(s bench.Summary) []table.Cell {
	seconds := func(value *float64) table.Cell { return table.Optional(value, table.Seconds) }
	return []table.Cell{
		table.Seconds(s.Sync), seconds(s.Put), seconds(s.Latency),
		table.Optional(s.Bandwidth, func(rate float64) table.Cell { return table.Rate(rate, "B/s") }),
		seconds(s.Transmit), seconds(s.Process), seconds(s.Send), seconds(s.Receive),
	}
}
