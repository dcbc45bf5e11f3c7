package cli

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gongbench/gong/bench"
	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// runFlags are the flags of the commands that start ranks: run, bench and probe.
type runFlags struct {
	cellFlags
	orders, placements []string
	paces              []float64
	topologies         []models.Topology
	delays             []bench.Delay
	congestion         []bool
	timeout            time.Duration
	machine            *machineflags.Flags
	// machineFlag is --machine, and forecasts says that it may also serve the cells that run by the clock.
	machineFlag *pflag.Flag
	forecasts   bool
	// statement says what machine sim was given, and warnings what to distrust in it.
	statement, warnings []string
}

// register adds the named cell flags, with those of the network and the launcher.
func (f *runFlags) register(command *cobra.Command, cell ...string) {
	flags := command.Flags()
	flags.SortFlags = false
	f.cellFlags.register(flags, cell...)
	flags.Var(listOf(&f.topologies, oneOf(models.Topologies()...)), "topology",
		"route messages hop by hop over these `shapes`: "+joinNames(models.Topologies()))
	flags.Var(listOf(&f.delays, parseDelay), "delay",
		"basic `delays` of a link, such as 200us; on sim also bare, in operations")
	flags.Var(listOf(&f.congestion, strconv.ParseBool), "congestion",
		"let packets queue at the nodes; =`true,false` runs both")
	flags.Lookup("congestion").NoOptDefVal = "true"
	flags.Var(listOf(&f.placements, oneOf(string(launch.Packed), string(launch.Spread))), "placement",
		"`how` to choose --p of a launcher's ranks: packed (default) or spread")
	flags.DurationVar(&f.timeout, "timeout", 10*time.Minute,
		"fail if one sample takes longer than this `time`; 0 means never")
	completeFlag(command, "transport", launch.Transports()...)
	completeFlag(command, "runner", runners.Names()...)
	completeFlag(command, "topology", strings.Split(joinNames(models.Topologies()), ", ")...)
}

// registerCells adds every flag that a kernel's cell takes, sim's machine among them.
func (f *runFlags) registerCells(command *cobra.Command, first ...string) {
	f.register(command, append(first, "variant", "runner", "transport", "p", "n", "seed", "grid", "block", "batch")...)
	flags := command.Flags()
	flags.Var(listOf(&f.orders, oneOf("latin", kernels.NaiveOrder)), "order",
		"`orders` in which a BSP sync sends: latin (default) or naive")
	flags.Var(listOf(&f.paces, parsePace), "pace", "limit each BSP rank's sending to so many `bytes` a second")
	f.machine = machineflags.Register(flags)
	f.machineFlag = flags.Lookup("machine")
}

// machineName returns the value of --machine, or "" if it is not given.
func (f *runFlags) machineName() string {
	if !f.machineFlag.Changed {
		return ""
	}
	if list, ok := f.machineFlag.Value.(pflag.SliceValue); ok {
		return first(list.GetSlice())
	}
	return f.machineFlag.Value.String()
}

// selection refuses what no list of cells could make sense of.
func (f *runFlags) selection() (bench.Selection, error) {
	s := bench.Selection{
		Kernels: f.kernels, Variants: f.variants, Runners: f.runners, Transports: f.transports,
		P: f.ps, Blocks: f.blocks, Batches: f.batches, Seeds: f.seeds, Grids: f.grids, Sizes: map[string][]int{},
		Orders: f.orders, Paces: f.paces, Placements: f.placements,
		Topologies: f.topologies, Delays: f.delays, Congestion: f.congestion, Timeout: f.timeout,
	}
	for _, size := range f.sizes {
		s.Sizes[size.kernel] = append(s.Sizes[size.kernel], size.n)
	}
	switch {
	case f.timeout < 0:
		return s, usage.Errorf("--timeout is %v: it must not be negative", f.timeout)
	case f.machine == nil:
	case slices.Contains(f.transports, "sim"):
		s.Simulate = f.simulate
	default:
		for _, flag := range f.machine.Given() {
			if flag != "--machine" || !f.forecasts {
				return s, usage.Errorf("%s describes a simulated machine: it applies only with --transport sim", flag)
			}
		}
	}
	return s, nil
}

func (f *runFlags) simulate(cell results.Cell, delay bench.Delay) (*models.Machine, string, error) {
	network := machineflags.Network{
		Topology: cell.Topology, Delay: machineflags.Time(delay), Congestion: cell.Congestion,
	}
	setup, err := f.machine.ForRun(cell.Transport, cell.Runner, cell.P, network)
	f.statement, f.warnings = setup.Statement, appendNew(f.warnings, setup.Warnings...)
	return setup.Machine, setup.Model, err
}

// refuseLists is for a command that takes one value of each of the named flags.
func refuseLists(command *cobra.Command, remedy string, names ...string) error {
	for _, name := range names {
		if strings.Contains(command.Flags().Lookup(name).Value.String(), ",") {
			return usage.Errorf("%s takes one value of --%s: %s", command.Name(), name, remedy)
		}
	}
	return nil
}

// first returns a list's first value, or the zero value.
func first[T any](values []T) T { return orZero(values)[0] }

func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		choice := T(strings.ToLower(text))
		if !slices.Contains(choices, choice) {
			return choice, usage.Errorf("choose from %s", joinNames(choices))
		}
		return choice, nil
	}
}

func joinNames[T ~string](names []T) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}

func parseDelay(text string) (bench.Delay, error) {
	delay, err := machineflags.ParseTime(text)
	return bench.Delay(delay), err
}

func parsePace(text string) (float64, error) {
	pace, err := strconv.ParseFloat(text, 64)
	if err != nil || !(pace >= 1) || math.IsInf(pace, 0) {
		return 0, usage.Errorf("%q is not a number of bytes a second, such as 12.5e6", text)
	}
	return pace, nil
}
