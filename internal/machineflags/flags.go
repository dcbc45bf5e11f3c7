// Package machineflags holds the flags that describe a machine and its network, for every command that takes them.
package machineflags

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/gongbench/gong/models"
)

// The cost models.
const (
	BSP   = "bsp"
	Link  = "link"
	LogGP = "loggp"
)

// A Network is one value of each of the flags that real transports take too.
type Network struct {
	Topology   models.Topology
	Delay      Time
	Congestion bool
}

// Flags holds the values of the flags, and the files that they name once those have been read.
type Flags struct {
	// Network has the values of --topology, --delay and --congestion, if RegisterNetwork added them.
	Network Network

	set                                *pflag.FlagSet
	model, machine, nodeMachine        string
	computeMachine, machineTransport   string
	rate                               float64
	cardBandwidth, memoryBandwidth     float64
	cores, ranksPerNode, packet, eager int
	g, l                               Time
	transmit, process, barrier         Time
	send, receive, transit             Time
	creation, termination              Time
	latency, overhead, gap, gapPerByte Time
	overheadPerByte                    Time
	sources                            map[string]*source
}

// A timeFlag is a flag that sets one of a model's times.
type timeFlag struct {
	name, model string
	value       *Time
	help        string
}

func (f *Flags) timeFlags() []timeFlag {
	return []timeFlag{
		{"g", BSP, &f.g, "`time` for each word, in flops or with a unit"},
		{"l", BSP, &f.l, "`time` for a sync, in flops or with a unit"},
		{"transmit", Link, &f.transmit, "a packet's `time` on a link, T"},
		{"process", Link, &f.process, "a packet's `time` at a node, P"},
		{"send-overhead", Link, &f.send, "software `time` at the source of a message"},
		{"network-overhead", Link, &f.transit, "software `time` in the network, once a message"},
		{"receive-overhead", Link, &f.receive, "software `time` at the destination"},
		{"creation-overhead", Link, &f.creation, "the parent's `time` to create a process"},
		{"termination-overhead", Link, &f.termination, "a process's `time` to end"},
		{"barrier", Link, &f.barrier, "`time` from the last arrival at a barrier until all leave"},
		{"latency", LogGP, &f.latency, "latency L, a `time`"},
		{"overhead", LogGP, &f.overhead, "overhead o, a `time`"},
		{"gap", LogGP, &f.gap, "`time` between messages, g"},
		{"gap-per-byte", LogGP, &f.gapPerByte, "`time` for each byte, G"},
		{"overhead-per-byte", LogGP, &f.overheadPerByte, "the processor's `time` for each byte, O"},
	}
}

// Register adds the machine flags, without --topology, --delay and --congestion.
func Register(flags *pflag.FlagSet) *Flags {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	set.SortFlags = false
	f := &Flags{set: set, sources: map[string]*source{}}
	set.StringVar(&f.model, "model", "", "cost `model`: bsp, link or loggp (default: the one that the flags describe)")
	set.Var(once{&f.machine}, "machine", "a preset, or a `file` from gong probe, bspbench, OSU, IMB or NetPIPE")
	set.StringVar(&f.machineTransport, "machine-transport", "",
		"whose parameters to take from a probe's file: a `transport`")
	set.Var(once{&f.computeMachine}, "compute-machine", "`file` whose compute rates are joined to the network")
	set.Var(once{&f.nodeMachine}, "node-machine", "`file` with the network between ranks of one node")
	set.Var(positive[int]{&f.ranksPerNode}, "ranks-per-node", "consecutive `ranks` on each node of a cluster")
	set.Var(positive[float64]{&f.cardBandwidth}, "card-bandwidth",
		"`GB/s` of the card that a node's ranks share (default: the link's)")
	set.Var(positive[float64]{&f.memoryBandwidth}, "memory-bandwidth",
		"link: `GB/s` that all messages within a node share (default: no limit)")
	set.Var(positive[int]{&f.cores}, "cores", "`number` of cores that all ranks share (default: the machine's)")
	set.Var(positive[float64]{&f.rate}, "r", "compute rate in `Mflop/s`")
	set.Var(positive[float64]{&f.rate}, "s", "the same as --r, in `Mflop/s`")
	for _, flag := range f.timeFlags() {
		set.Var(flag.value, flag.name, flag.model+": "+flag.help)
	}
	set.Var(positive[int]{&f.packet}, "packet", "link: `words` in a packet (default 3)")
	set.Var(positive[int]{&f.eager}, "eager",
		"link, loggp: `bytes` in the largest send that need not wait for its receive (loggp's default: 65535)")
	flags.AddFlagSet(set)
	return f
}

// RegisterNetwork adds --topology, --delay and --congestion, with one value each.
func (f *Flags) RegisterNetwork(flags *pflag.FlagSet) {
	flags.StringVar((*string)(&f.Network.Topology), "topology", "",
		"`shape`: shared, fullconnect, line, ring, mesh2, torus, mesh3 or hypercube")
	flags.Var(&f.Network.Delay, "delay", "each link's basic delay D: a `time` such as 10 or 200us")
	flags.BoolVar(&f.Network.Congestion, "congestion", false, "packets queue at each node on their route")
}

// Given returns the machine flags that the command line has, such as "--g". The network's are not among them.
func (f *Flags) Given() []string {
	var given []string
	f.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			given = append(given, "--"+flag.Name)
		}
	})
	return given
}

// given returns the network flags that are set.
func (n Network) given() []string {
	var given []string
	if n.Topology != "" {
		given = append(given, "--topology")
	}
	if n.Delay.Given {
		given = append(given, "--delay")
	}
	if n.Congestion {
		given = append(given, "--congestion")
	}
	return given
}

func (n Network) topology() models.Topology {
	return models.Topology(strings.ToLower(string(n.Topology)))
}
