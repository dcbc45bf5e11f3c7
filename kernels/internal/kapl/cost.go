package kapl

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/collective"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/runners/schedule"
)

// Describe completes a kernel's entry for the NG-machine.
func Describe(program kernels.Program) kernels.Program {
	program.Runner, program.Steps, program.InPlace = "ng", []kernels.Prober{&reduce}, true
	program.Note = strings.TrimPrefix(program.Note+"; values move on request, and what the requests and the reductions add is estimated", "; ")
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

func reducing(machine *models.Machine, reductions float64) float64 {
	return machine.Compute(reduce.Work(reductions, ng.ReduceBytes))
}

// Collective returns the cost of an operation whose blocks are fetched. All requests leave at the start, so only the
// first reply has to wait for one. After is a rank's copying of what it gets.
func Collective(o collective.Operation, machine *models.Machine, after models.Work) models.LinkCost {
	sent, served, partner := requests(o, machine.Link)
	asking := models.LinkTerm{Name: "the requests"}
	if o.P > 1 {
		request := machine.Link.Message(o.P, partner, 0, 0)
		asking.Overhead = sent*request.Send + served*request.Receive
		meanwhile := machine.Compute(o.Local(0)) + (sent-1)*request.Send
		if o.Algorithm == schedule.OnePhase {
			meanwhile += (served - 1) * (request.Receive + machine.Link.Message(o.P, 0, partner, float64(o.N)).Send)
		}
		asking.Delay = max(0, request.Delay-meanwhile)
		if o.Algorithm == schedule.TwoPhase {
			// The root's reply has its own share beside the holder's.
			share := math.Ceil(float64(o.N) / float64(o.P))
			asking.Delay += machine.Link.Message(o.P, 0, partner, 2*share).Delay - machine.Link.Message(o.P, 0, partner, share).Delay
		}
	}
	sharing := machine.Sharing(o.P)
	asking.Overhead *= sharing
	if sharing > 1 {
		asking.Overhead += sharing * machine.Switch
	}
	blocks := max(sent, served)
	switch o.Algorithm {
	case schedule.Tree:
		blocks = 1.5 * float64(bits.Len(uint(o.P-1)))
	case schedule.OnePhase:
		blocks = 1
	}
	return append(o.Link(machine), asking,
		models.LinkTerm{Name: "copy the result", Compute: sharing * machine.Compute(after)},
		models.LinkTerm{Name: "graph reduction", Overhead: sharing * reducing(machine, leastReductions+blocks*blockReductions)})
}

// requests returns the numbers that the critical path waits to send and to receive, and the rank whose request to
// rank 0 holds it up longest.
func requests(o collective.Operation, link *models.Link) (sent, served float64, partner int) {
	others, levels := float64(o.P-1), bits.Len(uint(o.P-1))
	farthest := slices.MaxFunc([]int{o.P - 1, o.P / 2, min(o.P-1, o.P/2+int(math.Sqrt(float64(o.P)))/2)}, func(a, b int) int {
		return cmp.Compare(link.Message(o.P, a, 0, 0).Delay, link.Message(o.P, b, 0, 0).Delay)
	})
	switch o.Algorithm {
	case schedule.Butterfly:
		if o.P != 1<<levels {
			return float64(levels), float64(levels), 1 << levels / 2
		}
		return float64(levels), float64(levels), 1
	case schedule.Hypercube:
		return float64(levels), float64(levels), 1
	case schedule.Tree:
		return 1, 1, 1 << levels / 2
	case schedule.OnePhase:
		return 1, others, farthest
	case schedule.TwoPhase:
		return float64(min(o.N, o.P-1)), others, farthest
	}
	return others, others, farthest
}

// Pipeline returns the cost of a line whose stages ask for each batch.
func Pipeline(line pipeline.Line, machine *models.Machine) models.LinkCost {
	return line.PulledLink(machine, reducing(machine, batchReductions))
}

// Panels returns the machine's own time for so many of LU's panels.
func Panels(panels int, machine *models.Machine) models.LinkTerm {
	return models.LinkTerm{Name: "graph reduction", Overhead: reducing(machine, leastReductions+float64(panels)*panelReductions)}
}
