package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/table"
	"github.com/gongbench/gong/transport/launch"
)

var allRunners = []string{"bsp", "mpascal", "pfortran", "ng"}

type probeOptions struct {
	*app
	runFlags
	format *formatFlag
	out    string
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
		Long: "Measure this machine's parameters, for predict --machine: bspbench's r, g and l, the links by\n" +
			"message size, and the kernels' local steps by working set. --runner, --transport and --p take lists.\n" +
			"Unless flags say otherwise it measures every runner, with a goroutine rank for each core.",
		Example: "  gong probe --transport goroutine,tcp --p 2,4 --out laptop.json\n" +
			"  predict --machine laptop.json --p 2 --kernel lu",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return o.run(command) },
	}
	o.format = addFormatFlag(command)
	command.Flags().StringVar(&o.out, "out", "", "save the machine in this `file`")
	o.register(command, "runner", "transport", "p")
	return command
}

func (o *probeOptions) run(command *cobra.Command) error {
	experiments, err := o.plan(command)
	if err != nil {
		return err
	}
	warnOfShortDelays(command, experiments...)
	if slices.ContainsFunc(experiments, func(e bench.Experiment) bool { return e.P > 1 && e.Delay > 0 }) {
		warn(command, "under --delay the latency is measured, but the bandwidth has the delay added by formula")
	}
	report := probeReport{Environment: bench.Environment()}
	bar := newProgress("Probing", len(experiments)*bench.ProbeStages)
	for _, e := range experiments {
		probes, err := o.harness.Probe(command.Context(), e, o.runners, func() { _ = bar.Add(1) })
		report.Probes = append(report.Probes, probes...)
		if err == nil {
			// Saved as it goes, so that a failure loses nothing that was measured.
			err = o.save(report)
		}
		if err != nil {
			_ = bar.Clear()
			return err
		}
	}
	report.Summary = report.Probes[0].Summary
	if slices.ContainsFunc(report.Probes, func(p bench.Probe) bool { return p.Classic.BSP.G == 0 || p.Classic.BSP.L == 0 }) {
		warn(command, "noise has hidden g or l, which is given as 0: probe again on an idle machine")
	}
	if o.out != "" {
		defer fmt.Fprintln(command.ErrOrStderr(), "Saved, with the steps and the costs by size, for: predict --machine", o.out)
	}
	return printAs(command, o.format, report, report.tables()...)
}

func (o *probeOptions) plan(command *cobra.Command) (experiments []bench.Experiment, err error) {
	if err := refuseLists(command, "a machine file has one network", "topology", "delay", "congestion", "placement"); err != nil {
		return nil, err
	}
	if len(o.runners) == 0 {
		o.runners = allRunners
	}
	for _, runner := range o.runners {
		if !slices.Contains(allRunners, runner) {
			return nil, usage.Errorf("unknown runner %q: choose from %s", runner, joinNames(allRunners))
		}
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
				Transport: transport, Topology: first(o.topologies), Congestion: first(o.congestion), Placement: first(o.placements),
			}, first(o.delays))
			if err = cmp.Or(err, bench.CheckProbe(e)); err != nil {
				return nil, err
			}
			experiments = append(experiments, e)
		}
	}
	return experiments, outfile.Check(o.out)
}

func (o *probeOptions) save(report probeReport) error {
	file := formats.MachineFile{Environment: report.Environment.String()}
	for _, probe := range report.Probes {
		file.Machines = append(file.Machines, probe.Machine)
	}
	return outfile.Write(o.out, file.Write)
}

func (r probeReport) tables() []table.Table {
	labels := slices.Concat(table.Left("transport"), table.Right("p"))
	classic := table.Table{
		Title:   "BSP, by bspbench's method, on " + r.Environment.String(),
		Columns: slices.Concat(labels, table.Right("r"), table.Grouped("in flops", table.Right("g", "l")), table.Grouped("in time", table.Right("g", "l"))),
	}
	links := table.Table{
		Title: "Links, as each runner's programs find them",
		Columns: slices.Concat(labels, table.Left("runner"), table.Right("sync", "put", "latency", "bandwidth", "T", "P"),
			table.Grouped("overhead", table.Right("send", "receive"))),
		Notes: []string{"put: each further 8 bytes in a put or message of their own. latency and overheads: 8 bytes, one way. " +
			"bandwidth: at 1 MiB. T: a packet at that bandwidth. P: the rest of the latency."},
	}
	within := table.Table{Title: "Links within a node; those above are between nodes", Columns: links.Columns}
	for i, probe := range r.Probes {
		m := probe.Machine
		where := []table.Cell{table.Text(m.Transport), table.Count(m.P)}
		if c := probe.Classic; i == 0 || r.Probes[i-1].Classic.BSP != c.BSP {
			classic.Add(append(where, table.Rate(c.Rate, "flop/s"), table.Real(c.BSP.G*c.Rate), table.Real(c.BSP.L*c.Rate),
				table.Seconds(c.BSP.G), table.Seconds(c.BSP.L))...)
		}
		where = append(where, table.Text(m.Runner))
		links.Add(slices.Concat(where, summaryCells(probe.Summary))...)
		if probe.WithinNode != nil {
			within.Add(slices.Concat(where, summaryCells(*probe.WithinNode))...)
		}
	}
	if within.Rows == nil {
		return []table.Table{classic, links}
	}
	return []table.Table{classic, links, within}
}

func summaryCells(s bench.Summary) []table.Cell {
	seconds := func(value *float64) table.Cell { return table.Optional(value, table.Seconds) }
	return []table.Cell{
		table.Seconds(s.Sync), seconds(s.Put), seconds(s.Latency),
		table.Optional(s.Bandwidth, func(rate float64) table.Cell { return table.Rate(rate, "B/s") }),
		seconds(s.Transmit), seconds(s.Process), seconds(s.Send), seconds(s.Receive),
	}
}
