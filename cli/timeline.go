package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/outfile"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/trace"
	"github.com/gongbench/gong/results/table"
)

type timelineOptions struct {
	machine *machineflags.Flags
	format  formatFlag
	out     string
}

func (a *app) timelineCommand() *cobra.Command {
	o := timelineOptions{format: formatFlag{name: "perfetto", choices: []string{"perfetto", "goal"}}}
	command := &cobra.Command{
		Use:   "timeline TRACE",
		Short: "Export a trace for Perfetto, beside its prediction, or as a GOAL schedule",
		Long: "Write the timed region of a trace from gong run --trace as Chrome trace JSON, which Perfetto opens.\n" +
			"With a machine, the predicted run is shown beside the measured one. --format goal writes a schedule for\n" +
			"LogGOPSim or predict --goal instead, with the machine's compute times.",
		Example: "  gong timeline lu.trace --machine machine.json --out lu.json\n" +
			"  gong timeline lu.trace --r 2000 --out lu.goal",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usage.Errorf("name one trace file, as saved by gong run --trace FILE")
			}
			return nil
		},
		RunE: o.run,
	}
	command.Flags().StringVar(&o.out, "out", "", "the `file` to write, in place of standard output")
	command.Flags().Var(&o.format, "format", "`format` of the output: perfetto, or goal (the default for a file named *.goal)")
	completeFlag(command, "format", o.format.choices...)
	o.machine = machineflags.Register(command.Flags())
	o.machine.RegisterNetwork(command.Flags())
	completeMachineFlags(command)
	return command
}

func (o *timelineOptions) run(command *cobra.Command, args []string) error {
	if sameFile(args[0], o.out) {
		return usage.Errorf("--out %s is the trace itself: choose another name", o.out)
	}
	recorded, err := readInput(args[0], trace.Read)
	if err != nil {
		return err
	}
	export := o.perfetto
	if o.format.name == "goal" || !command.Flags().Changed("format") && strings.EqualFold(filepath.Ext(o.out), ".goal") {
		export = o.goal
	}
	write, err := export(command, recorded)
	if err != nil {
		return err
	}
	if o.out == "" {
		return write(command.OutOrStdout())
	}
	if err := outfile.Write(o.out, write); err != nil {
		return err
	}
	fmt.Fprintf(command.ErrOrStderr(), "Saved %s\n", o.out)
	return nil
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func (o *timelineOptions) hasMachine() bool {
	return len(o.machine.Given()) > 0 || o.machine.Network != machineflags.Network{}
}

func (o *timelineOptions) resolve(command *cobra.Command, recorded *trace.Trace) (machineflags.Resolved, error) {
	resolved, err := o.machine.Resolve(machineflags.Request{
		P: len(recorded.Ranks), Runner: recorded.Runner, Network: o.machine.Network, Model: machineflags.Link,
	})
	if err == nil {
		warn(command, resolved.Warnings...)
	}
	return resolved, err
}

func (o *timelineOptions) perfetto(command *cobra.Command, recorded *trace.Trace) (func(io.Writer) error, error) {
	name := "measured"
	if recorded.Transport == "sim" {
		name = "simulated"
	}
	tracks := []trace.Track{{Name: strings.TrimSpace(name + " " + recorded.Label), Trace: recorded}}
	if o.hasMachine() {
		resolved, err := o.resolve(command, recorded)
		if err != nil {
			return nil, err
		}
		predicted, _, err := recorded.Predict(command.Context(), resolved.Machine, resolved.Model)
		if err != nil {
			return nil, err
		}
		for _, line := range resolved.Statement {
			fmt.Fprintln(command.ErrOrStderr(), table.OneLine(line))
		}
		if _, known := resolved.Machine.Seconds(1); known == recorded.Abstract {
			warn(command, "one run is in seconds and the other in abstract units, so only their shapes compare: "+
				"give the machine's times in the trace's kind of unit")
		}
		tracks = append(tracks, trace.Track{Name: "predicted by " + resolved.Model, Trace: predicted})
	} else {
		fmt.Fprintln(command.ErrOrStderr(), "This is the recorded run alone: add --machine, or other machine flags, for a prediction beside it.")
	}
	return func(w io.Writer) error { return trace.WriteTimeline(w, tracks...) }, nil
}

func (o *timelineOptions) goal(command *cobra.Command, recorded *trace.Trace) (func(io.Writer) error, error) {
	for _, flag := range o.machine.Given() {
		if !slices.Contains([]string{"--machine", "--machine-transport", "--r", "--s"}, flag) {
			return nil, usage.Errorf("%s does not apply to a GOAL schedule, which takes only compute times: use --machine or --r", flag)
		}
	}
	if o.machine.Network != (machineflags.Network{}) {
		return nil, usage.Errorf("a GOAL schedule has no network: leave out --topology, --delay and --congestion")
	}
	machine := &models.Machine{Abstract: true}
	if o.hasMachine() {
		resolved, err := o.resolve(command, recorded)
		if err != nil {
			return nil, err
		}
		machine = resolved.Machine.Clone()
		machine.Abstract = machine.Abstract && machine.Rate == 0
	}
	unit := "nanoseconds"
	if machine.Abstract {
		unit = "operations: add --r MFLOPS or --machine for nanoseconds"
	}
	fmt.Fprintf(command.ErrOrStderr(), "Each calc is in %s.\n", unit)
	schedule, err := recorded.Schedule(machine)
	if err != nil {
		return nil, err
	}
	return schedule.Write, nil
}
