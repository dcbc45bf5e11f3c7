// Package lu is the kernel that factors a dense matrix, PA = LU, with partial pivoting on a 2-D block-cyclic grid.
package lu

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/linkcost"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

// The variants name the way that the panel and the pivot rows are broadcast.
const (
	twoPhase = string(schedule.TwoPhase)
	onePhase = string(schedule.OnePhase)
	// lookAhead is onePhase, but the owner of the next panel factors and sends it before it finishes its update.
	lookAhead = "look-ahead"
)

// Limits that keep every index and count within an int.
const (
	maxN     = 1 << 40
	maxBlock = 1 << 14
)

// Kernel is the kernel.
var Kernel = kernels.Kernel{
	Name:           "lu",
	Summary:        "LU decomposition with partial pivoting",
	Variants:       []string{twoPhase, onePhase},
	Sizes:          kernels.Sizes{Default: 192, Large: 1500, Predict: 5000, Weak: weakN},
	Settings:       []string{"grid", "block"},
	Defaults:       defaults,
	Memory:         memory,
	LargestMessage: largestMessage,
	Work:           sequentialWork,
	Steps:          []kernels.Prober{&panelStep, &solveStep, &updateStep, &moveStep, &transposeStep},
	Programs: []kernels.Program{
		withCosts(supersteps, kernels.Program{Runner: "bsp", Run: kernels.BindBSP(newShare, bspProgram), BSP: bspCost}),
		withCosts(channels, kernels.Program{Runner: "mpascal", Run: kernels.Bind(newShare, mpascalProgram)}),
		withCosts(statements, kernels.Program{Runner: "pfortran", Run: kernels.Bind(newShare, pfortranProgram)}),
		ngProgram,
		{Runner: kernels.Sequential, OnRequest: []string{lookAhead}, Run: kernels.Bind(newShare, sequentialProgram)},
	},
}

// broadcastOf returns how a variant broadcasts.
func broadcastOf(variant string) schedule.Algorithm {
	if variant == lookAhead {
		return schedule.OnePhase
	}
	return schedule.Algorithm(variant)
}

// A style is how a program communicates.
type style int

const (
	// supersteps end with barriers.
	supersteps style = iota
	// channels let a rank send all its trades before it waits for any.
	channels
	// statements finish each trade before the next starts.
	statements
)

// withCosts gives a program its link formula and its skeleton.
func withCosts(style style, program kernels.Program) kernels.Program {
	program.Link = func(params kernels.Params, machine *models.Machine) models.LinkCost {
		return linkCost(params, linkcost.Network{Machine: machine, P: params.P, Synced: style == supersteps})
	}
	program.OnRequest = []string{lookAhead}
	program.Skeleton = func(params kernels.Params) kernels.Skeleton { return newSkeleton(params, style) }
	program.Holds, program.Note = formulaHolds, "it counts the rows that a random matrix is expected to swap"
	return program
}

// formulaHolds trusts the expected swaps once there are enough pivots to average out. The link formula adds up whole
// rounds, which overlap on more than one rank.
func formulaHolds(params kernels.Params, machine *models.Machine, model string) bool {
	const manyPivots = 64
	return linkcost.Uncontended(params, machine, model) &&
		(params.P == 1 || model == "bsp" && (params.Grid.Rows == 1 || params.N >= manyPivots))
}

// weakN keeps each rank's operations constant.
func weakN(n, p int) int { return int(math.Round(float64(n) * math.Cbrt(float64(p)))) }

func defaults(params kernels.Params) (kernels.Params, error) {
	if params.N > maxN {
		return params, fmt.Errorf("n is %d: the limit is %d", params.N, maxN)
	}
	if params.Variant == lookAhead && params.Grid.Rows > 1 {
		return params, errors.New("look-ahead needs each panel on one rank, so its grid is 1×p: leave out --grid")
	} else if params.Variant == lookAhead {
		params.Grid = kernels.Grid{Rows: 1, Columns: params.P}
	}
	if params.Grid == (kernels.Grid{}) {
		params.Grid = kernels.SquarestGrid(params.P)
	}
	params.Block = cmp.Or(params.Block, defaultBlock(params.N, params.Grid))
	if min(params.Block, params.N) > maxBlock {
		return params, fmt.Errorf("the block is %d: the limit is %d", params.Block, maxBlock)
	}
	return params, nil
}

// defaultBlock grows with n, since a wide block speeds up the product but leaves more work in the panel, where
// most ranks wait. It shrinks until every rank has a block.
func defaultBlock(n int, grid kernels.Grid) int {
	block := 32
	switch {
	case n >= 3000:
		block = 96
	case n >= 750:
		block = 48
	}
	for block > 4 && block > n/max(grid.Rows, grid.Columns) {
		block /= 2
	}
	return block
}

// memory counts the matrix and, for each rank, the stage's buffers and messages and the check's vectors.
func memory(params kernels.Params) float64 {
	l := newLayout(params)
	n, block := float64(l.n), float64(l.block)
	rows, cols := n/float64(params.Grid.Rows), n/float64(params.Grid.Columns)
	buffers := 4*block*(block+rows) + 2*block*float64(params.Grid.Rows) + 16*rows
	if params.Grid.Rows > 1 {
		buffers += 4 * block * cols
	}
	return 8 * (n*n + float64(params.P)*(buffers+4*n))
}

// largestMessage is the first panel or the first pivot rows, whole or in shares, or a trade of whole rows.
func largestMessage(params kernels.Params) float64 {
	c := newCosting(params)
	first, words := c.stageAt(0), 0
	if shares := c.cols.owners; shares > 1 && !first.last {
		if words = c.lowerWords(first, 1); params.Variant == twoPhase {
			words = (words + shares - 1) / shares
		}
	}
	if c.rows.owners > 1 && !first.last {
		words = max(words, first.width*c.cols.from(0, 0))
	}
	return 8 * float64(words)
}
