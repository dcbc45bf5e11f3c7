package record

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/record/internal/mpiprobe"
)

// A Probe is what was measured of an MPI library. Its times are seconds.
type Probe struct {
	Library string `json:"library"`
	Ranks   int    `json:"ranks"`
	// Within is the path between two ranks of a node, and Between that from node to node. One of them may be nil.
	Within      *Path            `json:"within_node"`
	Between     *Path            `json:"between_nodes"`
	Collectives []CollectiveTime `json:"collectives"`
	Machine     models.Machine   `json:"machine"`
	Warnings    []string         `json:"warnings,omitempty"`
}

// A Path is the costs of messages between two ranks.
type Path struct {
	// Eager is the bytes in the largest message that leaves before its receive is posted; 0 means no limit.
	Eager int64 `json:"eager"`
	// Gap is the time for each further 8-byte message of a burst, and Connect what the first message of all costs more.
	Gap     float64       `json:"gap"`
	Connect float64       `json:"connect"`
	Sizes   []MessageTime `json:"sizes"`

	spread float64
}

// A MessageTime is the median costs of one size of message.
type MessageTime struct {
	Bytes int64 `json:"bytes"`
	// OneWay is half a ping-pong, and Exchange the time in which both ranks send and receive.
	OneWay   float64 `json:"one_way"`
	Exchange float64 `json:"exchange"`
	// Send is the time to start a send, and Receive that to take a message which is waiting.
	Send    float64 `json:"send"`
	Receive float64 `json:"receive"`
}

// A CollectiveTime is the median time of a collective on all ranks. Its Bytes are one rank's.
type CollectiveTime struct {
	Name    string  `json:"name"`
	Bytes   int64   `json:"bytes"`
	Seconds float64 `json:"seconds"`
}

// BuildProbe returns the path of the program that RunProbe runs, and compiles it on first use.
// An empty wrapper means $MPICC, or else mpicc.
func BuildProbe(ctx context.Context, mpicc string) (string, error) {
	return mpiprobe.Program(ctx, compilerWrapper(mpicc))
}

// LeadsLaunch reports whether this process is the first that mpirun or srun has started, or runs alone.
func LeadsLaunch() bool {
	rank, _ := launcherRank()
	return rank == 0
}

// RunProbe measures the MPI library. Every rank of a launch must call it, and all but the first get nil.
func RunProbe(ctx context.Context, mpicc string) (*Probe, error) {
	program, err := BuildProbe(ctx, mpicc)
	if err != nil {
		return nil, err
	}
	var output bytes.Buffer
	command := exec.CommandContext(ctx, program)
	command.Stdout, command.Stderr = &output, os.Stderr
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, time.Second
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("the MPI probe failed (%w): check that --mpicc belongs to the launcher's MPI", err)
	}
	samples := mpiprobe.Parse(output.String())
	if samples.Library == "" {
		return nil, nil
	}
	return newProbe(samples)
}

func newProbe(samples mpiprobe.Samples) (*Probe, error) {
	m := measurements(samples.Points)
	p := &Probe{Library: samples.Library, Ranks: int(m.median("job ranks"))}
	if p.Within, p.Between = m.path("within"), m.path("between"); p.Within == nil && p.Between == nil {
		if _, launched := launcherRank(); launched {
			return nil, usage.Errorf("%s sees only one rank: start at least 2, with the launcher that belongs to --mpicc", p.Library)
		}
		return nil, usage.Errorf("the probe needs at least 2 ranks: start it as mpirun -n 2 gong probe --mpi")
	}
	for _, name := range []string{"barrier", "bcast", "reduce", "allreduce", "allgather", "alltoall"} {
		for _, point := range fit.Medians(m["collective "+name]) {
			p.Collectives = append(p.Collectives, CollectiveTime{name, int64(point.X), point.Y})
		}
	}
	if m.median("job on-node") > m.median("job cores") {
		p.Warnings = append(p.Warnings, "the node has more ranks than cores, which slows the collectives and l: use fewer")
	}
	const muchOffCore = 0.15
	if share := m.median("job off-core"); share > muchOffCore {
		p.Warnings = append(p.Warnings, fmt.Sprintf("a rank was off its core for %.0f%% of the probe, so its times "+
			"may be too long: stop other programs, give each rank a core, and probe again", 100*share))
	}
	p.Machine = p.machine(m)
	return p, p.Machine.Check()
}

// measurements are the probe's samples, by scope and name.
type measurements map[string][]models.Point

func (m measurements) median(name string) float64 {
	if medians := fit.Medians(m[name]); len(medians) > 0 {
		return medians[0].Y
	}
	return 0
}

func (m measurements) path(scope string) *Path {
	curve := func(name string) models.Curve { return fit.Through(m[scope+" "+name], fit.Flat) }
	oneWay, exchange, send, receive := curve("one-way"), curve("exchange"), curve("send"), curve("receive")
	if oneWay == nil {
		return nil
	}
	p := &Path{
		Eager: int64(m.median(scope + " eager")), Gap: m.median(scope + " gap"),
		Connect: max(0, m.median(scope+" connect")-exchange.At(8)),
		spread:  fit.Quantile(fit.Errors(oneWay, m[scope+" one-way"]), 0.8),
	}
	for _, point := range fit.Medians(m[scope+" one-way"]) {
		x := point.X
		p.Sizes = append(p.Sizes, MessageTime{int64(x), point.Y, exchange.At(x), send.At(x), receive.At(x)})
	}
	return p
}

