package kapl

import (
	"math/bits"
	"strings"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/collective"
	"github.com/gongbench/gong/kernels/internal/linkcost"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/runners/schedule"
)

// Describe completes a kernel's entry for the NG-machine. The order in which requests arrive decides that of the
// replies, which neither a closed form nor a skeleton follows: only the program itself prices it well.
func Describe(program kernels.Program) kernels.Program {
	const note = "values move on request, and what the requests and the reductions add is estimated"
	program.Runner, program.Steps, program.InPlace = "ng", []kernels.Prober{&reduce}, true
	program.Holds = func(kernels.Params, *models.Machine, string) bool { return false }
	program.Note = strings.TrimPrefix(program.Note+"; "+note, "; ")
	return program
}

// The reductions of one rank, as counted: in a collective, at the least and for each block that it takes in; in a
// pipeline, for each batch at a stage; and in LU, for each panel.
const (
	leastReductions = 120
	blockReductions = 150
	batchReductions = 95
	panelReductions = 230
)

// requesting is the time for a rank to send and to serve so many requests, and to perform so many reductions.
func requesting(machine *models.Machine, p, to int, requests, reductions float64) models.LinkTerm {
	round := linkcost.Round{To: to, Sends: requests, Receives: requests}
	term := linkcost.Network{Machine: machine, P: p}.Price(round)
	term.Name = "requests and graph reduction"
	term.Overhead += machine.Compute(reduce.Work(reductions, ng.ReduceBytes))
	return term
}

// Collective returns the cost of an operation whose blocks are fetched. All requests leave at the start, so only the
// first reply has to wait for one. After is a rank's copying of what it gets.
func Collective(o collective.Operation, machine *models.Machine, after models.Work) models.LinkCost {
	requests, partner := float64(o.P-1), linkcost.Network{Machine: machine, P: o.P}.Farthest()
	if o.Algorithm == schedule.Butterfly || o.Algorithm == schedule.Hypercube || o.Algorithm == schedule.Tree {
		requests, partner = float64(bits.Len(uint(o.P-1))), min(1, o.P-1)
	}
	return append(o.Link(machine),
		requesting(machine, o.P, partner, requests, leastReductions+requests*blockReductions),
		models.LinkTerm{Name: "copy the result", Compute: machine.Compute(after)})
}

// Pipeline returns the cost of a line whose stages ask for each batch.
func Pipeline(line pipeline.Line, machine *models.Machine) models.LinkCost {
	neighbour := min(1, line.P-1)
	return line.LockstepLink(machine, requesting(machine, line.P, neighbour, float64(neighbour), batchReductions))
}

// Panels returns the machine's own time for so many of LU's panels.
func Panels(panels, p int, machine *models.Machine) models.LinkTerm {
	return requesting(machine, p, p-1, float64(p-1), leastReductions+float64(panels)*panelReductions)
}
