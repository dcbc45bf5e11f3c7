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
	"github.com/gongbench/gong/record"
	"github.com/gongbench/gong/results/table"
)

type timelineOptions struct {
	machine *machineflags.Flags
	format  formatFlag
	out     string
	window  record.Window
}

func (a *app) timelineCommand() *cobra.Command {
	o := timelineOptions{format: formatFlag{name: "perfetto", choices: []string{"perfetto", "goal"}}}
	command := &cobra.Command{
		Use:   "timeline TRACE",
		Short: "Export a trace for Perfetto, beside its prediction, or as a GOAL schedule",
		Long: "Write a trace from gong run --trace, or a recording from gong record, as Chrome trace JSON for\n" +
			"Perfetto. With a machine, the predicted run is shown beside the measured one. --format goal writes\n" +
			"a trace as a schedule for LogGOPSim or predict --goal instead, with the machine's compute times.",
		Example: "  gong timeline lu.trace --machine machine.json --out lu.json\n" +
			"  gong timeline run.trace --machine cluster.json --from 1s --to 1.2s --out run.json\n" +
			"  gong timeline lu.trace --r 2000 --out lu.goal",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usage.Errorf(oneTrace)
			}
			return nil
		},
		RunE: o.run,
	}
	command.Flags().StringVar(&o.out, "out", "", "the `file` to write, in place of standard output")
	command.Flags().Var(&o.format, "format",
		"`format` of the output: perfetto, or goal (the default for a file named *.goal)")
	command.Flags().DurationVar(&o.window.From, "from", 0,
		"of a recording, draw only the calls after this measured `time`")
	command.Flags().DurationVar(&o.window.To, "to", 0,
		"of a recording, draw only the calls before this measured `time`")
	completeFlag(command, "format", o.format.choices...)
	o.machine = machineflags.Register(command.Flags())
	o.machine.RegisterNetwork(command.Flags())
	completeMachineFlags(command)
	return command
}

func (o *timelineOptions) run(command *cobra.Command, args []string) error {
	if sameFile(args[0], o.out) || filepath.Ext(o.out) == ".calls" && sameFile(args[0], filepath.Dir(o.out)) {
		return usage.Errorf("--out %s is the trace itself: choose another name", o.out)
	}
	if !command.Flags().Changed("format") && strings.EqualFold(filepath.Ext(o.out), ".goal") {
		o.format.name = "goal"
	}
	export := o.exportTrace
	if record.IsRecording(args[0]) {
		export = o.exportRecording
	}
	write, err := export(command, args[0])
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

func (o *timelineOptions) exportTrace(command *cobra.Command, path string) (func(io.Writer) error, error) {
	recorded, err := readInput(path, trace.Read)
	switch {
	case err != nil:
		return nil, err
	case o.window != record.Window{}:
		return nil, usage.Errorf("--from and --to apply only to a recording from gong record: leave them out")
	case o.format.name == "goal":
		return o.goal(command, recorded)
	}
	return o.perfetto(command, recorded)
}

func (o *timelineOptions) exportRecording(command *cobra.Command, path string) (func(io.Writer) error, error) {
	if o.format.name == "goal" {
		return nil, usage.Errorf("an MPI recording cannot become a GOAL schedule: price it with predict --trace")
	}
	recording, err := record.Open(command.Context(), path)
	if err != nil {
		return nil, err
	}
	warn(command, recording.Warnings...)
	timeline, err := recording.Timeline(command.Context(), o.window)
	if err != nil {
		return nil, err
	}
	if !o.hasMachine() {
		fmt.Fprintln(command.ErrOrStderr(), recordedAlone)
		return timeline.Write, nil
	}
	resolved, err := o.resolve(command, recording.Ranks, "")
	if err != nil {
		return nil, err
	}
	printStatement(command, resolved)
	return timeline.Write, timeline.Predict(command.Context(), resolved.Machine, resolved.Model)
}

const recordedAlone = "This is the recorded run alone: add --machine, or other machine flags, for a prediction too."

func printStatement(command *cobra.Command, resolved machineflags.Resolved) {
	for _, line := range resolved.Statement {
		fmt.Fprintln(command.ErrOrStderr(), table.OneLine(line))
	}
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func (o *timelineOptions) hasMachine() bool {
	return len(o.machine.Given()) > 0 || o.machine.Network != machineflags.Network{}
}

func (o *timelineOptions) resolve(command *cobra.Command, p int, runner string) (machineflags.Resolved, error) {
	resolved, err := o.machine.Resolve(machineflags.Request{
		P: p, Runner: runner, Network: o.machine.Network, Model: machineflags.Link,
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
		resolved, err := o.resolve(command, len(recorded.Ranks), recorded.Runner)
		if err != nil {
			return nil, err
		}
		predicted, _, err := recorded.Predict(command.Context(), resolved.Machine, resolved.Model)
		if err != nil {
			return nil, err
		}
		printStatement(command, resolved)
		if _, known := resolved.Machine.Seconds(1); known == recorded.Abstract {
			warn(command, "one run is in seconds and the other in abstract units, so only their shapes compare: "+
				"give the machine's times in the trace's kind of unit")
		}
		tracks = append(tracks, trace.Track{Name: "predicted by " + resolved.Model, Trace: predicted})
	} else {
		fmt.Fprintln(command.ErrOrStderr(), recordedAlone)
	}
	return func(w io.Writer) error { return trace.WriteTimeline(w, tracks...) }, nil
}

func (o *timelineOptions) goal(command *cobra.Command, recorded *trace.Trace) (func(io.Writer) error, error) {
	for _, flag := range o.machine.Given() {
		if !slices.Contains([]string{"--machine", "--machine-transport", "--r", "--s"}, flag) {
			return nil, usage.Errorf("%s does not apply to a GOAL schedule, which takes only compute times: use "+
				"--machine or --r", flag)
		}
	}
	if o.machine.Network != (machineflags.Network{}) {
		return nil, usage.Errorf("a GOAL schedule has no network: leave out --topology, --delay and --congestion")
	}
	machine := &models.Machine{Abstract: true}
	if o.hasMachine() {
		resolved, err := o.resolve(command, len(recorded.Ranks), recorded.Runner)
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
