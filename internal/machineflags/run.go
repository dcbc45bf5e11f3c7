package machineflags

import (
	"math"
	"time"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
)

const (
	// Below minAccurateDelay the timer's own error is a large part of an injected delay.
	minAccurateDelay = 200 * time.Microsecond
	maxRealDelay     = time.Minute
)

// A Setup is what the flags mean for a run: the fields of launch.Options with the same names.
type Setup struct {
	// Resolved has a Machine, a Model and a Statement on sim only. The network is then part of the Machine.
	Resolved
	Topology   models.Topology
	Delay      time.Duration
	Congestion bool
}

// ForRun resolves the flags for p ranks of a runner on a transport, with one value of each network flag.
// A real transport refuses the machine flags.
func (f *Flags) ForRun(transport, runner string, p int, network Network) (Setup, error) {
	if transport == "sim" {
		resolved, err := f.Resolve(Request{P: p, Runner: runner, Network: network, Model: Link})
		return Setup{Resolved: resolved}, err
	}
	if given := f.Given(); len(given) > 0 {
		return Setup{}, usage.Errorf("%s describes a simulated machine, and does not apply to %s: add --transport sim",
			given[0], transport)
	}
	return network.onRealTransport(p)
}

// onRealTransport checks the network for p ranks that run by the clock.
func (n Network) onRealTransport(p int) (Setup, error) {
	setup := Setup{Topology: n.topology(), Congestion: n.Congestion}
	switch {
	case n.Delay.Value > 0 && !n.Delay.Real:
		return Setup{}, usage.Errorf("--delay %[1]g needs a unit on a real transport, as in %[1]gus; "+
			"a bare time is for --transport sim", n.Delay.Value)
	case n.Delay.Value > maxRealDelay.Seconds():
		return Setup{}, usage.Errorf("--delay is above the limit of %v on a real transport", maxRealDelay)
	case n.Congestion && n.Delay.Value == 0:
		return Setup{}, usage.Errorf("--congestion applies to nothing without a --delay: packets queue for half of it")
	}
	setup.Delay = time.Duration(math.Round(n.Delay.Value * float64(time.Second)))
	if n.Delay.Value > 0 && setup.Delay < minAccurateDelay {
		setup.warn("a delay below %v is not accurate on a real transport: use a longer one, or --transport sim",
			minAccurateDelay)
	}
	return setup, setup.Topology.Check(max(1, p))
}