func (p *Probe) machine(m measurements) models.Machine {
	outer := cmp.Or(p.Between, p.Within)
	machine := models.Machine{
		Name: p.Library, Source: "gong probe --mpi", P: p.Ranks, Transport: "mpi", Library: collectiveRules(p.Library),
		Link: outer.link(m), LogGP: outer.logGP(), BSP: outer.bsp(m.median("collective barrier")),
		Ranges: models.Ranges{Words: models.Range{High: float64(outer.largest().Bytes) / 8}},
		Spread: models.Spread{Link: outer.spread, G: outer.spread, L: outer.spread},
	}
	if flop := m.median("core flop"); flop > 0 {
		machine.Rate = 1 / flop
	}
	if p.Between == nil {
		return machine
	}
	// A card is at least as fast as one pair of ranks has found it.
	card := 8 * min(m.perByte("between card"), outer.largest().OneWay/float64(outer.largest().Bytes))
	machine.Link.Card, machine.BSP.Card = card, card
	if p.Within != nil {
		onNode := int(m.median("job on-node"))
		barrier := math.Ceil(math.Log2(float64(onNode))) * p.Within.Sizes[0].Exchange
		machine.Link.Node, machine.LogGP.Node, machine.BSP.Node = p.Within.link(m), p.Within.logGP(), p.Within.bsp(barrier)
		machine.Link.RanksPerNode, machine.LogGP.RanksPerNode, machine.BSP.RanksPerNode = onNode, onNode, onNode
	}
	return machine
}

// collectiveRules names the library whose choice of algorithms comes closest. Most others descend from MPICH.
func collectiveRules(library string) string {
	version, isOpenMPI := strings.CutPrefix(library, "Open MPI v")
	switch {
	case !isOpenMPI:
		return "mpich"
	case slices.ContainsFunc([]string{"1.", "2.", "3.", "4.0."}, func(old string) bool { return strings.HasPrefix(version, old) }):
		return "openmpi3"
	}
	return "openmpi"
}

func (m measurements) perByte(name string) float64 {
	if len(m[name]) == 0 {
		return 0
	}
	return m.median(name) / m[name][0].X
}

func (p *Path) largest() MessageTime { return p.Sizes[len(p.Sizes)-1] }

// At returns the costs at the smallest size measured that has so many bytes, or else at the largest.
func (p *Path) At(bytes int64) MessageTime {
	for _, size := range p.Sizes {
		if size.Bytes >= bytes {
			return size
		}
	}
	return p.largest()
}

// curve joins a cost at each size, by words.
func (p *Path) curve(cost func(MessageTime) float64) models.Curve {
	var points []models.Point
	for _, size := range p.Sizes {
		points = append(points, models.Point{X: float64(size.Bytes) / 8, Y: max(0, cost(size))})
	}
	return fit.Through(points, fit.Sloped)
}

// parts divides the one-way time. The overheads may overlap, and the receiver's is then cut to fit.
func (t MessageTime) parts() models.Passage {
	send := min(t.Send, t.OneWay)
	receive := min(t.Receive, t.OneWay-send)
	return models.Passage{Send: send, Delay: t.OneWay - send - receive, Receive: receive}
}

func (p *Path) link(m measurements) *models.Link {
	return &models.Link{
		Send:     p.curve(func(t MessageTime) float64 { return t.parts().Send }),
		Wire:     p.curve(func(t MessageTime) float64 { return t.parts().Delay }),
		Receive:  p.curve(func(t MessageTime) float64 { return t.parts().Receive }),
		Exchange: p.curve(func(t MessageTime) float64 { return t.Exchange - t.OneWay }),
		Eager:    p.Eager, Connect: p.Connect, Combine: m.perByte("core combine"), Copy: m.perByte("core copy"),
	}
}

// logGP takes G from the best bandwidth, and leaves the rest of each size's one-way time to L.
func (p *Path) logGP() *models.LogGP {
	small := p.At(8).parts()
	g := &models.LogGP{
		Latency: small.Delay, Overhead: (small.Send + small.Receive) / 2, Gap: p.Gap, GapPerByte: math.Inf(1),
		Eager: cmp.Or(p.Eager, 1<<62),
	}
	// In a shorter message, noise would hide the bytes' time.
	const long = 4096
	for _, size := range p.Sizes {
		if size.Bytes >= p.At(long).Bytes {
			g.GapPerByte = min(g.GapPerByte, max(0, size.OneWay-2*g.Overhead)/float64(size.Bytes))
		}
	}
	var latencies []models.Point
	for _, size := range p.Sizes {
		rest := size.OneWay - 2*g.Overhead - float64(max(0, size.Bytes-1))*g.GapPerByte
		latencies = append(latencies, models.Point{X: float64(size.Bytes), Y: max(0, rest)})
	}
	g.LatencyByBytes = new(fit.Through(latencies, fit.Sloped))
	return g
}

// bsp charges a message what it adds to an empty exchange, and at least the gap.
func (p *Path) bsp(barrier float64) *models.BSP {
	var perWord []models.Point
	for _, size := range p.Sizes[1:] {
		words := float64(size.Bytes) / 8
		perWord = append(perWord, models.Point{X: words, Y: max(p.Gap, size.Exchange-p.Sizes[0].Exchange) / words})
	}
	return &models.BSP{G: p.Gap, L: barrier, Block: fit.Through(perWord, fit.Flat)}
}
