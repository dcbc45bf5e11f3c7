package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/record"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/table"
)

// mpiProbeFlags turn gong probe from Gong's own transports to an MPI library.
type mpiProbeFlags struct {
	mpi, build bool
	mpicc      string
}

// An mpiProbeReport has the same summary as a probe of one of Gong's transports.
type mpiProbeReport struct {
	Environment results.Environment `json:"environment"`
	Summary     bench.Summary       `json:"summary"`
	*record.Probe
}

const mebibyte = 1 << 20

// probeCommandWithMPI is gong probe, which with --mpi measures an MPI library in place of Gong's transports.
func (a *app) probeCommandWithMPI() *cobra.Command {
	command, f := a.probeCommand(), &mpiProbeFlags{}
	flags := command.Flags()
	flags.BoolVar(&f.mpi, "mpi", false, "under mpirun or srun, measure the MPI library itself, for recorded programs")
	flags.StringVar(&f.mpicc, "mpicc", "", "with --mpi, "+mpiccHelp)
	flags.BoolVar(&f.build, "build", false, "with --mpi, only compile the probe, for nodes that have no compiler")
	command.Example += "\n  mpirun -n 2 gong probe --mpi --out cluster.json"
	probeTransports := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if !f.mpi && !f.build && !flags.Changed("mpicc") {
			return probeTransports(command, args)
		}
		format := &formatFlag{name: flags.Lookup("format").Value.String()}
		return f.run(command, format, flags.Lookup("out").Value.String())
	}
	return command
}

func (f *mpiProbeFlags) check(command *cobra.Command) (err error) {
	if !f.mpi {
		return usage.Errorf("--mpicc and --build apply only with --mpi")
	}
	command.Flags().Visit(func(flag *pflag.Flag) {
		switch {
		case slices.Contains([]string{"mpi", "mpicc", "build"}, flag.Name):
		case f.build:
			err = usage.Errorf("--%s does not apply to --build, which measures nothing", flag.Name)
		case flag.Name != "out" && flag.Name != "format":
			err = usage.Errorf("--%s does not apply to --mpi, where the launcher chooses the ranks and the network",
				flag.Name)
		}
	})
	return err
}

func (f *mpiProbeFlags) run(command *cobra.Command, format *formatFlag, out string) error {
	if err := f.check(command); err != nil {
		return err
	}
	if f.build {
		program, err := record.BuildProbe(command.Context(), f.mpicc)
		if err == nil {
			fmt.Fprintln(command.OutOrStdout(), program)
		}
		return err
	}
	if record.LeadsLaunch() {
		if err := outfile.Check(out); err != nil {
			return err
		}
	}
	probe, err := record.RunProbe(command.Context(), f.mpicc)
	if err != nil || probe == nil {
		return err
	}
	report := mpiProbeReport{bench.Environment(), mpiSummary(probe), probe}
	file := formats.MachineFile{Environment: report.Environment.String()}
	file.Machines = append(file.Machines, probe.Machine)
	warn(command, probe.Warnings...)
	saving := outfile.Write(out, file.Write)
	if err := cmp.Or(saving, printAs(command, format, report, mpiProbeTables(probe)...)); err != nil {
		return err
	}
	if out != "" {
		fmt.Fprintln(command.ErrOrStderr(), "Saved for: predict --trace RECORDING --machine", out)
	}
	return nil
}

func mpiSummary(probe *record.Probe) bench.Summary {
	path := cmp.Or(probe.Between, probe.Within)
	small, large := path.At(8), path.At(mebibyte)
	return bench.Summary{
		Sync: probe.Machine.BSP.L, Put: &path.Gap, Latency: &small.OneWay, Flops: probe.Machine.Rate,
		Bandwidth: new(float64(large.Bytes) / large.OneWay), Send: &small.Send, Receive: &small.Receive,
	}
}

func mpiProbeTables(probe *record.Probe) (tables []table.Table) {
	for i, path := range []*record.Path{probe.Within, probe.Between} {
		if path == nil {
			continue
		}
		eager := "Every size was sent eagerly."
		if path.Eager > 0 {
			eager = fmt.Sprintf("Above %s bytes a send waits for its receive.", table.Count(path.Eager).Text)
		}
		t := table.Table{
			Title: probe.Library + [...]string{", within a node", ", between nodes"}[i],
			Columns: slices.Concat(table.Right("bytes", "one way", "bandwidth", "exchange"),
				table.Grouped("overhead", table.Right("send", "receive"))),
			Notes: []string{eager + " In a burst, each further message takes " + table.Seconds(path.Gap).Text + "."},
		}
		for bytes := int64(8); bytes == path.At(bytes).Bytes; bytes *= 8 {
			size := path.At(bytes)
			t.Add(table.Count(bytes), table.Seconds(size.OneWay), table.Rate(float64(bytes)/size.OneWay, "B/s"),
				table.Seconds(size.Exchange), table.Seconds(size.Send), table.Seconds(size.Receive))
		}
		tables = append(tables, t)
	}
	collectives := table.Table{
		Title:   fmt.Sprintf("Collectives on %d ranks", probe.Ranks),
		Columns: slices.Concat(table.Left("collective"), table.Right("bytes", "time")),
	}
	for _, c := range probe.Collectives {
		collectives.Add(table.Text(c.Name), table.Count(c.Bytes), table.Seconds(c.Seconds))
	}
	return append(tables, collectives)
}
