package pipeline

import (
	"strings"
	"sync"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/linkcost"
	"github.com/gongbench/gong/kernels/internal/skeleton"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

// Costs describes a kernel's line in any cell.
type Costs struct {
	// Expected has mean values, and answers at once. Counted has the cell's own, and takes time in proportion to n.
	Expected, Counted func(kernels.Params) Line
}

// Expected values serve once a batch has so many items and the stream so many batches for each stage. With fewer,
// chance decides which stage is the busiest.
const longBatch, batchesForEachStage = 32, 16

func (c Costs) long(params kernels.Params, machine *models.Machine, model string) bool {
	line := c.Expected(params)
	return linkcost.Uncontended(params, machine, model) && !line.Forked && params.Batch >= longBatch &&
		line.Batches >= batchesForEachStage*params.P
}

// Synced gives a program that syncs between rounds its formulas and its skeleton.
func (c Costs) Synced(program kernels.Program) kernels.Program {
	program.BSP = func(params kernels.Params) models.BSPCost { return c.Expected(params).BSP() }
	program.Link = func(params kernels.Params, machine *models.Machine) models.LinkCost {
		barrier := linkcost.Network{Machine: machine, P: params.P}.Barrier()
		return c.Expected(params).LockstepLink(machine, models.LinkTerm{Name: "barriers", Overhead: barrier})
	}
	program.Holds, program.Skeleton = c.long, c.skeleton(true, Line.syncedStage)
	return program
}

// Unsynced is Synced for a program whose stages run freely.
func (c Costs) Unsynced(program kernels.Program) kernels.Program {
	link := func(params kernels.Params, machine *models.Machine) models.LinkCost {
		return c.Expected(params).Link(machine)
	}
	program.Link, program.Skeleton = link, c.skeleton(false, Line.freeStage)
	program.Holds = func(params kernels.Params, machine *models.Machine, model string) bool {
		if !c.long(params, machine, model) {
			return false
		}
		// The crossing is the rough term, so it must be the small one.
		const slight = 0.1
		cost := link(params, machine)
		return cost[0].Total() <= slight*cost.Sum().Total()
	}
	return program
}

// Shifted is Unsynced for a program in which every rank sends in every round.
func (c Costs) Shifted(program kernels.Program) kernels.Program {
	const note = "every rank sends in every round, an empty message if it has nothing to pass on"
	program = c.Unsynced(program)
	program.Skeleton, program.Note = c.skeleton(false, Line.shiftedStage),
		strings.TrimPrefix(program.Note+"; "+note, "; ")
	return program
}

func (c Costs) skeleton(synced bool, stage func(Line, *skeleton.Rank)) func(kernels.Params) kernels.Skeleton {
	return func(params kernels.Params) kernels.Skeleton {
		expected := c.Expected(params)
		// Counting ten items takes about as long as replaying one event.
		const eachRound, itemsPerEvent = 3, 10
		stages := max(params.P, expected.Stages)
		events := eachRound*float64(stages)*float64(expected.Batches+stages) + float64(params.N)/itemsPerEvent
		if expected.Forked {
			return kernels.Skeleton{Events: events}
		}
		counted := sync.OnceValue(func() Line { return c.Counted(params) })
		return kernels.Skeleton{Events: events, Run: func(ep transport.Endpoint) {
			stage(counted(), skeleton.New(ep, params, synced))
		}}
	}
}
