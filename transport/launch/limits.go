package launch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/transport/mpi"
	"github.com/gongbench/gong/transport/sim"
)

// The most ranks that Gong starts itself. Under a launcher, tcp and mpi have as many as it started.
const (
	// MaxInProcess applies to goroutine. Sim takes engine.MaxRanks.
	MaxInProcess = 16384
	// MaxLocalProcesses applies to shm and tcp.
	MaxLocalProcesses = 128
)

const (
	onGoroutines = "goroutine"
	onSHM        = "shm"
	onTCP        = "tcp"
	onSim        = "sim"
	onMPI        = "mpi"
)

// Transports lists the transports' names.
func Transports() []string { return []string{onGoroutines, onTCP, onSim, onMPI, onSHM} }

// DefaultTransport returns tcp under a launcher, and otherwise goroutine.
func DefaultTransport() string {
	if joined != nil {
		return onTCP
	}
	return onGoroutines
}

func staysInProcess(transportName string) bool {
	return transportName == onGoroutines || transportName == onSim
}

func mostInProcess(transportName string) int {
	if transportName == onSim {
		return engine.MaxRanks
	}
	return MaxInProcess
}

// Check refuses, as bad input, a configuration that Start would refuse. It starts nothing.
func (c Config) Check() error {
	switch {
	case !slices.Contains(Transports(), c.Transport):
		return usage.Errorf("unknown transport %q: choose from %s", c.Transport, strings.Join(Transports(), ", "))
	case c.Workers < 1:
		return usage.Errorf("p = %d: there must be at least one rank", c.Workers)
	case staysInProcess(c.Transport) && c.Workers > mostInProcess(c.Transport):
		return usage.Errorf("p = %d is past the limit of %d ranks on %s: predict's formulas take any p", c.Workers,
			mostInProcess(c.Transport), c.Transport)
	case staysInProcess(c.Transport):
		return nil
	case c.Transport == onMPI && !mpi.Available:
		_, err := mpi.Join()
		return err
	case c.Transport == onMPI && (joined == nil || joined.mpi == nil):
		return usage.Errorf("the mpi transport needs a launcher, and --transport mpi on its command line: "+
			"mpiexec -n %d PROGRAM --transport mpi", c.Workers)
	case joined != nil && c.Workers > joined.launcher.Size:
		return usage.Errorf("p = %d is more than the %d ranks that the launcher started: raise its -n", c.Workers,
			joined.launcher.Size)
	case joined == nil && c.Workers > MaxLocalProcesses:
		return usage.Errorf("p = %d is past the limit of %d local processes on %s: use --transport goroutine, "+
			"or start the ranks with mpiexec or srun",
			c.Workers, MaxLocalProcesses, c.Transport)
	}
	return nil
}

// Check refuses, as bad input, a run that is past a limit or makes no sense. It starts nothing.
func Check(transportName string, options Options) error {
	if err := (Config{Transport: transportName, Workers: options.P}).Check(); err != nil {
		return err
	}
	switch {
	case options.Timeout < 0 || options.Delay < 0:
		return usage.Errorf("a timeout or a delay cannot be negative")
	case transportName == onSim && options.Profile:
		return usage.Errorf("a profile of sim would show the simulator: profile on goroutine or tcp")
	case transportName == onSim && options.Delay > 0 && (options.Machine == nil || options.Machine.Abstract):
		return usage.Errorf("a delay of %v on sim needs a machine whose times are seconds", options.Delay)
	case transportName == onSim:
		return cmp.Or(options.Placement.check(), sim.Check(options.P, simulatedMachine(options), options.Model))
	}
	network, _ := options.network()
	return cmp.Or(options.Placement.check(), network.Check(options.P))
}
