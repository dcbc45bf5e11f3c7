package record

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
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
	// Resend is an exchange of buffers that have not changed since the last. It is measured for long messages.
	Resend float64 `json:"resend,omitempty"`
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
			return nil, usage.Errorf("%s sees only one rank: start at least 2, with the launcher that belongs to "+
				"--mpicc", p.Library)
		}
		return nil, usage.Errorf("the probe needs at least 2 ranks: start it as mpirun -n 2 gong probe --mpi")
	}
	for _, name := range []string{"barrier", "bcast", "reduce", "allreduce", "allgather", "alltoall"} {
		for _, point := range fit.Medians(m["collective "+name]) {
			p.Collectives = append(p.Collectives, CollectiveTime{name, int64(point.X), point.Y})
		}
	}
	if m.median("job on-node") > m.median("job cores") {
		p.Warnings = append(p.Warnings,
			"the node has more ranks than cores, which slows the collectives and l: use fewer")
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
	resends := fit.Medians(m[scope+" resend"])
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
		size := MessageTime{
			Bytes: int64(x), OneWay: point.Y, Exchange: exchange.At(x), Send: send.At(x), Receive: receive.At(x),
		}
		if i := slices.IndexFunc(resends, func(resend models.Point) bool { return resend.X == x }); i >= 0 {
			size.Resend = resends[i].Y
		}
		p.Sizes = append(p.Sizes, size)
	}
	return p
}
