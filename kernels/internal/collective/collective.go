// Package collective holds the formulas and the skeleton of the kernels that are some local work and then one
// collective operation.
package collective

import (
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

// An Operation is local work on each of P ranks, and then a collective operation on N words. Rank 0 is any root.
type Operation struct {
	Algorithm schedule.Algorithm
	P, N      int
	// Local is a rank's work beforehand, of which no rank has more than rank 0. LocalName names its term.
	LocalName string
	Local     func(rank int) models.Work
	// Combine is the work of adding N words in, or nil unless the operation is a reduction.
	Combine *models.Work
	// AddsAtOnce means that a rank adds each message to its own values as it reads it, and not in rank order.
	AddsAtOnce bool
	// Synced means that every round ends with a barrier.
	Synced bool
	// RegistersNothing means that the BSP program has no sync before its timed region.
	RegistersNothing bool
}

// The terms that both models have.
const (
	foldIn    = "ranks beyond a power of two hand in"
	foldOut   = "ranks beyond a power of two are told"
	butterfly = "exchange and add, ⌊log₂ p⌋ times"
	doubling  = "exchange all that is known, ⌈log₂ p⌉ times"
	treeUp    = "add up the tree, ⌈log₂ p⌉ levels"
	treeDown  = "spread down the tree, ⌈log₂ p⌉ levels"
	fromRoot  = "the root sends everything to all"
	scatter   = "the root hands out shares"
	passOn    = "all pass their shares on"
)

func (o Operation) directName() string {
	if o.Combine == nil {
		return "all send to all"
	}
	return "all send to all, and add"
}
